"""What a change of price would do, and the price that would cut consumption by a given share."""

import numpy as np
from pydantic import BaseModel, Field

from demandpool.demand.results.curves import curve_draws, few_buyers, why_missing
from demandpool.demand.results.schema import FEW_BUYERS, Place
from demandpool.demand.results.views import View
from demandpool.summaries import Summary, summarise, summarise_defined
from demandpool.types import Floats

CHANGES = ["stopped", "mean_consumption", "mean_expenditure", "consumption", "expenditure"]


class Change(BaseModel):
    before: Summary
    after: Summary
    difference: Summary
    relative: Summary = Field(description="The difference over the value before; null where that can be 0.")


class PriceForCut(Summary):
    defined_share: float
    reason: str | None
    beyond_prices: bool = False
    few_buyers: bool = Field(False, description=f"At this price {FEW_BUYERS}.")


class Scenario(Place):
    from_price: float
    to_price: float | None
    cut: float | None
    beyond_prices: bool = Field(False, description="One of the two prices lies outside those asked.")
    few_buyers: bool = Field(False, description=f"At one of the two prices {FEW_BUYERS}.")
    stopped: Change | None = None
    mean_consumption: Change | None = Field(None, description="Per person, counting those who have stopped as 0.")
    mean_expenditure: Change | None = None
    consumption: Change | None = Field(None, description="Of a typical person who still buys; so too the next.")
    expenditure: Change | None = None
    price_for_cut: PriceForCut | None = Field(None, description="In mean consumption, within the prices asked.")
    typical_price_for_cut: PriceForCut | None = Field(None, description="In that of a typical person who still buys.")
    reason: str | None = Field(None, description="Why some or all are null.")


def scenario(view: View, start: float, end: float | None, cut: float | None, unsupported: str | None) -> Scenario:
    found = Scenario(
        **dict(view.place), from_price=start, to_price=end, cut=cut, reason=view.unavailable or unsupported
    )
    if found.reason:
        return found
    found.beyond_prices, found.reason = view.beyond_prices(start), view.no_mean or view.no_amounts
    found.few_buyers = bool(few_buyers(view, np.array([max(start, end or 0)]))[0])
    if end is not None:
        draws = curve_draws(view, np.array([start, end]), CHANGES)
        changes = {name: _change(draws[name], view.interval) for name in CHANGES if name in draws}
        more = {
            "beyond_prices": found.beyond_prices or view.beyond_prices(end),
            "reason": why_missing(view, draws, CHANGES),
        }
        found = found.model_copy(update=changes | more)
    if cut is not None:
        if not view.no_amounts:
            price = view.typical().price_for_cut(start, cut)
            found.typical_price_for_cut = _price(view, price, "A typical buyer's consumption never falls that far")
        if not view.no_mean:
            price = view.thinned_market().price_for_cut(start, cut)
            found.price_for_cut = _price(view, price, "Mean consumption does not fall that far within the prices asked")
    return found


def _change(draws: Floats, interval: float) -> Change:
    before, after = draws.T
    with np.errstate(all="ignore"):
        parts = {"before": before, "after": after, "difference": after - before, "relative": after / before - 1}
    return Change(**{name: summarise_defined(values, interval) for name, values in parts.items()})


def _price(view: View, draws: Floats, cause: str) -> PriceForCut:
    summary, share = summarise_defined(draws, view.interval), np.isfinite(draws).mean()
    if summary.median is not None and share < 1:  # the draws that never get there are the highest
        summary = summarise(np.where(np.isfinite(draws), draws, np.inf), view.interval)
    return PriceForCut(
        **summary.model_dump(),
        defined_share=share,
        reason=f"{cause}. That is so in {1 - share:.0%} of draws." if summary.median is None else None,
        beyond_prices=summary.median is not None and view.beyond_prices(summary.median),
        few_buyers=summary.median is not None and few_buyers(view, np.array([summary.median]))[0],
    )
