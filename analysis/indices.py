"""Single numbers that describe a demand curve. In a draw where one does not exist it is NaN."""

from itertools import pairwise

import numpy as np
from numpy.polynomial import chebyshev
from scipy.special import lambertw

from analysis.curves import consumption
from analysis.market import Market
from analysis.results import IndexEstimate, Summary
from analysis.summaries import summarise
from analysis.types import Floats
from analysis.views import Typical, View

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
WHY_UNDEFINED = {"pmax": _NO_PEAK, "omax": _NO_PEAK, "market_pmax": _NO_MARKET_PEAK, "market_omax": _NO_MARKET_PEAK}
PRICE_OF = {"pmax": "pmax", "omax": "pmax", "breakpoint": "breakpoint"}
FINE_POINTS = 400


def peak(person: Typical) -> tuple[Floats, Floats]:
    """Pmax and Omax: where elasticity first reaches -1."""
    pmax = np.where(person.delta > np.e, -lambertw(-1 / person.delta).real / person.alpha, np.nan)
    return pmax, pmax * consumption(person, pmax[:, None])[:, 0]


def essential_value(person: Typical) -> Floats:
    alpha, k = person.alpha / person.intensity, person.delta / np.log(10)
    return 1 / (100 * alpha * k**1.5)


def breakpoint_price(market: Market) -> Floats:
    """0 where half never buy at all."""
    model, target = market.model, market.median_threshold()
    starts = np.r_[0, model.knots]
    thresholds = model.threshold(market.values, starts)
    segment = np.maximum((thresholds <= target[:, None]).sum(axis=1) - 1, 0)
    own = np.arange(len(target)), segment
    log_price = model.log_price(starts)[segment] + (target - thresholds[own]) / model.slopes(market.values)[own]
    with np.errstate(over="ignore"):
        return np.maximum(np.exp(log_price) - model.price_shift, 0)


def market_peak(market: Market, lowest: float, highest: float) -> tuple[Floats, Floats]:
    """Where mean spending is highest between two prices, unless that is at either end.

    Between knots, log mean consumption is smooth in log price, so a few points give all of it.
    """
    model, count = market.model, len(market.values)
    ends = model.log_price([lowest, *(knot for knot in model.knots if lowest < knot < highest), highest])
    best, at = np.full(count, -np.inf), np.full(count, np.nan)
    fine = np.linspace(-1, 1, FINE_POINTS)
    for start, end in pairwise(ends):
        coarse = chebyshev.chebpts2(4 + int(1.6 * (end - start)))
        coarse_prices, prices = (
            np.maximum(np.exp(start + (end - start) * (points + 1) / 2) - model.price_shift, 0)
            for points in (coarse, fine)
        )
        log_mean = np.log(market.consumption(coarse_prices, elasticities=False).mean + 1e-300)
        spread = chebyshev.chebvander(fine, len(coarse) - 1) @ np.linalg.inv(
            chebyshev.chebvander(coarse, len(coarse) - 1)
        )
        spending = log_mean @ spread.T + np.log(prices + 1e-300)
        top = spending.max(axis=1)
        best, at = np.maximum(best, top), np.where(top > best, prices[spending.argmax(axis=1)], at)
    inside = ~(np.isclose(at, lowest, atol=0) | np.isclose(at, highest, atol=0) | np.isnan(at))
    return np.where(inside, at, np.nan), np.where(inside, np.exp(best), np.nan)


def index_draws(view: View) -> dict[str, Floats]:
    person = view.typical()
    pmax, omax = peak(person)
    market_pmax, market_omax = market_peak(view.thinned_market(), view.prices_asked[0], view.prices_asked[-1])
    return {
        "intensity": person.intensity,
        "alpha": person.alpha,
        "pmax": pmax,
        "omax": omax,
        "breakpoint": breakpoint_price(view.market),
        "market_pmax": market_pmax,
        "market_omax": market_omax,
        "essential_value": essential_value(person),
    }


def indices(view: View) -> list[IndexEstimate]:
    draws = dict.fromkeys(LABELS, np.array([np.nan])) if view.unavailable else index_draws(view)
    estimates = {name: _estimate(view, name, values) for name, values in draws.items()}
    estimates["intensity"].beyond_prices = view.beyond_prices(0)
    for name, price in PRICE_OF.items():
        median = estimates[price].median
        estimates[name].beyond_prices = median is not None and view.beyond_prices(median)
    if estimates["pmax"].reason is None:
        market, pmax = view.market, draws["pmax"]
        stopped = market.stopped_at_threshold(market.model.own_threshold(market.values, pmax))
        estimates["pmax"].stopped_at_pmax = summarise(stopped[~np.isnan(pmax)], view.interval)
    return list(estimates.values())


def _estimate(view: View, name: str, draws: Floats) -> IndexEstimate:
    defined = np.isfinite(draws)
    summary, reason = Summary(), view.unavailable
    if defined.mean() >= LEAST_DEFINED_SHARE:
        summary = summarise(draws[defined], view.interval)
    elif reason is None:
        cause = WHY_UNDEFINED.get(name, "The data set no bound on it")
        reason = f"{cause}. That is so in {1 - defined.mean():.0%} of draws."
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
