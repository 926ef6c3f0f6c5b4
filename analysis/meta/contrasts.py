"""The difference and the ratio of an index or a curve between two studies or settings of the covariates."""

from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel, Field

from analysis import curves, indices
from analysis.errors import InputError, listing
from analysis.labels import as_label
from analysis.posterior import Posterior
from analysis.results import Place, Summary
from analysis.summaries import summarise_defined
from analysis.types import Floats
from analysis.views import View

NAMES = [*indices.LABELS, *curves.NAMES]
NOBODY = 1e-9


class Exceedance(Summary):
    exceeds: float
    probability: float | None = Field(description="That it is above `exceeds`.")


class ContrastRow(BaseModel):
    price: float | None = Field(description="For a curve.")
    first: Summary
    versus: Summary
    difference: Exceedance = Field(description="`first` less `versus`.")
    ratio: Exceedance
    defined_share: float
    reason: str | None = Field(description="Why the difference or the ratio is null.")
    beyond_prices: bool = Field(description="It rests on prices that one of the two was not asked.")


class Contrast(BaseModel):
    name: str
    first: Place
    versus: Place
    rows: list[ContrastRow]


def contrast(
    name: str, pair: tuple[View, View], prices: Sequence[float], difference_above: float, ratio_above: float
) -> Contrast:
    if name not in NAMES:
        raise InputError(f"There is no index or curve {name!r}. There are {', '.join(map(repr, NAMES))}.", field="name")
    if (name in curves.NAMES) != bool(prices):
        raise InputError("A curve needs prices, and an index takes none.", field="prices")
    first, versus = (view.place for view in pair)
    if first == versus:
        raise InputError("The two sides are the same. Give versus_study, versus_level or versus_covariate.")
    sides, interval, rows = [_draws(view, name, prices) for view in pair], pair[0].interval, []
    for at, price in enumerate(prices or [None]):
        one, other = (draws[:, at] for draws, _, _ in sides)
        with np.errstate(all="ignore"):
            difference = _compared(one - other, difference_above, interval)
            ratio = _compared(one / other, ratio_above, interval)
            defined, worst = np.isfinite(one - other).mean(), min(sides, key=lambda side: np.isfinite(side[0]).mean())
        no_ratio = "The second side can be 0, so there is no ratio." if ratio.median is None else None
        rows.append(
            ContrastRow(
                price=price,
                first=summarise_defined(one, interval),
                versus=summarise_defined(other, interval),
                difference=difference,
                ratio=ratio,
                defined_share=defined,
                reason=worst[1] if difference.median is None else no_ratio,
                beyond_prices=any(beyond[at] for _, _, beyond in sides),
            )
        )
    return Contrast(name=name, first=first, versus=versus, rows=rows)


def _draws(view: View, name: str, prices: Sequence[float]) -> tuple[Floats, str | None, list[bool]]:
    """As (draws, prices), with why they may be missing, and which rest on prices not asked."""
    if not prices:
        found = indices.index_draws(view, [name, indices.PRICE_OF.get(name, name)])
        beyond = indices.beyond_prices(view, name, found)
        return found[name][:, None], indices.why_undefined(view, name, found[name]), [beyond]
    found = {} if view.unavailable else curves.curve_draws(view, np.array(prices), [name])
    why = view.unavailable or curves.why_missing(view, found, [name]) or "Nobody is left to buy at this price."
    return found.get(name, np.full((1, len(prices)), np.nan)), why, [view.beyond_prices(price) for price in prices]


def _compared(draws: Floats, exceeds: float, interval: float) -> Exceedance:
    summary = summarise_defined(draws, interval)
    probability = None if summary.median is None else (draws[np.isfinite(draws)] > exceeds).mean()
    return Exceedance(**summary.model_dump(), exceeds=exceeds, probability=probability)


def why_unsupported(posterior: Posterior, view: View) -> str | None:
    """Why no data speak to a view's covariate values, if none do."""
    model = posterior.model
    if view.setting.beyond_sample:
        return f"Nobody in the fit has such a value of {listing(view.setting.beyond_sample)}."
    if view.study is None:
        return None
    groups = posterior.groups[[study.name for study in model.studies].index(view.study)]
    mean = groups.share @ groups.mean
    variance = groups.share @ (groups.covariance.diagonal(axis1=1, axis2=2) + (groups.mean - mean) ** 2)
    for name, value in view.setting.given.items():
        own = [index for index, term in enumerate(model.terms) if term.covariate == name]
        first = model.terms[own[0]]
        if isinstance(value, str):
            shares = {model.terms[index].level: mean[index] for index in own} | {first.reference: 1 - mean[own].sum()}
            absent = shares[value] < NOBODY
        else:
            distance = abs(value - first.centre - mean[own[0]]) / first.scale
            absent = variance[own[0]] / first.scale**2 < NOBODY < distance
        if absent:
            return f"Nobody in study {view.study!r} has {name!r} {as_label(value)}."
    return None
