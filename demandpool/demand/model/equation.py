"""The demand equation: how much a person buys at a price, for as long as they still buy.

    log Q = log intensity + delta (exp(-(alpha price)^shape) - 1)

Nothing else in Python spells it out. In Stan it is `decline`, in `models_stan/functions/person.stan`.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import lambertw

from demandpool.types import Floats

HIGHEST_DECAY = np.exp(30)  # a negative alpha's rise is cut here, far past any answer, so that its square stays finite


class DemandCurve(NamedTuple):
    """Any number of curves. The fields broadcast against each other, and against prices."""

    alpha: Floats
    delta: Floats = np.array(1.0)
    intensity: Floats = np.array(1.0)
    shape: Floats = np.array(1.0)  # above 1, people hold their consumption at first and then cut it steeply

    def at(self, prices: Floats | float) -> "Demand":
        exponent = self.alpha**self.shape * prices**self.shape  # apart, the powers are of far fewer numbers
        with np.errstate(over="ignore"):  # a normal alpha can be negative
            return Demand(self, exponent, np.exp(-exponent))

    def at_each(self, prices: Floats) -> "Demand":
        """Every curve at every price, along a new last axis."""
        return DemandCurve(*(values[..., None] for values in self)).at(prices)

    def spending(self, prices: Floats) -> Floats:
        return prices * self.at(prices).consumption

    def pmax(self) -> Floats:
        """The price at which elasticity first reaches -1, and spending peaks. NaN if it never does."""
        steepness, place = np.unique(self.delta * self.shape, return_inverse=True)  # Lambert's function is slow
        exponent = np.where(steepness > np.e, -lambertw(-1 / steepness).real, np.nan)
        return np.where(self.alpha > 0, exponent[place] ** (1 / self.shape) / self.alpha, np.nan)

    def peak(self) -> tuple[Floats, Floats]:
        """Pmax and Omax."""
        pmax = self.pmax()
        return pmax, self.spending(pmax)

    def highest_spending(self, pmax: Floats, stop: Floats, lowest: Floats, highest: Floats) -> tuple[Floats, Floats]:
        """Its price and size in a range, for one who buys below `stop`: at the curve's `pmax`, or their last price."""
        last = np.minimum(stop, highest)
        peak = np.fmin(np.maximum(pmax, lowest), last)
        at_peak, at_last, buys = self.spending(peak), self.spending(last), stop > lowest
        return np.where(at_peak > at_last, peak, last) * buys, np.maximum(at_peak, at_last) * buys

    def price_for_cut(self, start: float, share: float) -> Floats:
        """The price at which consumption is this share below its level at `start`. NaN if it never is."""
        with np.errstate(all="ignore"):
            exponent = exponent_at(self.at(start).decline + np.log1p(-share) / self.delta)
            price = exponent ** (1 / self.shape) / self.alpha
        return np.where(self.alpha > 0, price, np.nan)

    def essential_value(self) -> Floats:
        """In Hursh and Silberberg's units. NaN where consumption does not fall."""
        falls = np.where((self.alpha > 0) & (self.delta > 0), 1, np.nan)
        alpha, k = self.alpha / self.intensity, falls * self.delta / np.log(10)
        return 1 / (100 * alpha * k**1.5)


class Demand(NamedTuple):
    """Curves at given prices. The costly exponential is taken once, for all that follows from it."""

    curve: DemandCurve
    exponent: Floats
    decay: Floats  # exp(-exponent)

    @property
    def decline(self) -> Floats:
        """What delta multiplies: 0 when the good is free, and towards -1 as it gets dear."""
        return np.minimum(self.decay, HIGHEST_DECAY) - 1

    @property
    def log_relative(self) -> Floats:
        """The log of consumption over intensity."""
        return self.curve.delta * (self.decay - 1)

    @property
    def consumption(self) -> Floats:
        return self.curve.intensity * np.exp(self.log_relative)

    @property
    def elasticity(self) -> Floats:
        return -self.curve.delta * self.curve.shape * self.exponent * self.decay


def exponent_at(decline: Floats) -> Floats:
    """The value of (alpha price)^shape at which a curve has declined so far."""
    return -np.log1p(decline)
