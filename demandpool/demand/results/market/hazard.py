"""Averages over people who may stop at each step of one questionnaire, as in the paper's Appendix A."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy.special import expit, ndtr, softmax

from demandpool.demand.model.equation import DemandCurve
from demandpool.demand.model.structure import ALPHA
from demandpool.demand.results.market.base import REACH_SDS, A, C, Consumption, Market
from demandpool.types import Floats, Ints

LONGEST_STEP = 1.0  # in log odds
MOST_VALUES, POINTS_IN_A_STEP = 600, 9
BLOCK_CELLS = 500_000


class HazardMarket(Market):
    """Between two listed prices, as many have stopped as at the lower. Outside the list nothing is known."""

    def stopped(self, prices: Floats) -> Floats:
        return self._stopped[:, self._step(prices)] * self._listed(prices)

    def stopped_by(self, price: Floats) -> Floats:
        return self._stopped[np.arange(len(price)), self._step(price)] * self._listed(price)

    def breakpoint(self, offset: Floats | float = 0) -> Floats:
        past = self._stopped >= ndtr(-np.reshape(offset, (-1, 1)))
        return np.where(past.any(axis=1), self.prices[past.argmax(axis=1)], np.nan)

    def breakpoints(self, stopping: Floats, shares: Floats) -> Floats:
        found, buying = np.full(stopping.shape, np.inf), np.ones(stopping.shape)
        for price, log_odds in zip(self.prices, self.model.threshold(self.values, self.prices).T, strict=True):
            buying *= expit(-log_odds[:, None] - stopping)
            found[np.isinf(found) & (buying < shares)] = price
        return found

    def peak(self) -> tuple[Floats, Floats]:
        spending = self.consumption(self.prices).mean * self.prices
        top = spending.argmax(axis=1)
        inside = np.where((top > 0) & (top < len(self.prices) - 1), 1, np.nan)
        return self.prices[top] * inside, spending.max(axis=1) * inside

    def _fine_curve(self, lowest: float, highest: float) -> Iterator[tuple[Floats, Floats]]:
        """Each stretch ends with the drop at a listed price."""
        for start, end in pairwise([lowest, *self.prices[(self.prices > lowest) & (self.prices <= highest)]]):
            prices = np.r_[np.linspace(start, np.nextafter(end, 0), POINTS_IN_A_STEP), end]
            yield prices, np.log(self.consumption(prices).mean + 1e-300)

    def consumption(self, prices: Floats, elasticities: bool = True) -> Consumption:
        covariance, tilted = self._covariance, self._tilted_mean
        sd_c = np.sqrt(covariance[..., C, C])
        loading = covariance[..., A, C] / sd_c
        sd_rest = np.sqrt(covariance[..., A, A] - loading**2)
        steps = np.minimum(0.9 / np.hypot(1, loading / sd_rest), 0.6 / (sd_c * self.draws.shape[:, None])).min(axis=1)
        counts = np.minimum(2 * REACH_SDS / steps + 2, MOST_VALUES).astype(int)
        delta, shape = self.model.delta(self.values)[:, None, None], self.draws.shape[:, None, None]
        mean, cutting = np.empty((2, len(self.values), len(prices)))
        for block, a, buying in self._blocks(tilted[..., A], sd_rest, counts.max() + len(prices)):
            z = np.linspace(-REACH_SDS, REACH_SDS, counts[block].max())
            # The axes are draws, groups, values of c, and then values of a or prices.
            a_mean = (tilted[block, :, A, None] + loading[block, :, None] * z)[..., None]
            weight = softmax(-0.5 * ((a[:, None, None] - a_mean) / sd_rest[block, :, None, None]) ** 2, axis=-1)
            share = weight @ buying[:, None][..., self._step(prices)] * softmax(-(z**2) / 2)[:, None]
            log_alpha = self.values[block, ALPHA, None, None] + tilted[block, :, C, None] + sd_c[block, :, None] * z
            demand = DemandCurve(np.exp(log_alpha), delta[block], self._size[block, :, None], shape[block]).at_each(
                prices
            )
            bought = share * demand.consumption
            mean[block] = bought.sum(axis=(1, 2))
            cutting[block] = (bought * demand.elasticity).sum(axis=(1, 2))
        mean *= self._listed(prices)
        with np.errstate(invalid="ignore", divide="ignore"):  # where nobody is left, there is no elasticity
            return Consumption(mean, None, cutting / mean)

    @cached_property
    def _stopped(self) -> Floats:
        """At each listed price."""
        mean, sd = self._mean[..., A], np.sqrt(self._covariance[..., A, A])
        stopped = np.empty((len(self.values), len(self.prices)))
        for block, a, buying in self._blocks(mean, sd, 1):
            weight = softmax(-0.5 * ((a[:, None] - mean[block, :, None]) / sd[block, :, None]) ** 2, axis=-1)
            stopped[block] = np.einsum("da,dap->dp", self.groups.share @ weight, 1 - buying)
        return stopped

    def _blocks(self, mean: Floats, narrowest_sd: Floats, width: int) -> Iterator[tuple[Ints, Floats, Floats]]:
        """Some draws, values of a for each, and the chance to be buying still at each of those and each price."""
        reach = REACH_SDS * np.sqrt(self._covariance[..., A, A])
        low, high = (mean - reach).min(axis=1), (mean + reach).max(axis=1)
        steps = 1 / np.hypot(1 / narrowest_sd.min(axis=1), 1 / LONGEST_STEP)
        counts = np.minimum((high - low) / steps + 2, MOST_VALUES).astype(int)
        log_odds = self.model.threshold(self.values, self.prices)
        cells = counts.sum() * (len(self.prices) + len(self.groups.share) * width)
        for block in np.array_split(np.argsort(counts), min(-(-cells // BLOCK_CELLS), len(counts))):
            a = np.linspace(low[block], high[block], counts[block].max(), axis=1)
            yield block, a, expit(-log_odds[block, None] - a[..., None]).cumprod(axis=-1)

    def _step(self, prices: Floats) -> Ints:
        return self.prices.searchsorted(prices, side="right") - 1

    def _listed(self, prices: Floats) -> Floats:
        """1 within the list, and NaN outside it."""
        return np.where((prices >= self.prices[0]) & (prices <= self.prices[-1]), 1, np.nan)
