"""Estimates of each subject's normal effects, and of each observation's conjugate effect."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl
from scipy.special import ndtri

from demandpool.combined.newton import FULL
from demandpool.combined.quadrature import AdaptiveRule
from demandpool.combined.stored import FittedModel
from demandpool.combined.uncertainty import Propagated
from demandpool.types import Floats

AS_GOOD_AS_KNOWN = 1e-4  # theta's SD


@dataclass(frozen=True)
class EffectEstimates:
    """Frames whose columns are fields of the models in `results`."""

    log_likelihood: Floats
    normal: list[pl.DataFrame]  # one for each effect, with a row for each subject
    theta: pl.DataFrame | None
    fitted: pl.DataFrame


def estimate_effects(fitted: FittedModel, rule: AdaptiveRule, check_in: Callable[[], None]) -> EffectEstimates:
    uncertainty, spec = fitted.uncertainty, fitted.coding.spec
    uncertainty.refine(rule, FULL.quadrature)
    found = uncertainty.propagate(partial(_posterior_moments, fitted, rule, check_in))
    width = ndtri((1 + spec.interval) / 2)

    def summary(name: str) -> tuple[Floats, Floats, Floats]:
        """The estimate, and its standard error with and without the uncertainty of the parameters."""
        within = found[f"{name}_variance"].value.clip(0)
        return found[name].value, np.sqrt(within + found[name].variance), np.sqrt(within)

    mean, se, plug_in = summary("b")
    normal = {"mean": mean, "se": se, "lower": mean - width * se, "upper": mean + width * se, "se_plug_in": plug_in}
    at_mode = [np.full_like(mean, np.nan)] * 3 if uncertainty.sampled else summary("mode")
    normal |= zip(("mode", "mode_se", "mode_se_plug_in"), at_mode, strict=True)
    frames = [
        pl.DataFrame({name: values[:, index] for name, values in normal.items()}).with_columns(term=pl.lit(term))
        for index, term in enumerate(fitted.coding.effect_names)
    ]
    wanted = spec.conjugate and fitted.model.theta_is_identified
    return EffectEstimates(
        found["log_likelihood"].value,
        frames,
        _theta_frame(fitted, rule, found["theta"], *summary("theta")[1:]) if wanted else None,
        pl.DataFrame(dict(zip(("fitted", "fitted_se"), summary("fitted"), strict=False))),
    )


def _posterior_moments(
    fitted: FittedModel, rule: AdaptiveRule, check_in: Callable[[], None], point: Floats
) -> dict[str, Floats]:
    check_in()
    model, subjects = fitted.model, len(rule.levels)
    to_effects = fitted.coding.effect_basis()[:, : model.effects] @ model.split(point)[2]
    modes = rule.modes(point)
    mean, covariance, likelihood = np.empty_like(modes.place), np.empty_like(modes.axes), np.empty(subjects)
    of_rows = np.empty((4, len(rule.rows.offset)))
    for nodes in rule.nodes(point, modes):
        block = nodes.block
        mean[block.subjects], covariance[block.subjects] = nodes.moments()
        likelihood[block.subjects] = nodes.log_likelihood
        theta, variance, kappa = nodes.kernel.conjugate(nodes.eta)
        of_rows[:2, block.positions] = nodes.mix(theta, variance)
        of_rows[2:, block.positions] = nodes.mix(theta * kappa, variance * kappa**2)
    return {
        "log_likelihood": likelihood,
        "b": mean @ to_effects.T,
        "b_variance": ((to_effects @ covariance) * to_effects).sum(axis=2),
        "mode": modes.place @ to_effects.T,
        "mode_variance": ((to_effects @ modes.covariance()) * to_effects).sum(axis=2),
        **dict(zip(("theta", "theta_variance", "fitted", "fitted_variance"), of_rows, strict=True)),
    }


def _theta_frame(
    fitted: FittedModel, rule: AdaptiveRule, theta: Propagated, se: Floats, plug_in: Floats
) -> pl.DataFrame:
    model, point, tail = fitted.model, fitted.uncertainty.centre, (1 - fitted.coding.spec.interval) / 2
    modes = rule.modes(point)
    ends = theta.value + ndtri([[tail], [1 - tail]]) * se
    if plug_in.max() > AS_GOOD_AS_KNOWN:
        for nodes in rule.nodes(point, modes):
            rows = nodes.block.positions
            widening = se[rows] / np.sqrt(nodes.mix(*nodes.kernel.conjugate(nodes.eta)[:2])[1] + 1e-300)
            ends[:, rows] = nodes.kernel.conjugate_interval(nodes.eta, nodes.row_weights, tail, widening.clip(0, 20))
    ends = ends.clip(0, 1 if model.family == "binomial" else np.inf)
    base, loadings = model.predictor(rule.rows, point)
    eta = base + (loadings * modes.place[rule.rows.subject]).sum(axis=1)
    at_mode = np.array(model.kernel(rule.rows.outcomes, point).conjugate(eta[:, None])[:2])[..., 0]
    if fitted.uncertainty.sampled:
        at_mode[:] = np.nan
    return pl.DataFrame(
        {
            "mean": theta.value,
            "se": se,
            "lower": ends[0],
            "upper": ends[1],
            "se_plug_in": plug_in,
            "at_mode": at_mode[0],
            "se_at_mode": np.sqrt(at_mode[1]),
        }
    )
