"""What follows from posterior draws, and how empirical Bayes compares with them."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from demandpool.combined.effects import EffectEstimates
from demandpool.combined.model import Model
from demandpool.combined.quadrature import AdaptiveRule
from demandpool.combined.report import Estimates
from demandpool.combined.results import Agreement
from demandpool.combined.sample import CombinedSample
from demandpool.combined.uncertainty import Uncertainty
from demandpool.summaries import finite
from demandpool.types import Floats

KEPT_POINTS, POINTS_PER_PARAMETER = {0: 200, 1: 200, 2: 64}, 4  # the first by the number of effects
MOST_THETA_DRAWS, MOST_THETA_CELLS = 4000, 50_000_000


@dataclass(frozen=True)
class Draws:
    working: Floats  # (draws, parameters), as `to_points` takes them
    effects: Floats  # (draws, subjects, effects), in working units


def to_points(model: Model, working: Floats) -> Floats:
    """From the sampler's scale: the logs of rho's coefficient and of the SDs, and atanh of the correlation."""
    points, first = working.copy(), model.coefficients + model.shapes
    if model.family == "weibull":
        points[..., model.coefficients - 1] = np.exp(working[..., model.coefficients - 1])
    if model.effects:
        points[..., first] = np.exp(working[..., first])
    if model.effects == 2:
        sd, angle = np.exp(working[..., -2]), working[..., -1]
        points[..., -2], points[..., -1] = sd * np.tanh(angle), sd / np.cosh(angle)
    return points


def to_working(model: Model, point: Floats) -> Floats:
    working, factor = point.copy(), model.split(point)[2]
    if model.family == "weibull":
        working[model.coefficients - 1] = np.log(point[model.coefficients - 1])
    first = model.coefficients + model.shapes
    working[first : first + model.effects] = np.log(np.linalg.norm(factor, axis=1))
    if model.effects == 2:
        working[-1] = np.arcsinh(factor[1, 0] * np.sign(factor[0, 0]) / abs(factor[1, 1]))
    return working


def _moment_matched(working: Floats, count: int) -> Floats:
    """Some of the draws, moved to have the mean and covariance of all, which takes away most of their noise."""
    few = working[np.linspace(0, len(working) - 1, count).astype(int)]

    def power(draws: Floats, exponent: float) -> Floats:
        sizes, axes = np.linalg.eigh(np.atleast_2d(np.cov(draws.T, ddof=0)))
        return axes * sizes.clip(1e-20) ** exponent @ axes.T

    centre = working.mean(axis=0)
    standard = (few - few.mean(axis=0)) @ power(working, -0.5)
    return centre + standard @ power(standard, -0.5) @ power(working, 0.5)


def estimate_from_draws(
    sample: CombinedSample, draws: Draws, empirical: EffectEstimates, check_in: Callable[[], None]
) -> tuple[Estimates, list[Agreement]]:
    """A few draws of the parameters are kept for scoring. What all the draws can say better replaces what they give."""
    model, tail = sample.model, (1 - sample.spec.interval) / 2
    few = _moment_matched(draws.working, max(KEPT_POINTS[model.effects], POINTS_PER_PARAMETER * model.size))
    centre, points = to_points(model, np.median(draws.working, axis=0)), to_points(model, few)
    estimates = Estimates.of(
        sample, AdaptiveRule(model, sample.rows), Uncertainty(centre, points, sampled=True), check_in
    )
    effects, agreements = estimates.effects, []

    def completed(name: str, frame: pl.DataFrame, other: pl.DataFrame | None, values: Floats) -> pl.DataFrame:
        lower, upper = np.quantile(values, [tail, 1 - tail], axis=0).astype(float)
        frame = frame.with_columns(lower=lower, upper=upper)
        if other is None:
            return frame
        agreements.append(_agreement(name, frame, other))
        return frame.with_columns(empirical_bayes=other.select("se", "se_plug_in", estimate="mean").to_struct())

    own_units = np.moveaxis(draws.effects @ sample.coding.effect_basis().T, 2, 0)
    normal = [
        completed(name, frame.with_columns(mean=values.mean(axis=0), se=values.std(axis=0)), other, values)
        for name, frame, other, values in zip(
            sample.coding.effect_names, effects.normal, empirical.normal, own_units, strict=True
        )
    ]
    (theta_mean, fitted), (theta_sd, fitted_sd), thetas = _row_posteriors(
        sample, draws, effects.theta is not None, check_in
    )
    theta = effects.theta
    if theta is not None:
        theta = completed("theta", theta.with_columns(mean=theta_mean, se=theta_sd), empirical.theta, thetas)
    effects = replace(
        effects, normal=normal, theta=theta, fitted=pl.DataFrame({"fitted": fitted, "fitted_se": fitted_sd})
    )
    return replace(estimates, effects=effects), agreements


def _row_posteriors(
    sample: CombinedSample, draws: Draws, draw_theta: bool, check_in: Callable[[], None]
) -> tuple[Floats, Floats, Floats]:
    """The means and the SDs of theta and the fitted value, and draws of theta. Given a draw, all three are exact."""
    model, rows, random = sample.model, sample.rows, np.random.default_rng(sample.spec.seed)
    count = min(len(draws.working), MOST_THETA_DRAWS, MOST_THETA_CELLS // len(rows.offset))
    chosen = np.linspace(0, len(draws.working) - 1, count).astype(int)
    thetas = np.empty((count if draw_theta else 0, len(rows.offset)), np.float32, order="F")
    means, squares = np.zeros((2, 2, len(rows.offset)))
    for index, (draw, point) in enumerate(zip(chosen, to_points(model, draws.working[chosen]), strict=True)):
        if not index % 100:
            check_in()
        effects = (rows.z[:, : model.effects] * draws.effects[draw, rows.subject]).sum(axis=1)
        kernel, eta = model.kernel(rows.outcomes, point), model.predictor(rows, point)[0] + effects
        theta, variance, kappa = (each[:, 0] for each in kernel.conjugate(eta[:, None]))
        means += np.array([theta, theta * kappa]) / count
        squares += (variance + theta**2) * np.array([np.ones_like(kappa), kappa**2]) / count
        if draw_theta:
            thetas[index] = kernel.draw_conjugate(eta, random)
    return means, np.sqrt((squares - means**2).clip(0)), thetas


def _agreement(name: str, full: pl.DataFrame, empirical: pl.DataFrame) -> Agreement:
    ours, theirs, sd = full["mean"].to_numpy(), empirical["mean"].to_numpy(), full["se"].to_numpy() + 1e-300
    return Agreement(
        effect=name,
        count=len(ours),
        correlation=finite(np.corrcoef(ours, theirs)[0, 1]) if min(np.ptp(ours), np.ptp(theirs)) > 1e-9 else None,
        rms_difference=np.sqrt(np.mean((ours - theirs) ** 2)),
        se_ratio=np.median(empirical["se"].to_numpy() / sd),
        se_ratio_plug_in=np.median(empirical["se_plug_in"].to_numpy() / sd),
    )
