"""Means, variances and correlations of the outcomes, over all subjects."""

import math
from functools import partial
from typing import Literal

import numpy as np
from scipy.special import digamma, polygamma

from demandpool.combined.gamma_kernels import TimeKernel
from demandpool.combined.model import Model
from demandpool.combined.records import Profile
from demandpool.combined.results import MarginalMoments
from demandpool.combined.rows import Rows
from demandpool.combined.stored import FittedModel
from demandpool.types import Floats

Scale = Literal["outcome", "log_time"]
REACH, WIDEST_STEP = 7, 0.8  # the first in SDs; the second in SDs and on the link scale
MOST_STEPS = {1: 2000, 2: 100}


def marginal_moments(fitted: FittedModel, profiles: list[Profile]) -> list[MarginalMoments]:
    model = fitted.model
    scales: list[Scale] = ["outcome", "log_time"] if model.family == "weibull" else ["outcome"]
    infinite = "Times have a mean only if alpha * rho > 1, and a variance only if alpha * rho > 2."
    found = []
    for profile in profiles:
        each = range(len(profile.given))
        grid = _grid(fitted, profile.rows)
        for scale in scales:
            spreads = fitted.uncertainty.propagate(partial(_moments, model, profile.rows, scale, grid))
            pairs = [[spreads["correlation"].at(row, column) for column in each] for row in each]
            reason = infinite if model.family == "weibull" else "They are too large to compute."
            found.append(
                MarginalMoments(
                    rows=profile.given,
                    scale=scale,
                    mean=[spreads["mean"].at(row) for row in each],
                    variance=[spreads["variance"].at(row) for row in each],
                    correlation=[[pair.estimate for pair in row] for row in pairs],
                    correlation_se=[[pair.se for pair in row] for row in pairs],
                    reason=None if np.isfinite(spreads["variance"].value).all() else reason,
                )
            )
    return found


def moments_work(fitted: FittedModel, profiles: list[Profile]) -> int:
    """How many terms `marginal_moments` computes."""
    terms = sum(len(profile.given) * _grid(fitted, profile.rows).shape[1] for profile in profiles)
    return terms * (len(fitted.uncertainty.points) + 1)


def _grid(fitted: FittedModel, rows: Rows) -> Floats:
    """Evenly spaced values of u, as (effects, nodes), close enough to follow the logistic curve."""
    model = fitted.model
    if model.family != "binomial" or not model.effects:  # the others have closed forms
        return np.zeros((model.effects, 1))
    loadings = [np.abs(model.predictor(rows, point)[1]) for point in fitted.uncertainty.averaged_over]
    steps = np.ceil(REACH / WIDEST_STEP * np.max(loadings, axis=(0, 1)).clip(1)).clip(max=MOST_STEPS[model.effects])
    axes = [np.linspace(-REACH, REACH, 2 * int(count) + 1) for count in steps]
    return np.array(np.meshgrid(*axes)).reshape(model.effects, -1)


def _moments(model: Model, rows: Rows, scale: Scale, grid: Floats, point: Floats) -> dict[str, Floats]:
    (base, loadings), kernel = model.predictor(rows, point), model.kernel(rows.outcomes, point)
    shared = loadings @ loadings.T
    with np.errstate(all="ignore"):
        if model.family == "binomial":
            weights = np.exp(-(grid**2).sum(axis=0) / 2)
            weights /= weights.sum()
            means, variances = kernel.moments(base[:, None] + loadings @ grid)
            mean, own = means @ weights, variances @ weights
            between = (means - mean[:, None]) * weights @ (means - mean[:, None]).T
        elif isinstance(kernel, TimeKernel) and scale == "log_time":
            alpha, rho = kernel.alpha, kernel.rho
            mean = (digamma(1) + (math.log(alpha) - digamma(alpha) if kernel.mixed else 0) - base) / rho
            own = np.full(len(base), (math.pi**2 / 6 + (polygamma(1, alpha) if kernel.mixed else 0)) / rho**2)
            between = shared / rho**2
        else:  # the conditional mean is log-normal, and the conditional variance is a sum of its powers
            power = -1 / kernel.rho if isinstance(kernel, TimeKernel) else 1
            growth = np.exp(power**2 * np.diag(shared) / 2)
            means, variances = (each[:, 0] for each in kernel.moments(base[:, None]))
            linear = means if model.family == "poisson" else 0
            mean, own = means * growth, linear * growth + (variances - linear) * growth**4
            between = np.outer(mean, mean) * np.expm1(power**2 * shared)
        variance = own + np.diag(between)
        correlation = (between + np.diag(own)) / np.sqrt(np.outer(variance, variance))
    return {"mean": mean, "variance": variance, "correlation": correlation}
