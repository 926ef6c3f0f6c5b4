"""Counts and times, which share one likelihood: `count` events against an expected exp(eta)."""

import math
from functools import lru_cache

import numpy as np
from scipy.special import betainc, gammainc, gammaincinv, gammaln, poch

from demandpool.combined.kernel import Derivatives, Kernel, invert
from demandpool.combined.rows import Outcomes
from demandpool.types import Floats, Ints

LARGEST_ETA = 150  # so that squares of rates stay finite
LARGEST_DRAWN_RATE = 1e15


def _rate(eta: Floats) -> Floats:
    return np.exp(np.minimum(eta, LARGEST_ETA))


@lru_cache(maxsize=4)
def _rising(alpha: float, size: int) -> Floats:
    """log Gamma(alpha + k) / (Gamma(alpha) alpha^k) by k, and its derivatives in log alpha, exact for any alpha."""
    steps = np.arange(size - 1)
    share = steps / (alpha + steps)
    return np.hstack([np.zeros((3, 1)), np.cumsum([np.log1p(steps / alpha), -share, share * (1 - share)], axis=1)])


class CountKernel(Kernel):
    """Negative binomial, or Poisson where alpha is infinite."""

    def __init__(self, outcomes: Outcomes, alpha: float) -> None:
        self.outcomes, self.alpha, self.mixed = outcomes, alpha, math.isfinite(alpha)
        self.count = outcomes.count[:, None].astype(float)

    def _rising(self, order: int) -> Floats:
        count = self.outcomes.count
        return _rising(self.alpha, 1 << int(count.max() + 1).bit_length())[order, count, None]

    def _constant(self) -> Floats:
        return -self.outcomes.log_factorial[:, None]

    def log_density(self, eta: Floats) -> Floats:
        eta = np.minimum(eta, LARGEST_ETA)
        if not self.mixed:
            return self.count * eta - np.exp(eta) + self._constant()
        spent = (self.alpha + self.count) * np.log1p(np.exp(eta) / self.alpha)
        return self.count * eta - spent + (self._constant() + self._rising(0))

    def derivatives(self, eta: Floats, shapes: int = 0) -> Derivatives:
        rate, alpha = _rate(eta), self.alpha
        if not self.mixed:
            return Derivatives(self.count - rate, -rate, [], [], [])
        kept = alpha / (alpha + rate)
        share = rate * kept / alpha
        slope, curvature = (self.count - rate) * kept, -(alpha + self.count) * share * kept
        if not shapes:
            return Derivatives(slope, curvature, [], [], [])
        shared = alpha * (share - np.log1p(rate / alpha))
        first = self._rising(1) + shared + self.count * share
        return Derivatives(slope, curvature, [first], [slope * share], [[self._rising(2) + shared - slope * share]])

    def above(self, eta: Floats) -> Floats:
        rate = _rate(eta)
        if self.mixed:
            return betainc(self.count + 1, self.alpha, rate / (self.alpha + rate))
        return gammainc(self.count + 1, rate)

    def moments(self, eta: Floats) -> tuple[Floats, Floats]:
        rate = _rate(eta)
        return rate, rate + rate**2 / self.alpha

    def conjugate(self, eta: Floats) -> tuple[Floats, Floats, Floats]:
        rate = _rate(eta)
        mean = (1 + self.count / self.alpha) / (1 + rate / self.alpha)
        return mean, mean / (self.alpha + rate), rate

    def _draw_theta(self, rows: int, random: np.random.Generator) -> Floats:
        return random.gamma(self.alpha, 1 / self.alpha, rows) if self.mixed else np.ones(rows)

    def draw(self, eta: Floats, random: np.random.Generator) -> tuple[Outcomes, Floats]:
        count = random.poisson(np.minimum(self._draw_theta(len(eta), random) * _rate(eta), LARGEST_DRAWN_RATE))
        return Outcomes(count, self.outcomes.trials, self.outcomes.log_time), eta

    def draw_conjugate(self, eta: Floats, random: np.random.Generator) -> Floats:
        return random.standard_gamma(self.alpha + self.outcomes.count) / (self.alpha + _rate(eta))

    def conjugate_interval(self, eta: Floats, weights: Floats, tail: float, widening: Floats) -> Floats:
        shape, rate = self.alpha + self.count, self.alpha + _rate(eta)
        centre = np.log((weights * shape / rate).sum(axis=1))

        def cumulative(log_theta: Floats, rows: Ints) -> Floats:
            return (weights[rows] * gammainc(shape[rows], np.exp(log_theta)[:, None] * rate[rows])).sum(axis=1)

        ends = []
        for share in (tail, 1 - tail):
            # A mixture's quantile lies between those of its parts.
            each = np.log(gammaincinv(shape, share).clip(1e-300)) - np.log(rate)
            ends.append(invert(cumulative, share, each.min(axis=1) - 1e-9, each.max(axis=1) + 1e-9))
        return np.exp(centre + (np.array(ends) - centre) * widening)


class TimeKernel(CountKernel):
    """Burr, or Weibull where alpha is infinite. exp(eta) is the cumulative hazard at the row's time."""

    def __init__(self, outcomes: Outcomes, alpha: float, rho: float) -> None:
        super().__init__(outcomes, alpha)
        self.rho = rho

    def _constant(self) -> Floats:
        return self.count * (math.log(self.rho) - self.outcomes.log_time[:, None])

    def log_survival(self, eta: Floats) -> Floats:
        return -self.alpha * np.logaddexp(0, eta - math.log(self.alpha)) if self.mixed else -_rate(eta)

    def above(self, eta: Floats) -> Floats:
        return np.exp(self.log_survival(eta))

    def unit_moment(self, order: int) -> float:
        """Of the time, where kappa is 1. NaN where it is infinite."""
        power = order / self.rho
        if power >= self.alpha:
            return math.nan
        with np.errstate(all="ignore"):
            mixing = power * np.log(self.alpha) - np.log(poch(self.alpha - power, power)) if self.mixed else 0
            return float(np.exp(gammaln(1 + power) + mixing))

    def moments(self, eta: Floats) -> tuple[Floats, Floats]:
        scale, first = _rate(self.outcomes.log_time[:, None] - eta / self.rho), self.unit_moment(1)
        return first * scale, (self.unit_moment(2) - first * first) * scale**2

    def draw(self, eta: Floats, random: np.random.Generator) -> tuple[Outcomes, Floats]:
        """A censored row keeps its limit. One that ended in an event borrows that of a longer, censored one."""
        log_time, ended = self.outcomes.log_time, self.outcomes.count == 1
        limits = np.append(np.sort(log_time[~ended]), np.inf)
        longer = np.searchsorted(limits, log_time)
        limit = np.where(ended, limits[random.integers(longer, np.maximum(len(limits) - 1, longer + 1))], log_time)
        hazard = random.standard_exponential(len(eta)) / self._draw_theta(len(eta), random).clip(1e-100)
        wanted = log_time + (np.log(hazard) - eta) / self.rho
        seen = np.minimum(wanted, limit)
        return Outcomes((wanted <= limit).astype(int), self.outcomes.trials, seen), eta + self.rho * (seen - log_time)
