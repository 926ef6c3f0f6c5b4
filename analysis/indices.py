"""Single numbers that describe a demand curve. In a draw where one does not exist it is NaN."""

import math
from collections.abc import Sequence
from itertools import product

import numpy as np
from scipy.special import lambertw

from analysis.curves import consumption
from analysis.posterior import Posterior
from analysis.results import IndexEstimate, Summary
from analysis.summaries import summarise
from analysis.types import Floats
from analysis.views import Typical, View, views

LEAST_DEFINED_SHARE = 0.95
LABELS = {
    "intensity": "Consumption when free, of a typical person",
    "alpha": "How fast a typical person's consumption falls with price",
    "pmax": "Price at which a typical person's spending peaks, if they still buy",
    "omax": "A typical person's peak spending, if they still buy",
    "breakpoint": "Price by which half of people have stopped",
    "market_pmax": "Price at which mean spending peaks, counting those who stopped",
    "market_omax": "Peak mean spending per person, counting those who stopped",
    "essential_value": "Essential value of a typical person, in Hursh-Silberberg units",
}
_NO_PEAK = "A typical person's spending has no peak where delta is below e (2.718)"
_NO_MARKET_PEAK = "Mean spending is highest at an end of the prices asked, so it has no peak within them"
OF_SUBGROUPS, MOST_SUBGROUPS = ("intensity", "alpha", "pmax", "omax"), 128
PRICE_OF = {
    "pmax": "pmax",
    "omax": "pmax",
    "breakpoint": "breakpoint",
    "market_pmax": "market_pmax",
    "market_omax": "market_pmax",
}


def peak(person: Typical) -> tuple[Floats, Floats]:
    """Pmax and Omax: where elasticity first reaches -1."""
    pmax = np.where(
        (person.delta > np.e) & (person.alpha > 0), -lambertw(-1 / person.delta).real / person.alpha, np.nan
    )
    return pmax, pmax * consumption(person, pmax[:, None])[:, 0]


def essential_value(person: Typical) -> Floats:
    falls = np.where((person.alpha > 0) & (person.delta > 0), 1, np.nan)
    alpha, k = person.alpha / person.intensity, falls * person.delta / np.log(10)
    return 1 / (100 * alpha * k**1.5)


def index_draws(view: View, names: Sequence[str] = tuple(LABELS)) -> dict[str, Floats]:
    person, absent = view.typical(), np.array([np.nan])
    found = {"intensity": person.intensity, "alpha": person.alpha, "essential_value": essential_value(person)}
    found["pmax"], found["omax"] = peak(person)
    if "breakpoint" in names:
        found["breakpoint"] = view.market.breakpoint()
    if "market_pmax" in names and not view.no_mean:
        found["market_pmax"], found["market_omax"] = view.thinned_market().peak()
    return {name: absent if view.unavailable else found.get(name, absent) for name in names}


def indices(view: View, names: Sequence[str] = tuple(LABELS)) -> list[IndexEstimate]:
    draws = index_draws(view, names)
    estimates = {name: _estimate(view, name, values) for name, values in draws.items()}
    estimates["intensity"].beyond_prices = view.beyond_prices(0)
    for name in PRICE_OF.keys() & names:
        median = estimates[PRICE_OF[name]].median
        estimates[name].beyond_prices = median is not None and view.beyond_prices(median)
    if estimates["pmax"].reason is None:
        stopped = view.market.stopped_by(draws["pmax"])[~np.isnan(draws["pmax"])]
        if np.isfinite(stopped).mean() >= LEAST_DEFINED_SHARE:
            estimates["pmax"].stopped_at_pmax = summarise(stopped[np.isfinite(stopped)], view.interval)
    return list(estimates.values())


def subgroup_indices(posterior: Posterior) -> list[IndexEstimate]:
    """The population's typical person at every combination of the categorical covariates, if there are few enough."""
    levels = posterior.model.levels()
    if not 1 < math.prod(map(len, levels.values())) <= MOST_SUBGROUPS:
        return []
    settings = (zip(levels, values, strict=True) for values in product(*levels.values()))
    return [
        index for given in settings for index in indices(views(posterior, "population", None, given)[0], OF_SUBGROUPS)
    ]


def _why_undefined(view: View, name: str) -> str:
    if name in ("pmax", "omax", "essential_value"):
        no_fall = (view.typical().alpha <= 0).mean() > 1 - LEAST_DEFINED_SHARE or name == "essential_value"
        return "A typical person's consumption does not fall with price" if no_fall else _NO_PEAK
    if name == "breakpoint" and view.market.model.hazard:
        return "Fewer than half have stopped by the end of the price list"
    return _NO_MARKET_PEAK if name.startswith("market") else "The data set no bound on it"


def _estimate(view: View, name: str, draws: Floats) -> IndexEstimate:
    defined = np.isfinite(draws)
    summary, reason = Summary(), view.unavailable or (view.no_mean if name.startswith("market") else None)
    if defined.mean() >= LEAST_DEFINED_SHARE:
        summary = summarise(draws[defined], view.interval)
    elif reason is None:
        reason = f"{_why_undefined(view, name)}. That is so in {1 - defined.mean():.0%} of draws."
    return IndexEstimate(
        name=name,
        label=LABELS[name],
        level=view.level,
        study=view.study,
        defined_share=defined.mean(),
        reason=reason,
        setting=view.setting,
        **summary.model_dump(),
    )
