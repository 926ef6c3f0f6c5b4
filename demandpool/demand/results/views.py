"""Look at a posterior at one level, for one setting of the covariates."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from demandpool.data.terms import Product
from demandpool.demand.model.equation import DemandCurve
from demandpool.demand.model.parameters import evenly_spaced
from demandpool.demand.model.structure import ALPHA, LOG_Q0, DemandModel, Effect
from demandpool.demand.results.market import Market, market_of
from demandpool.demand.results.market.anchored import AnchoredMarket
from demandpool.demand.results.market.yes_no import YesNoMarket
from demandpool.demand.results.medians import median_peaks
from demandpool.demand.results.posterior import Posterior, anchored_draws
from demandpool.demand.results.schema import Level, Place, Setting
from demandpool.errors import InputError, listing
from demandpool.labels import find
from demandpool.types import Floats

MOST_MARKET_DRAWS = 2000
NO_NEW_STUDY = "With one study there is no variation between studies to predict a new one from."
NO_AMOUNTS = "A fit of stopping alone says nothing of how much anyone buys."
NO_MEAN = (
    "A normal alpha is negative for some people, whose demand rises without bound, so there is no mean consumption."
)


@dataclass(frozen=True)
class View:
    level: Level
    study: str | None
    setting: Setting
    prices_asked: Floats
    interval: float
    market: Market  # the model's own
    anchored: AnchoredMarket | None

    @property
    def place(self) -> Place:
        return Place(level=self.level, study=self.study, setting=self.setting)

    @property
    def unavailable(self) -> str | None:
        return NO_NEW_STUDY if self.level == "new_study" and not self.market.model.varying else None

    @property
    def no_mean(self) -> str | None:
        return NO_MEAN if self.market.model.alpha_link == "identity" else None

    @property
    def no_amounts(self) -> str | None:
        return NO_AMOUNTS if self.market.model.stopping_only else None

    def typical(self) -> DemandCurve:
        """The curve of a person whose own effects are 0, in each draw."""
        market = self.market
        shift = market.groups.share @ market.groups.mean @ market.draws.effects
        return DemandCurve(
            alpha=market.model.alpha(market.values[:, ALPHA] + shift[:, Effect.ALPHA]),
            delta=market.model.delta(market.values),
            intensity=np.exp(market.values[:, LOG_Q0] + shift[:, Effect.INTENSITY]),
            shape=market.draws.shape,
        )

    def stopping_market(self) -> Market:
        return self.anchored or self.market

    def thinned_market(self) -> Market:
        """For mean consumption, which costs an integral per draw and price."""
        if self.no_amounts:
            return YesNoMarket.of(self.stopping_market())
        return self.anchored or self.market.thinned(evenly_spaced(len(self.market.values), MOST_MARKET_DRAWS))

    @cached_property
    def median_peaks(self) -> Floats:
        departure = self.anchored.departures.get("medians") if self.anchored else None
        return median_peaks(self.market.thinned(anchored_draws(len(self.market.values))), departure)

    def beyond_prices(self, price: float) -> bool:
        return not self.prices_asked[0] <= price <= self.prices_asked[-1]


def views(
    posterior: Posterior,
    level: Level | None = None,
    study: str | None = None,
    covariates: Iterable[tuple[str, float | str]] = (),
    price_list: Sequence[float] = (),
) -> list[View]:
    """Every level that exists, or those asked for."""
    model, draws = posterior.model, posterior.draws
    names = [each.name for each in model.studies]
    given = _resolve_covariates(model, covariates)
    weights, constants = _terms_at(model, given)
    if price_list and not model.stopping.depends_on_price_list:
        raise InputError("Under the breakpoint form, stopping does not depend on a price list.", field="price_list")

    def view(level: Level, values: Floats, index: int | None = None) -> View:
        usual = posterior.groups[-1 if index is None else index]
        groups = usual.mapped(weights, constants)
        typical = groups.share @ groups.mean + [term.centre for term in model.terms]
        prices = np.unique(np.array(price_list, float)) if price_list else model.market_prices(index)
        setting = Setting(
            price_list=prices.tolist() if model.stopping.depends_on_price_list else None,
            given=given,
            typical={term.name: value for term, value in zip(model.terms, typical, strict=True)},
            averaged_over="everyone in the fit" if index is None else "this study's participants",
            beyond_sample=[
                each.name
                for each in model.variables
                if each.name in given and not each.levels and not each.low <= float(given[each.name]) <= each.high
            ],
        )
        name, market = None if index is None else names[index], market_of(model, draws, values, groups, prices)
        anchored = None
        if posterior.anchors:
            place = {"study": index or 0, "population": -2, "new_study": -1}[level]
            change = groups.share @ groups.mean - (usual.share @ usual.mean)[: len(model.terms)]
            departures = {name: each.departure(place, change) for name, each in posterior.anchors.items()}
            anchored = AnchoredMarket.of(market, anchored_draws(len(draws)), departures)
        return View(level, name, setting, model.prices_asked(index), posterior.header.interval, market, anchored)

    if study is not None:
        if level not in (None, "study"):
            raise InputError(f"A study goes with level=study, not level={level}.", field="study")
        if (found := find(study, names)) is None:
            raise InputError(f"The fit has no study {study!r}. It has {listing(names)}.", field="study")
        return [view("study", draws.studies[:, names.index(found)], names.index(found))]
    chosen = []
    if level in (None, "population"):
        chosen.append(view("population", draws.population))
    if level in (None, "study"):
        chosen += [view("study", draws.studies[:, index], index) for index in range(len(names))]
    if level == "new_study" or (level is None and model.varying):
        chosen.append(view("new_study", posterior.new_study))
    return chosen


def covariate_pairs(model: DemandModel, texts: list[str]) -> list[tuple[str, str]]:
    """Split each `name:value`, where either may hold colons of its own."""
    known, pairs = [each.name for each in model.variables], []
    for text in texts:
        splits = [(text[:at], text[at + 1 :]) for at, character in enumerate(text) if character == ":"]
        if not splits:
            raise InputError(f"Write a covariate as name:value; {text!r} has no colon.", field="covariate")
        pairs.append(next((split for split in reversed(splits) if find(split[0], known)), splits[0]))
    return pairs


def _resolve_covariates(model: DemandModel, covariates: Iterable[tuple[str, float | str]]) -> dict[str, float | str]:
    """The names and values as the model spells them."""
    known = [each.name for each in model.variables]
    given: dict[str, float | str] = {}
    for asked, value in covariates:
        if (name := find(asked, known)) is None:
            raise InputError(f"The fit has no covariate {asked!r}. It has {listing(known)}.", field="covariate")
        if name in given:
            raise InputError(f"Covariate {name!r} is given twice.", field="covariate")
        given[name] = model.variable(name).read(value, "covariate")
    return given


def _terms_at(model: DemandModel, given: dict[str, float | str]) -> tuple[Floats, Floats]:
    """With these covariates fixed, anyone's terms are their own features times the weights, plus the constants."""
    features, columns = model.features(), {name: pl.Series([value]) for name, value in given.items()}
    weights, constants = np.zeros((len(features), len(model.terms))), np.zeros(len(model.terms))
    for index, term in enumerate(model.terms):
        (fixed,) = Product(factors=[each for each in term.factors if each.column in given]).values(columns, 1)
        if left := tuple(sorted(each for each in term.factors if each.column not in given)):
            weights[list(features).index(left), index] = fixed
            fixed *= features[left].centre
        constants[index] = fixed - term.centre
    return weights, constants
