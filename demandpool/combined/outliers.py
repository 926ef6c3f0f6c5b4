"""Subjects and observations that the model does not expect, with the parameters taken as known."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import polars as pl
from scipy.special import chdtrc, ndtri

from demandpool.combined.modes import find_modes, principal
from demandpool.combined.quadrature import BLOCK_CELLS, PRIOR_REACH, AdaptiveRule, NodePosteriors, log_sum
from demandpool.types import Floats

LEAST_RELIABILITY = 0.5  # the share of an effect's variance that every subject's data must explain, for chi-square
FEWEST_SIMULATED, SIMULATED_BEYOND_LEVEL = 2000, 5
CPO_TOLERANCE = 1e-3
TINY = 1e-300


@dataclass(frozen=True)
class OutlierTests:
    subjects: pl.DataFrame
    observations: pl.DataFrame
    judged_by: Literal["chi_square", "simulation"] | None


def find_outliers(
    rule: AdaptiveRule, point: Floats, level: float, seed: int, check_in: Callable[[], None]
) -> OutlierTests:
    random = np.random.default_rng(seed)
    observations = _judge_observations(rule, point, level, random, check_in)
    if not rule.model.effects:
        nothing = np.full(len(rule.levels), np.nan)
        return OutlierTests(_flagged(nothing, level).with_columns(z=nothing), observations, None)
    z, reliability = _standardised(rule, point)
    if rule.model.family == "poisson" and reliability >= LEAST_RELIABILITY:
        p_values = chdtrc(rule.model.effects, z**2)
        return OutlierTests(_flagged(p_values, level).with_columns(z=z), observations, "chi_square")
    p_values = _simulated_p_values(rule, point, level, random, check_in)
    return OutlierTests(_flagged(p_values, level).with_columns(z=z), observations, "simulation")


def holm(p_values: Floats) -> Floats:
    order, adjusted = np.argsort(p_values), np.empty(len(p_values))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(p_values), 0, -1))
    return adjusted.clip(max=1)


def _flagged(p_values: Floats, level: float) -> pl.DataFrame:
    adjusted = holm(p_values)
    return pl.DataFrame({"p_value": p_values, "p_adjusted": adjusted, "outlier": adjusted <= level})


def _standardised(rule: AdaptiveRule, point: Floats) -> tuple[Floats, float]:
    """Each estimate over its sampling SD, whose square is the prior's variance less the posterior's."""
    effects, z, least = rule.model.effects, np.empty(len(rule.levels)), 1.0
    for nodes in rule.nodes(point):
        mean, covariance = nodes.moments()
        explained, axes = principal(np.eye(effects) - covariance)
        usable = explained > 1e-5
        squares = np.einsum("sab,sa->sb", axes, mean) ** 2 / np.where(usable, explained, np.inf)
        sign = np.sign(mean[:, 0] * point[-1]) if effects == 1 else 1
        z[nodes.block.subjects] = np.where(usable.any(axis=1), sign * np.sqrt(squares.sum(axis=1)), np.nan)
        least = min(least, explained.min())
    return z, least


def _simulated_p_values(
    rule: AdaptiveRule, point: Floats, level: float, random: np.random.Generator, check_in: Callable[[], None]
) -> Floats:
    """The share of subjects, in data sets drawn from the model, whose mode lies as far from 0 as each one's does."""
    model, subjects = rule.model, len(rule.levels)
    copies = math.ceil(max(SIMULATED_BEYOND_LEVEL / level, FEWEST_SIMULATED / subjects))
    at_once = min(copies, max(1, BLOCK_CELLS // model.row_costs(rule.rows).sum()))
    rows = rule.rows.of(np.tile(np.arange(subjects), at_once))
    (base, loadings), kernel = model.predictor(rows, point), model.kernel(rows.outcomes, point)
    distances = []
    for _ in range(math.ceil(copies / at_once)):
        check_in()
        u = random.standard_normal((len(rows.sizes), model.effects))
        shift = (loadings * u[rows.subject]).sum(axis=1)
        outcomes, eta = kernel.draw(base + shift, random)
        modes = find_modes(model.kernel(outcomes, point), rows, eta - shift, loadings, u, within=0.03)
        distances.append(np.linalg.norm(modes.place, axis=1))
    simulated = np.sort(np.concatenate(distances))
    # Binary data give many ties, which rounding must not break.
    nearer = np.searchsorted(simulated, np.linalg.norm(rule.modes(point).place, axis=1) - 1e-3)
    return (len(simulated) - nearer + 1) / (len(simulated) + 1)


def _without_each_row(nodes: NodePosteriors) -> tuple[Floats, Floats]:
    """The log weights of the nodes given a subject's other rows, and the log probability of the row left out."""
    logs = nodes.log_weights[nodes.block.rows.subject] - nodes.log_density
    total = log_sum(logs)
    return logs - total[:, None], -total


def _judge_observations(
    fitting_rule: AdaptiveRule, point: Floats, level: float, random: np.random.Generator, check_in: Callable[[], None]
) -> pl.DataFrame:
    def measure(nodes: NodePosteriors) -> Floats:
        check_in()
        return nodes.block.rows.by_subject @ _without_each_row(nodes)[1][:, None]

    # Without one of their rows, a subject's posterior may be as wide as the prior.
    model, rows = fitting_rule.model, fitting_rule.rows
    rule = AdaptiveRule(model, rows, PRIOR_REACH, like=fitting_rule)
    rule.refine(point, CPO_TOLERANCE, measure)
    log_cpo, above = np.empty((2, len(rows.offset)))
    for nodes in rule.nodes(point):
        logs, log_cpo[nodes.block.positions] = _without_each_row(nodes)
        above[nodes.block.positions] = (np.exp(logs) * nodes.kernel.above(nodes.eta)).sum(axis=1)
    above, chance = above.clip(0, 1), random.random(len(above))
    if model.family == "weibull":  # a censored time is known only to be longer, so it can only be too long
        ended = rows.outcomes.count == 1
        upper, lower = above, np.where(ended, (1 - above).clip(1e-16), 1)
        randomised = np.where(ended, above, above * chance)
    else:
        tie = np.exp(log_cpo)
        upper, lower = (above + tie / 2).clip(0, 1), np.maximum(1 - above - tie / 2, tie / 2)
        randomised = above + tie * chance
    return _flagged((2 * np.minimum(upper, lower)).clip(0, 1), level).with_columns(
        log_cpo=log_cpo, upper_tail=upper, residual=-ndtri(randomised.clip(TINY, 1 - 1e-16))
    )
