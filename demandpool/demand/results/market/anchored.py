"""Averages over people, moved by how far the observed ones depart from the model's, and joined smoothly."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal, NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri

from demandpool.demand.model.parameters import evenly_spaced
from demandpool.demand.results.market.base import Consumption, Market
from demandpool.types import Floats, Ints

MOST_PRICES, LONGEST_STEP = 80, 0.8  # of the prices that are joined; the step is in log price
FINE_POINTS = 600
CLEAR_RISE = 0.975  # the share of draws in which mean consumption must rise for a rise to stand

Average = Literal["quantity", "stopped"]
Anchored = Literal[Average, "medians"]


class Link(NamedTuple):
    """The scale on which an average departs from the model's."""

    of: Callable[[Floats], Floats]
    slope: Callable[[Floats], Floats]
    predicted: Callable[[Market, Floats], Floats]


LINKS: dict[Average, Link] = {
    "quantity": Link(
        lambda mean: np.log(mean + 1e-300),
        lambda mean: 1 / mean,
        lambda market, prices: market.consumption(prices, elasticities=False).mean,
    ),
    "stopped": Link(
        lambda share: ndtri(np.clip(share, 1e-15, 1 - 1e-15)),
        lambda share: np.sqrt(2 * np.pi) * np.exp(ndtri(share) ** 2 / 2),
        lambda market, prices: market.stopped(prices),
    ),
}


class Departure(NamedTuple):
    grid: Floats  # log prices, or 0 and 1 for the medians
    draws: Floats  # (draws, grid)


def interpolation(wanted: Floats, known: Floats) -> Floats:
    """As (wanted, known): weights that join known points by lines, and hold the ends."""
    return np.column_stack([np.interp(wanted, known, column) for column in np.eye(len(known))])


@dataclass(frozen=True)
class AnchoredMarket(Market):
    """It has only the `kept` draws of the posterior. Beyond the prices asked it runs parallel to the model's."""

    unanchored: Market
    kept: Ints
    departures: dict[Anchored, Departure]

    @classmethod
    def of(cls, market: Market, kept: Ints, departures: dict[Anchored, Departure]) -> "AnchoredMarket":
        few = market.thinned(kept)
        return cls(few.model, few.draws, few.values, few.groups, few.prices, few, kept, departures)

    def stopped(self, prices: Floats) -> Floats:
        return ndtr(self._at("stopped", self._stopped_scores, prices))

    def stopped_by(self, price: Floats) -> Floats:
        price, link, (prices, scores) = price[self.kept], LINKS["stopped"].of, self._fine_stopped
        within = np.clip(price, prices[0], prices[-1])
        place = np.interp(np.nan_to_num(within), prices, np.arange(len(prices)))
        rows, below = np.arange(len(price)), np.minimum(place.astype(int), len(prices) - 2)
        score = scores[rows, below] + (place - below) * (scores[rows, below + 1] - scores[rows, below])
        return ndtr(score + link(self.unanchored.stopped_by(price)) - link(self.unanchored.stopped_by(within)))

    def breakpoint(self, offset: Floats | float = 0) -> Floats:
        prices, scores = self._fine_stopped
        scores = scores + np.reshape(offset, (-1, 1))
        rows, past = np.arange(len(scores)), np.maximum((scores >= 0).argmax(axis=1), 1)
        before, after = scores[rows, past - 1], scores[rows, past]
        found = prices[past - 1] - np.diff(prices)[past - 1] * before / np.maximum(after - before, 1e-300)
        below, above = scores[:, 0] >= 0, scores[:, -1] < 0
        at_ends = scores[:, [0, -1]] - self._modelled("stopped", prices[[0, -1]])
        beyond = self.unanchored.breakpoint(np.where(below, *at_ends.T))
        return np.where(below | above, beyond, found)

    def breakpoints(self, stopping: Floats, shares: Floats) -> Floats:
        return self.unanchored.breakpoints(stopping, shares)

    def consumption(self, prices: Floats, elasticities: bool = True) -> Consumption:
        """The elasticity is the anchored curve's own, split as the model splits its."""
        mean = np.exp(self._at("quantity", self._log_mean, prices))
        if not elasticities:
            return Consumption(mean, None, np.full(mean.shape, np.nan))
        _, stopping, buying_less = self.unanchored.consumption(prices)
        if stopping is None or len(self.prices) == 1:
            return Consumption(mean, stopping, buying_less)
        elasticity = self._log_mean(self.model.log_price(prices), 1) * prices / (prices + self.model.price_shift)
        within = (prices > 0) & (prices >= self.prices[0]) & (prices <= self.prices[-1])
        with np.errstate(invalid="ignore", divide="ignore"):  # where nobody is left, there is no elasticity
            stretch = np.where(within, elasticity / (stopping + buying_less), 1)
        return Consumption(mean, stopping * stretch, buying_less * stretch)

    def _fine_curve(self, lowest: float, highest: float) -> Iterator[tuple[Floats, Floats]]:
        ends = [lowest, self.prices[0], highest] if lowest < self.prices[0] else [lowest, highest]
        for start, end in pairwise(ends):
            prices = self._between(start, end, FINE_POINTS if end == highest else 20)
            yield prices, self._at("quantity", self._log_mean, prices)

    def _between(self, lowest: float, highest: float, count: int) -> Floats:
        start, end = self.model.log_price([lowest, highest])
        prices = np.exp(np.linspace(start, end, count)) - self.model.price_shift
        return np.r_[lowest, prices[1:-1], highest]

    def _at(self, average: Average, joined: Any, prices: Floats) -> Floats:
        within = np.clip(prices, self.prices[0], self.prices[-1])
        found = joined(self.model.log_price(within))
        if (beyond := prices != within).any():
            found[:, beyond] += self._modelled(average, prices[beyond]) - self._modelled(average, within[beyond])
        return found

    def _modelled(self, average: Average, prices: Floats) -> Floats:
        link = LINKS[average]
        return link.of(link.predicted(self.unanchored, prices))

    def _moved(self, average: Average) -> Floats:
        found = self._modelled(average, self._joined_prices)
        if departure := self.departures.get(average):
            found += departure.draws @ interpolation(self.model.log_price(self._joined_prices), departure.grid).T
        return found

    @cached_property
    def _joined_prices(self) -> Floats:
        """Those asked, and more where they lie far apart."""
        asked = self.prices[evenly_spaced(len(self.prices), MOST_PRICES)]
        counts = np.ceil(np.diff(self.model.log_price(asked)) / LONGEST_STEP).astype(int) + 1
        between = [self._between(*ends) for ends in zip(asked, asked[1:], counts, strict=False)]
        return np.unique(np.concatenate([asked, *between]))

    @cached_property
    def _log_mean(self) -> Any:
        """It never rises, but for the steps at which it clearly does."""
        moved = self._moved("quantity")
        steps = np.diff(moved, prepend=moved[:, :1])
        rises = (np.maximum(steps, 0) * ((steps > 0).mean(axis=0) > CLEAR_RISE)).cumsum(axis=1)
        return self._joined(rises - _never_falling(rises - moved))

    @cached_property
    def _stopped_scores(self) -> Any:
        return self._joined(_never_falling(self._moved("stopped")))

    @cached_property
    def _fine_stopped(self) -> tuple[Floats, Floats]:
        prices = self._between(self.prices[0], self.prices[-1], FINE_POINTS)
        return prices, self._stopped_scores(self.model.log_price(prices))

    def _joined(self, values: Floats) -> Any:
        """A curve in log price with no kink, which rises and falls only where the values do."""
        from scipy.interpolate import PchipInterpolator  # slow to import

        log_prices = self.model.log_price(self._joined_prices)
        if len(log_prices) == 1:  # it needs two points
            log_prices, values = log_prices + np.arange(2), values.repeat(2, axis=1)
        return PchipInterpolator(log_prices, values, axis=1)


def _never_falling(draws: Floats) -> Floats:
    """Each draw's isotonic regression, in which the prices at which draws vary least count most."""
    draws = np.nan_to_num(draws)
    weights, found = 1 / (draws.var(axis=0) + 1e-9), np.full(draws.shape, -np.inf)
    for start in range(draws.shape[1]):
        means = (draws * weights)[:, start:].cumsum(axis=1) / weights[start:].cumsum()
        found[:, start:] = np.maximum(found[:, start:], np.minimum.accumulate(means[:, ::-1], axis=1)[:, ::-1])
    return found
