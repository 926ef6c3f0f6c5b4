"""Averages over people who each buy one or none."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from demandpool.demand.results.market.base import Consumption, Market
from demandpool.types import Floats

FINE_POINTS, STEP = 600, 1e-4  # the step is in log price


@dataclass(frozen=True)
class YesNoMarket(Market):
    """Mean consumption is the share who have not stopped."""

    stopping: Market

    @classmethod
    def of(cls, market: Market) -> "YesNoMarket":
        return cls(market.model, market.draws, market.values, market.groups, market.prices, market)

    def stopped(self, prices: Floats) -> Floats:
        return self.stopping.stopped(prices)

    def stopped_by(self, price: Floats) -> Floats:
        return self.stopping.stopped_by(price)

    def breakpoint(self, offset: Floats | float = 0) -> Floats:
        return self.stopping.breakpoint(offset)

    def breakpoints(self, stopping: Floats, shares: Floats) -> Floats:
        return self.stopping.breakpoints(stopping, shares)

    def consumption(self, prices: Floats, elasticities: bool = True) -> Consumption:
        buying = 1 - self.stopped(prices)
        with np.errstate(invalid="ignore", divide="ignore"):  # where nobody is left, there is no elasticity
            slope = np.log((1 - self.stopped(prices * np.exp(STEP))) / buying) / STEP if elasticities else None
        return Consumption(buying, slope, np.zeros_like(buying))

    def _fine_curve(self, lowest: float, highest: float) -> Iterator[tuple[Floats, Floats]]:
        start, end = self.model.log_price([lowest, highest])
        inner = np.exp(np.linspace(start, end, FINE_POINTS))[1:-1] - self.model.price_shift
        prices = np.r_[lowest, inner, highest]
        yield prices, np.log(1 - self.stopped(prices) + 1e-300)
