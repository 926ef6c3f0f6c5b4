"""The difference and the ratio of an index or a curve between two studies or settings of the covariates."""

from collections.abc import Sequence
from itertools import combinations_with_replacement

import numpy as np
from pydantic import BaseModel, Field

from demandpool.data.covariates import Variable
from demandpool.demand.results import curves, indices
from demandpool.demand.results.posterior import Posterior
from demandpool.demand.results.schema import FEW_BUYERS, Place
from demandpool.demand.results.views import View
from demandpool.errors import InputError, listing
from demandpool.labels import as_label
from demandpool.summaries import Summary, summarise_defined
from demandpool.types import Floats

NAMES = [*indices.LABELS, *curves.NAMES]
NOBODY = 1e-7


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
    few_buyers: bool = Field(description=f"For a curve: on one side or both, {FEW_BUYERS} at this price.")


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
    few = [curves.few_buyers(view, np.array(prices)) for view in pair if prices and not view.unavailable]
    for at, price in enumerate(prices or [None]):
        one, other = (draws[:, at] for draws, _, _ in sides)
        with np.errstate(all="ignore"):
            difference = exceedance(one - other, difference_above, interval)
            ratio = exceedance(one / other, ratio_above, interval)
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
                few_buyers=any(side[at] for side in few),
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


def exceedance(draws: Floats, exceeds: float, interval: float) -> Exceedance:
    summary = summarise_defined(draws, interval)
    probability = None if summary.median is None else (draws[np.isfinite(draws)] > exceeds).mean()
    return Exceedance(**summary.model_dump(), exceeds=exceeds, probability=probability)


def why_unsupported(posterior: Posterior, view: View) -> str | None:
    """Why no data speak to a view's covariate values, if none do."""
    model = posterior.model
    if view.setting.beyond_sample:
        return f"Nobody in the fit has such a value of {listing(view.setting.beyond_sample)}."
    names = [study.name for study in model.studies]
    groups = posterior.groups[-1 if view.study is None else names.index(view.study)]
    place = "the fit" if view.study is None else f"study {view.study!r}"
    # The second moments of the features and a constant give the share of people with any one level, or any two.
    rows = np.c_[groups.mean, np.ones(len(groups.share))]
    moments = rows.T * groups.share @ rows + np.pad(np.tensordot(groups.share, groups.covariance, 1), (0, 1))
    levels: dict[str, Floats] = {}
    features = model.features()
    for name, value in view.setting.given.items():
        words, variable = f"{name!r} {as_label(value)}", model.variable(name)
        own = [list(features).index((factor,)) for factor in variable.plain_factors]
        centre, mean = features[variable.plain_factors[0],].centre, moments[own[0], -1]
        if value in variable.listed_levels:
            levels[words] = _indicator(variable, value, own, centre, len(moments))
        elif (
            (moments[own[0], own[0]] - mean**2) / variable.scale**2
            < NOBODY
            < abs(float(value) - centre - mean) / variable.scale
        ):
            return f"Nobody in {place} has {words}."
    for first, second in combinations_with_replacement(levels, 2):
        if levels[first] @ moments @ levels[second] < NOBODY:
            return f"Nobody in {place} has {' and '.join(dict.fromkeys([first, second]))}."
    return None


def _indicator(variable: Variable, level: float | str, own: list[int], centre: float, size: int) -> Floats:
    """Weights on the features and a constant that give 1 for people with this level, and 0 for the rest."""
    weights = np.zeros(size)
    if not isinstance(level, str):
        other = variable.low if level == variable.high else variable.high
        weights[[own[0], -1]] = np.array([1, centre - other]) / (level - other)
    elif level == variable.levels[0]:
        weights[own], weights[-1] = -1, 1
    else:
        weights[own[variable.levels.index(level) - 1]] = 1
    return weights
