"""Demand curves with their intervals, at any prices."""

from collections.abc import Collection, Sequence

import numpy as np

from demandpool.demand.model.parameters import evenly_spaced
from demandpool.demand.results.schema import NEARLY_ALL, Curves
from demandpool.demand.results.views import View
from demandpool.summaries import Band, band
from demandpool.types import Bools, Floats

MOST_DEFAULT_PRICES = 80
NAMES = [name for name, field in Curves.model_fields.items() if field.annotation == Band | None]
NO_SLOPE = "Under the hazard form people stop in steps, so stopping has no elasticity."
OFF_THE_LIST = "Under the hazard form, the share who have stopped exists only within the price list."


def default_prices(view: View) -> Floats:
    return view.market.prices[evenly_spaced(len(view.market.prices), MOST_DEFAULT_PRICES)]


def curves(view: View, at: Sequence[float] | None = None, names: Collection[str] = NAMES) -> Curves:
    """By default at the prices that were asked."""
    prices = default_prices(view) if at is None else np.array(at, dtype=float)
    empty = Curves(
        **dict(view.place),
        prices=prices.tolist(),
        beyond_prices=[view.beyond_prices(price) for price in prices],
        few_buyers=[False] * len(prices),
        reason=view.unavailable,
    )
    if view.unavailable:
        return empty
    draws = {name: values for name, values in curve_draws(view, prices, names).items() if name in names}
    bands = {name: band(values, view.interval) for name, values in draws.items()}
    marks = {"few_buyers": few_buyers(view, prices).tolist(), "reason": why_missing(view, draws, names)}
    return empty.model_copy(update=bands | marks)


def few_buyers(view: View, prices: Floats) -> Bools:
    """Where nearly nobody still buys, so that a typical buyer's curve describes hardly anyone."""
    market = view.thinned_market()
    if market.model.stopping.depends_on_price_list:  # past its end, at least as many have stopped
        prices = np.minimum(prices, market.prices[-1])
    return np.median(market.stopped(prices), axis=0) > NEARLY_ALL


def curve_draws(view: View, prices: Floats, names: Collection[str] = NAMES) -> dict[str, Floats]:
    """At least those named, as (draws, prices), where the form of the model has them."""
    typical = view.typical().at_each(prices)
    with np.errstate(over="ignore", invalid="ignore"):  # a normal alpha can be negative
        bought = typical.consumption
        draws = {"consumption": bought, "expenditure": bought * prices, "elasticity": typical.elasticity}
    if view.no_amounts:
        draws = {}
    if "stopped" in names:
        draws["stopped"] = view.stopping_market().stopped(prices)
    if not view.no_mean and any(name.startswith(("mean", "market")) for name in names):
        market = view.thinned_market().consumption(prices, any(name.startswith("market") for name in names))
        draws |= {"mean_consumption": market.mean, "mean_expenditure": market.mean * prices}
        draws["market_elasticity_buying_less"] = market.elasticity_buying_less
        if market.elasticity_stopping is not None:
            draws["market_elasticity_stopping"] = market.elasticity_stopping
            draws["market_elasticity"] = market.elasticity_stopping + market.elasticity_buying_less
    return draws


def why_missing(view: View, draws: dict[str, Floats], names: Collection[str] = NAMES) -> str | None:
    reasons = []
    if any(name not in draws for name in names):
        reasons.append(view.no_mean or view.no_amounts or NO_SLOPE)
    of_the_list = draws.keys() & {"stopped", "mean_consumption", "mean_expenditure", "market_elasticity_buying_less"}
    if view.market.model.stopping.depends_on_price_list and any(np.isnan(draws[name]).any() for name in of_the_list):
        reasons.append(OFF_THE_LIST)
    return " ".join(reasons) or None
