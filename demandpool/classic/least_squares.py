"""Fit many series at once. Given k and the rate alpha * Q0, the best Q0 has a closed form."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from demandpool.classic.spec import LEAST_K, MOST_K, Equation
from demandpool.demand.model.equation import Demand, DemandCurve
from demandpool.numerics.minimise import Minima, minimise
from demandpool.types import Bools, Floats, Ints

LN10 = np.log(10)
SLOWEST, FASTEST, RATE_POINTS = 1e-6, 25, 48  # the rate times the highest price, and times the lowest positive one
LOG_KS = np.linspace(np.log(LEAST_K), np.log(MOST_K), 20)


@dataclass(frozen=True)
class AnswerSeries:
    """Each is (series, points), by rising price and padded with points of no weight."""

    equation: Equation
    prices: Floats
    values: Floats  # log10 quantities under the exponential equation, else quantities
    weights: Floats  # how many answers a point is the mean of
    within: Floats  # (series,): the squares of those answers about their means
    asked: Floats  # (series, 2): the lowest and highest price, zeros included
    tick: Callable[[], None] = lambda: None  # called now and then, to stop the work by raising

    def __getitem__(self, rows: Bools | Ints) -> "AnswerSeries":
        arrays = {name: getattr(self, name)[rows] for name in ("prices", "values", "weights", "within", "asked")}
        return replace(self, **arrays)

    @cached_property
    def falls(self) -> Bools:
        last = np.maximum((self.weights > 0).sum(axis=1) - 1, 0)
        return self.values[np.arange(len(last)), last] < self.values[:, 0]

    def demand(self, rate: Floats, k: Floats) -> Demand:
        """Relative to Q0."""
        return DemandCurve(rate, LN10 * k).at_each(self.prices)

    def relative(self, rate: Floats, k: Floats) -> Floats:
        """What is added to log10 Q0 under the exponential equation, and multiplies Q0 under the others."""
        demand = self.demand(rate, k)
        if self.equation == "simplified":
            return demand.decay
        return k[:, None] * demand.decline if self.equation == "exponential" else np.exp(demand.log_relative)

    def best_level(self, rate: Floats, k: Floats) -> tuple[Floats, Floats]:
        """Q0, and the residual sum of squares."""
        relative, weights = self.relative(rate, k), self.weights
        if self.equation == "exponential":
            level = np.vecdot(weights, self.values - relative) / weights.sum(axis=1)
            q0, residuals = 10**level, self.values - relative - level[:, None]
        else:
            q0 = np.vecdot(weights * relative, self.values) / np.vecdot(weights * relative, relative)
            residuals = self.values - q0[:, None] * relative
        return q0, np.vecdot(weights * residuals, residuals)

    def best_rate(self, k: Floats) -> Minima:
        """On the log scale."""
        self.tick()
        lowest = np.where(self.prices > 0, self.prices, np.inf).min(axis=1)
        grid = np.linspace(np.log(SLOWEST / self.prices.max(axis=1)), np.log(FASTEST / lowest), RATE_POINTS, axis=1)
        return minimise(lambda at, rows: self[rows].best_level(np.exp(at), k[rows])[1], grid)

    def own_k(self) -> Minima:
        """On the log scale."""
        return minimise(lambda at, rows: self[rows].best_rate(np.exp(at)).value, np.tile(LOG_KS, (len(self.prices), 1)))

    def predicted(self, q0: Floats, rate: Floats, k: Floats) -> Floats:
        relative = self.relative(rate, k)
        return np.log10(q0)[:, None] + relative if self.equation == "exponential" else q0[:, None] * relative

    def slopes(self, q0: Floats, rate: Floats, k: Floats, with_k: bool) -> Floats:
        """Of each point's prediction, along log Q0, log alpha and perhaps log k."""
        demand = self.demand(rate, k)
        on_rate = -demand.exponent if self.equation == "simplified" else demand.elasticity
        of_log = np.stack([1 + on_rate, on_rate, demand.log_relative][: 2 + with_k], axis=-1)
        return of_log / LN10 if self.equation == "exponential" else of_log * self.predicted(q0, rate, k)[..., None]

    def covariance(self, q0: Floats, rate: Floats, k: Floats, with_k: bool) -> Floats:
        """Of log Q0, log alpha and perhaps log k, for a residual variance of 1."""
        slopes = self.slopes(q0, rate, k, with_k)
        curvatures, axes = np.linalg.eigh(slopes.swapaxes(1, 2) * self.weights[:, None] @ slopes)
        curvatures[curvatures < 1e-15 * curvatures[:, -1:]] = np.nan
        return axes / curvatures[:, None] @ axes.swapaxes(1, 2)


def shared_k(batches: list[AnswerSeries]) -> Minima:
    """On the log scale."""

    def total(log_k: float) -> float:
        squares = [series.best_rate(np.full(len(series.prices), np.exp(log_k))).value for series in batches]
        return np.sort(np.concatenate(squares)).sum()

    return minimise(lambda at, _: np.vectorize(total, otypes=[float])(at), LOG_KS[None])
