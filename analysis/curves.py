"""Demand curves with their intervals, at any prices."""

from collections.abc import Sequence

import numpy as np

from analysis.parameters import evenly_spaced
from analysis.results import Curves
from analysis.summaries import band
from analysis.types import Floats
from analysis.views import Typical, View

MOST_DEFAULT_PRICES = 80


def consumption(person: Typical, prices: Floats) -> Floats:
    """Prices broadcast against (draws, 1)."""
    return person.intensity[:, None] * np.exp(person.delta[:, None] * np.expm1(-person.alpha[:, None] * prices))


def elasticity(person: Typical, prices: Floats) -> Floats:
    exponent = person.alpha[:, None] * prices
    return -person.delta[:, None] * exponent * np.exp(-exponent)


def default_prices(view: View) -> Floats:
    return view.prices_asked[evenly_spaced(len(view.prices_asked), MOST_DEFAULT_PRICES)]


def curves(view: View, at: Sequence[float] | None = None) -> Curves:
    """By default at the prices that were asked."""
    prices = default_prices(view) if at is None else np.array(at, dtype=float)
    empty = Curves(
        level=view.level,
        study=view.study,
        setting=view.setting,
        prices=prices.tolist(),
        beyond_prices=[view.beyond_prices(price) for price in prices],
        reason=view.unavailable,
    )
    if view.unavailable:
        return empty
    person, market = view.typical(), view.thinned_market().consumption(prices)
    bought = consumption(person, prices)
    draws = {
        "consumption": bought,
        "expenditure": bought * prices,
        "elasticity": elasticity(person, prices),
        "stopped": view.market.stopped(prices),
        "mean_consumption": market.mean,
        "mean_expenditure": market.mean * prices,
        "market_elasticity": market.elasticity_stopping + market.elasticity_buying_less,
        "market_elasticity_stopping": market.elasticity_stopping,
        "market_elasticity_buying_less": market.elasticity_buying_less,
    }
    return empty.model_copy(update={name: band(values, view.interval) for name, values in draws.items()})
