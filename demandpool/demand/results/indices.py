"""Single numbers that describe a demand curve. In a draw where one does not exist it is NaN."""

from collections.abc import Sequence

import numpy as np

from demandpool.demand.results.posterior import Posterior
from demandpool.demand.results.schema import IndexEstimate
from demandpool.demand.results.views import View, views
from demandpool.summaries import LEAST_DEFINED_SHARE, summarise, summarise_defined
from demandpool.types import Floats

LABELS = {
    "intensity": "Consumption when free, of a typical buyer",
    "alpha": "How fast a typical person's consumption falls with price",
    "pmax": "Price at which a typical person's spending peaks, if they still buy",
    "omax": "A typical person's peak spending, if they still buy",
    "breakpoint": "Price by which half of people have stopped",
    "market_pmax": "Price at which mean spending peaks, counting those who stopped",
    "market_omax": "Peak mean spending per person, counting those who stopped",
    "essential_value": "Essential value of a typical person, in Hursh-Silberberg units",
    "market_intensity": "Mean consumption when free, counting those who take none",
    "median_pmax": "Median over people of the price at which their spending peaks, stopping included",
    "median_omax": "Median over people of their peak spending, stopping included",
}
_NO_PEAK = "A typical person's spending has no peak where delta times shape is below e (2.718)"
_NO_MARKET_PEAK = "Mean spending is highest at an end of the prices asked, so it has no peak within them"
OF_SUBGROUPS, MOST_SUBGROUPS = ("intensity", "alpha", "pmax", "omax"), 128
OF_STOPPING = ("breakpoint", "market_intensity", "market_pmax", "market_omax")  # all that needs no amounts
PRICE_OF = {
    "pmax": "pmax",
    "omax": "pmax",
    "breakpoint": "breakpoint",
    "market_pmax": "market_pmax",
    "market_omax": "market_pmax",
}


def index_draws(view: View, names: Sequence[str] = tuple(LABELS)) -> dict[str, Floats]:
    person, absent = view.typical(), np.array([np.nan])
    found = {"intensity": person.intensity, "alpha": person.alpha, "essential_value": person.essential_value()}
    found["pmax"], found["omax"] = person.peak()
    if "breakpoint" in names:
        found["breakpoint"] = view.stopping_market().breakpoint()
    if {"market_pmax", "market_omax"} & {*names} and not view.no_mean:
        found["market_pmax"], found["market_omax"] = view.thinned_market().peak()
    if "market_intensity" in names and not view.no_mean:
        found["market_intensity"] = view.thinned_market().consumption(np.zeros(1), elasticities=False).mean[:, 0]
    if view.no_amounts:
        found = {name: values for name, values in found.items() if name in OF_STOPPING}
    elif {"median_pmax", "median_omax"} & {*names}:
        found["median_pmax"], found["median_omax"] = view.median_peaks
    return {name: absent if view.unavailable else found.get(name, absent) for name in names}


def indices(view: View, names: Sequence[str] = tuple(LABELS)) -> list[IndexEstimate]:
    draws = index_draws(view, names)
    estimates = {name: _estimate(view, name, values) for name, values in draws.items()}
    for name, estimate in estimates.items():
        estimate.beyond_prices = beyond_prices(view, name, draws)
    if estimates["pmax"].reason is None:
        stopped = view.stopping_market().stopped_by(draws["pmax"])
        if np.isfinite(stopped).mean() >= LEAST_DEFINED_SHARE * estimates["pmax"].defined_share:
            estimates["pmax"].stopped_at_pmax = summarise(stopped[np.isfinite(stopped)], view.interval)
    return list(estimates.values())


def beyond_prices(view: View, name: str, draws: dict[str, Floats]) -> bool:
    """Whether an index rests on prices that were not asked."""
    if name in ("median_pmax", "median_omax"):  # most people's spending is still rising at the top price
        return bool(np.median(view.median_peaks[0]) >= 0.99 * view.market.prices[-1])
    if name not in PRICE_OF:
        return name in ("intensity", "market_intensity") and view.beyond_prices(0)
    median = summarise_defined(draws[PRICE_OF[name]], view.interval).median
    return median is not None and view.beyond_prices(median)


def subgroup_indices(posterior: Posterior, subgroups: list[dict[str, float | str]]) -> list[IndexEstimate]:
    """The population's typical person in each subgroup, if there are few enough."""
    if not 1 < len(subgroups) <= MOST_SUBGROUPS:
        return []
    chosen = (views(posterior, "population", None, given.items())[0] for given in subgroups)
    return [index for view in chosen for index in indices(view, OF_SUBGROUPS)]


def why_undefined(view: View, name: str, draws: Floats) -> str:
    if view.no_amounts and name not in OF_STOPPING:
        return view.no_amounts
    in_this_form = view.unavailable or (view.no_mean if name.startswith("market") else None)
    return in_this_form or f"{_cause(view, name)}. That is so in {1 - np.isfinite(draws).mean():.0%} of draws."


def _cause(view: View, name: str) -> str:
    if name in ("pmax", "omax", "essential_value"):
        no_fall = (view.typical().alpha <= 0).mean() > 1 - LEAST_DEFINED_SHARE or name == "essential_value"
        return "A typical person's consumption does not fall with price" if no_fall else _NO_PEAK
    if name == "market_intensity":
        return "The price list has no price of 0"
    if name == "breakpoint" and view.market.model.stopping.depends_on_price_list:
        return "Fewer than half have stopped by the end of the price list"
    return _NO_MARKET_PEAK if name.startswith("market") else "The data set no bound on it"


def _estimate(view: View, name: str, draws: Floats) -> IndexEstimate:
    summary = summarise_defined(draws, view.interval)
    return IndexEstimate(
        name=name,
        label=LABELS[name],
        level=view.level,
        study=view.study,
        defined_share=np.isfinite(draws).mean(),
        reason=None if summary.median is not None else why_undefined(view, name, draws),
        setting=view.setting,
        **summary.model_dump(),
    )
