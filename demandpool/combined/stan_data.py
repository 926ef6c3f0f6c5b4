"""What combined.stan is given: the rows, the priors, and an approximation to the posterior."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from demandpool.combined.bayes import to_points, to_working
from demandpool.combined.fitting import LikelihoodFit, crude_coefficients, extend
from demandpool.combined.likelihood import surface
from demandpool.combined.modes import outer
from demandpool.combined.newton import ROUGH
from demandpool.combined.quadrature import AdaptiveRule
from demandpool.combined.sample import CombinedSample
from demandpool.stan.program import StanData
from demandpool.types import Floats

SMALLEST_SD = 0.1
LARGEST_ANGLE = 1.0


@dataclass(frozen=True)
class Approximation:
    """A normal distribution for the parameters, on the sampler's scale."""

    centre: Floats
    covariance: Floats

    @classmethod
    def of_draws(cls, working: Floats) -> "Approximation":
        covariance = np.atleast_2d(np.cov(working.T))
        return cls(working.mean(axis=0), covariance + np.diag(1e-6 * np.diag(covariance) + 1e-14))

    @classmethod
    def of_fit(cls, sample: CombinedSample, fit: LikelihoodFit) -> "Approximation":
        """A maximum on a boundary is moved inside, where the posterior is."""
        model = sample.model
        point = extend(model, fit, [logit(0.97), math.log(5)], SMALLEST_SD)
        if not fit.regular:
            point[: model.coefficients] = crude_coefficients(model, sample.rows)
        for index, (row, column) in enumerate(model.entries, start=model.coefficients + model.shapes):
            if row == column:
                point[index] = math.copysign(min(max(abs(point[index]), SMALLEST_SD), 20), point[index])
        centre = to_working(model, point)
        if model.effects == 2:
            centre[-1] = np.clip(centre[-1], -LARGEST_ANGLE, LARGEST_ANGLE)
        point, rule = to_points(model, centre), AdaptiveRule(model, sample.rows)
        rule.refine(point, ROUGH.quadrature)
        slopes = (to_points(model, centre + 1e-6 * np.eye(model.size)) - point) / 1e-6
        sizes, axes = np.linalg.eigh(-slopes @ surface(rule, point).hessian @ slopes.T)
        # Where the likelihood is flat the priors decide, and they have about unit precision.
        return cls(centre, axes / (np.abs(sizes) + 1) @ axes.T)


def stan_data(sample: CombinedSample, near: Approximation) -> StanData:
    model, rows, outcomes = sample.model, sample.rows, sample.rows.outcomes
    distinct, frequency = np.unique(outcomes.count[outcomes.count > 1], return_counts=True)
    return {
        "binomial": int(model.family == "binomial"),
        "timed": int(model.family == "weibull"),
        "n_rows": len(rows.offset),
        "n_subjects": len(rows.sizes),
        "n_coefficients": model.coefficients,
        "n_shapes": model.shapes,
        "n_effects": model.effects,
        "subject": rows.subject + 1,
        "x": rows.x,
        "slope": rows.z[:, -1],
        "log_exposure": rows.offset,
        "outcome": outcomes.count,
        "trials": outcomes.trials,
        "rho_scale": model.rho_scale,
        "n_distinct": len(distinct),
        "distinct": distinct,
        "frequency": frequency,
        **_thinning(sample),
        "coefficient_centre": crude_coefficients(model, rows),
        **sample.spec.priors.model_dump(),
        "n_parameters": model.size,
        "centre": near.centre,
        "factor": np.linalg.cholesky(near.covariance),
        **_subjects_approximation(sample, to_points(model, near.centre)),
    }


def _thinning(sample: CombinedSample) -> StanData:
    """Empty, unless the rows are beta-binomial."""
    outcomes = sample.rows.outcomes
    wanted = sample.model.shapes == 2
    terms = outcomes[np.arange(len(outcomes.count) if wanted else 0)].thinning
    (successes, lost), pair = np.unique([terms.successes, terms.lost], axis=1, return_inverse=True)
    return {
        "n_terms": len(terms.row),
        "most_trials": outcomes.trials.max(),
        "term_row": terms.row + 1,
        "term_pair": pair.ravel() + 1,
        "term_lost": terms.lost,
        "term_constant": terms.constant,
        "first_term": np.append(terms.first, len(terms.row)) + 1 if wanted else np.ones(len(outcomes.count) + 1, int),
        "n_pairs": len(lost),
        "pair_successes": successes + 1,
        "pair_lost": lost + 1,
        "pair_passed": successes + lost + 1,
    }


def _subjects_approximation(sample: CombinedSample, point: Floats) -> StanData:
    """Each row's log-likelihood as a parabola in its linear predictor, with its posterior mean slope and curvature."""
    model, rows = sample.model, sample.rows
    rule = AdaptiveRule(model, rows)
    rule.refine(point, ROUGH.quadrature)
    weight, pull = np.empty((2, len(rows.offset)))
    for nodes in rule.nodes(point):
        found, at = nodes.kernel.derivatives(nodes.eta), nodes.block.positions
        weight[at] = -nodes.average(found.curvature).clip(max=0)
        pull[at] = nodes.average(found.slope) + weight[at] * (nodes.average(nodes.eta) - rows.offset[at])
    z = rows.z[:, [0, -1]]
    information = rows.by_subject @ (outer(z)[:, [0, 1, 1], [0, 0, 1]] * weight[:, None])
    return {
        "pull": (rows.by_subject @ (z * pull[:, None])).T,
        "drag": np.array([rows.by_subject @ (rows.x * (weight * column)[:, None]) for column in z.T]),
        "information": information.T,
    }
