"""The hazard form's likelihood, which people with the same pattern of purchases and stop share."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from demandpool.demand.model.people import People
from demandpool.numerics.gridded import place_on_grid
from demandpool.types import Bools, Floats, Ints

STEP_IN_SDS, REACH_SDS, MEAN_STEP = 0.7, 7, 0.3
MOST_VALUES, MOST_MEANS = 5000, 300
BLOCK_CELLS = 400_000


def distinct_prices(study: Ints, price: Floats) -> tuple[Ints, Floats, Ints]:
    """The studies and prices of the distinct pairs, in order, and the place of each given pair among them."""
    prices, price_index = np.unique(price, return_inverse=True)
    pairs, place = np.unique(study * len(prices) + price_index, return_inverse=True)
    return pairs // len(prices), prices[pairs % len(prices)], place


@dataclass(frozen=True)
class Patterns:
    """Patterns and prices are both in the order of their studies."""

    of_person: Ints
    first_member: Ints
    price_study: Ints
    prices: Floats
    asked: sparse.csr_array  # (patterns, prices): 1 for each purchase, and for the first zero
    stopped: Bools
    stop_price: Ints  # a place in `prices`; any, for those who never stop

    @classmethod
    def of(cls, people: People) -> "Patterns":
        _, first, of_person = np.unique(people.pattern, return_index=True, return_inverse=True)
        stopped = ~np.isnan(people.first_zero[first])
        bought_at = people[first].prices
        answered = np.c_[np.arange(bought_at.shape[1]) < people.purchases[first, None], stopped]
        pattern = answered.nonzero()[0]
        price = np.c_[bought_at, people.first_zero[first]][answered]
        price_study, prices, place = distinct_prices(people.study[first][pattern], price)
        asked = sparse.csr_array((np.ones(len(place)), (pattern, place)))
        return cls(of_person, first, price_study, prices, asked, stopped, place[answered.sum(axis=1).cumsum() - 1])

    def log_probability(self, log_odds: Floats, mean: Floats, sd: Floats, matters: Bools) -> Floats:
        """Of each person's pattern, where a is normal with their row of means and their pattern's SD.

        It is worked out with its slope at evenly spaced means, and joined by cubics. Means that do not
        matter may lie outside, and get the value at the nearer end. NaN where parameters are absurd.
        """
        low, high = mean.min(where=matters, initial=0), mean.max(where=matters, initial=0.1)
        count = (high - low) / (MEAN_STEP * np.hypot(sd.min(), 1)) + 2
        values = self._values_of_a(log_odds, low, high, sd)
        if values is None or not count < MOST_MEANS:
            return np.full(mean.shape, np.nan)
        means, step = np.linspace(low, high, int(count), retstep=True)
        height, slope = self._integrate(log_odds, values, means, sd)
        rise, start, end = np.diff(height), slope[:, :-1] * step, slope[:, 1:] * step
        position = np.clip(np.nan_to_num((mean - low) / step), 0, len(means) - 1 - 1e-9)
        piece = position.astype(int)
        within, place = position - piece, piece + self.of_person[:, None] * (len(means) - 1)
        total = np.zeros_like(mean)
        for coefficient in (start + end - 2 * rise, 3 * rise - 2 * start - end, start, height[:, :-1]):
            total = total * within + coefficient.ravel()[place]
        return total

    def quantiles_of_a(self, log_odds: Floats, mean: Floats, sd: Floats, shares: Floats) -> Floats:
        """Given each person's pattern, where a is normal with their row of means and their pattern's SD."""
        a = self._values_of_a(log_odds, mean.min(), mean.max(), sd)
        if a is None:
            return np.full(mean.shape, np.nan)
        a = np.linspace(a[0], a[-1], len(a) * 3 // 2)  # a quantile needs shorter steps than an integral
        given_a, found = self._given_a(log_odds, a), np.empty(mean.shape)
        for block in np.array_split(np.arange(len(mean)), min(-(-mean.size * len(a) // BLOCK_CELLS), len(mean))):
            pattern = self.of_person[block]
            scores = (a - mean[block, :, None]) / sd[pattern, None, None]
            place = place_on_grid(given_a[pattern, None] - scores**2 / 2, shares[block, :, None])
            found[block] = a[0] + (a[1] - a[0]) * place[..., 0]
        return found

    def _given_a(self, log_odds: Floats, a: Floats) -> Floats:
        at_stop = self.stopped[:, None] * (log_odds[self.stop_price, None] + a)
        return at_stop - self.asked @ np.logaddexp(0, log_odds[:, None] + a)

    def _values_of_a(self, log_odds: Floats, low: float, high: float, sd: Floats) -> Floats | None:
        """A grid that holds the bulk of every integrand, however far its pattern pulls it from the mean."""
        variance, longest = sd.max() ** 2, np.diff(self.asked.indptr).max()
        lowest = min(low, max(low - longest * variance, -log_odds.max() - np.log1p(longest * variance)))
        highest = max(high, min(high + variance, np.log1p(variance) - log_odds[self.stop_price].min()))
        ends = lowest - REACH_SDS * sd.max(), highest + REACH_SDS * sd.max()
        count = (ends[1] - ends[0]) * np.hypot(1 / sd.min(), 1) / STEP_IN_SDS
        return np.linspace(*ends, int(count) + 2) if count < MOST_VALUES else None

    def _integrate(self, log_odds: Floats, a: Floats, means: Floats, sd: Floats) -> tuple[Floats, Floats]:
        """Each pattern's log probability at each mean, and its slope in the mean."""
        given_a, offset = self._given_a(log_odds, a), a - means[:, None]
        height, slope = np.empty((2, len(sd), len(means)))
        for block in np.array_split(np.arange(len(sd)), min(-(-len(sd) * offset.size // BLOCK_CELLS), len(sd))):
            log_terms = given_a[block, None] - (0.5 / sd[block, None, None] ** 2) * offset**2
            peak = log_terms.max(axis=2)
            terms = np.exp(np.maximum(log_terms - peak[..., None], -100))  # exp is slow where it underflows
            total = terms.sum(axis=2)
            height[block] = peak + np.log(total * (a[1] - a[0]) / (sd[block, None] * np.sqrt(2 * np.pi)))
            slope[block] = (terms @ a / total - means) / sd[block, None] ** 2
        return height, slope
