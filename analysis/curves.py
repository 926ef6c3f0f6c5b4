"""Demand curves with their intervals, at any prices."""

from collections.abc import Sequence

import numpy as np

from analysis.parameters import evenly_spaced
from analysis.results import Curves
from analysis.summaries import band
from analysis.types import Floats
from analysis.views import Typical, View

MOST_DEFAULT_PRICES = 80
NO_SLOPE = "Under the hazard form people stop in steps, so stopping has no elasticity."
OFF_THE_LIST = "Under the hazard form, the share who have stopped exists only within the price list."


def consumption(person: Typical, prices: Floats) -> Floats:
    """Prices broadcast against (draws, 1)."""
    return person.intensity[:, None] * np.exp(person.delta[:, None] * np.expm1(-person.alpha[:, None] * prices))


def elasticity(person: Typical, prices: Floats) -> Floats:
    exponent = person.alpha[:, None] * prices
    return -person.delta[:, None] * exponent * np.exp(-exponent)


def default_prices(view: View) -> Floats:
    return view.market.prices[evenly_spaced(len(view.market.prices), MOST_DEFAULT_PRICES)]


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
    person, reasons = view.typical(), [view.no_mean]
    with np.errstate(over="ignore", invalid="ignore"):  # a normal alpha can be negative
        bought = consumption(person, prices)
        draws = {"consumption": bought, "expenditure": bought * prices, "elasticity": elasticity(person, prices)}
    draws["stopped"] = view.market.stopped(prices)
    if not view.no_mean:
        market = view.thinned_market().consumption(prices)
        draws |= {"mean_consumption": market.mean, "mean_expenditure": market.mean * prices}
        draws["market_elasticity_buying_less"] = market.elasticity_buying_less
        if market.elasticity_stopping is None:
            reasons.append(NO_SLOPE)
        else:
            draws["market_elasticity_stopping"] = market.elasticity_stopping
            draws["market_elasticity"] = market.elasticity_stopping + market.elasticity_buying_less
    if view.setting.price_list and not view.market.prices[0] <= prices.min() <= prices.max() <= view.market.prices[-1]:
        reasons.append(OFF_THE_LIST)
    bands = {name: band(values, view.interval) for name, values in draws.items()}
    return empty.model_copy(update=bands | {"reason": " ".join(filter(None, reasons)) or None})
