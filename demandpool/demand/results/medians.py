"""The medians over people of their own Pmax and Omax, stopping included."""

from dataclasses import replace

import numpy as np
from scipy.special import ndtri

from demandpool.demand.model.equation import DemandCurve
from demandpool.demand.model.structure import ALPHA, LOG_Q0
from demandpool.demand.results.market import Market
from demandpool.demand.results.market.anchored import Departure
from demandpool.types import Floats

FEW_PEOPLE, SOME_PEOPLE, MANY_PEOPLE = 160, 1000, 20_000
MIDDLE_SHARE = 0.25
# Powers of the root of x^6 = x + 1, whose multiples fill a five-dimensional cube evenly.
STEPS = 1.1347241384015194 ** -np.arange(1.0, 6.0)


def even_shares(count: int) -> Floats:
    return (0.5 + np.arange(1, count + 1)[:, None] * STEPS) % 1


def median_peaks(market: Market, departure: Departure | None = None) -> Floats:
    """As (2, draws)."""
    found = _modelled_medians(market)
    if departure:
        found *= np.exp(departure.draws.T)
    pmax, omax = found
    return np.array([np.where(pmax == 0, 0, np.clip(pmax, market.prices[0], market.prices[-1])), omax])


def _modelled_medians(market: Market) -> Floats:
    """Many people give them at the middle of the draws.

    The middle quarter of a few, who are the same in every draw, tell how they move from there.
    """
    middle = replace(market, draws=market.draws.mean().repeated(1), values=market.values.mean(axis=0, keepdims=True))
    of_many, below = _peaks(middle, MANY_PEOPLE), (1 - MIDDLE_SHARE) / 2
    if (of_many == 0).mean() > below:  # with non-buyers in that quarter, its mean no longer moves as the median does
        return np.median(_peaks(market, SOME_PEOPLE), axis=-1)
    trimmed = round(FEW_PEOPLE * below)
    in_each, at_middle = (
        np.sort(_peaks(each, FEW_PEOPLE))[..., trimmed:-trimmed].mean(axis=-1) for each in (market, middle)
    )
    return np.median(of_many, axis=-1) * in_each / np.maximum(at_middle, 1e-300)


def _peaks(market: Market, count: int) -> Floats:
    """Pmax and Omax within the prices asked, as (2, draws, people)."""
    model, shares = market.model, even_shares(count)
    group = np.minimum(market.groups.share.cumsum().searchsorted(shares[:, 3]), len(market.groups.share) - 1)
    a, b, c = market.effects(group, ndtri(shares[:, :3]))
    with np.errstate(over="ignore", invalid="ignore"):  # a normal alpha can be negative
        curve = DemandCurve(
            model.alpha(market.values[:, [ALPHA]] + c),
            model.delta(market.values)[:, None],
            np.exp(market.values[:, [LOG_Q0]] + b),
            market.draws.shape[:, None],
        )
        stop = market.breakpoints(a, shares[:, 4])
        return np.array(curve.highest_spending(curve.pmax(), stop, market.prices[0], market.prices[-1]))
