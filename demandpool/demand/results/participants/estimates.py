"""From people's answers and a posterior to each person's indices, curves and flags."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from scipy.special import softmax

from demandpool.demand.model.consumption_likelihood import PersonParameters
from demandpool.demand.model.parameters import Parameters
from demandpool.demand.model.people import People
from demandpool.demand.model.person_posterior import locate
from demandpool.demand.model.repeated import given_other_tasks
from demandpool.demand.model.structure import Effect
from demandpool.demand.results.participants.effects import Effects, draw_effects
from demandpool.demand.results.participants.outliers import OUTLYING_BELOW, answer_probabilities, person_probabilities
from demandpool.demand.results.posterior import Posterior
from demandpool.summaries import band, quantiles
from demandpool.types import Floats, Ints

INDICES = ("intensity", "alpha", "pmax", "omax", "breakpoint")
STATISTICS = ("mean", "sd", "median", "lower", "upper", "percentile")
FEWEST_DRAWS, MOST_DRAWS, PEOPLE_TIMES_DRAWS = 32, 256, 50_000
POPULATION_PEOPLE, PEOPLE_AT_ONCE = 10_000, 1000

Document = dict[str, Any]  # a PersonEstimate as JSON; there can be too many for pydantic


@dataclass(frozen=True)
class Estimator:
    """For people of the fit's studies, or of a study not in it."""

    posterior: Posterior
    new_study: bool = False
    _populations: dict[tuple[float, float], dict[str, Floats]] = field(default_factory=dict)

    @cached_property
    def draws(self) -> Parameters:
        """The fewer the people in the fit, the more the parameters' uncertainty matters."""
        tasks = sum(study.tasks for study in self.posterior.model.studies)
        count = np.clip(2 ** round(np.log2(PEOPLE_TIMES_DRAWS / tasks)), FEWEST_DRAWS, MOST_DRAWS)
        draws = _of_any_study(self.posterior) if self.new_study else self.posterior.draws
        available = 2 ** int(np.log2(len(draws)))  # the samples must divide evenly among the draws
        return draws[self.posterior.thinned(min(MOST_DRAWS if self.new_study else count, available))]

    def estimate(
        self,
        people: People,
        ranges: Floats,
        in_fit: bool = False,
        prices: Sequence[float] = (),
        threads: Executor | None = None,
        unwidened: Floats | None = None,
    ) -> tuple[list[Document], Floats]:
        """Also their log likelihood in each of `draws`. `ranges` holds each one's lowest and highest price asked.

        For the people in a robust fit, `unwidened` is their log likelihood in draws of the model's own posterior.
        """
        own_variance = np.full(len(people), np.inf if in_fit else 0.0) if unwidened is None else unwidened.var(axis=1)

        draws = given_other_tasks(self.posterior.model, people, self.draws)

        def of(block: Ints) -> tuple[list[Document], Floats]:
            with np.errstate(over="ignore", invalid="ignore", divide="ignore"):  # what is not finite becomes null
                return self._estimate(people[block], draws, ranges[block], own_variance[block], np.array(prices, float))

        order = np.argsort(people.pattern, kind="stable")  # alike people share work
        blocks = np.array_split(order, -(-len(order) // PEOPLE_AT_ONCE))
        found, log_likelihoods = zip(*(threads.map(of, blocks) if threads else map(of, blocks)), strict=True)
        documents, back = list(chain(*found)), np.argsort(order)
        return [documents[at] for at in back], np.concatenate(log_likelihoods)[back]

    def _estimate(
        self, people: People, draws: Parameters, ranges: Floats, own_variance: Floats, prices: Floats
    ) -> tuple[list[Document], Floats]:
        model, middle = self.posterior.model, draws.mean()
        home = locate(model, people, middle)
        effects, log_likelihood = draw_effects(model, home, draws)
        indices = person_indices(effects, *ranges.T[..., None])
        columns: dict[str, Any] = {name: self._summaries(name, indices[name], ranges) for name in INDICES}
        columns["pmax_at_edge"] = ((indices["pmax"] == ranges[:, [1]]).mean(axis=1) > 0.5).tolist()
        at_breakpoint = (indices["pmax"] == effects.breakpoint) & (effects.breakpoint > 0)
        columns["pmax_at_breakpoint"] = (at_breakpoint.mean(axis=1) > 0.5).tolist()
        columns["breakpoint_beyond_prices"] = ((effects.breakpoint > ranges[:, [1]]).mean(axis=1) > 0.5).tolist()

        # Dividing by a person's own likelihood takes them out of the parameters' posterior. Widened draws hold
        # only a power of it, which shows in how much more it varies over them; all of it would flag too many.
        power = np.fmin(own_variance / np.maximum(log_likelihood.var(axis=1), 1e-300), 1)
        weights = softmax(-log_likelihood * power[:, None], axis=1)
        probability = person_probabilities(model, home, middle, effects.distance, weights)
        columns |= {"outlying": (probability < OUTLYING_BELOW).tolist(), "outlier_probability": _listed(probability)}
        columns |= _answers(people, answer_probabilities(model, people, home, middle))
        if model.stopping_only:
            columns |= _of_stopping_alone(people)
        names = [term.name for term in model.terms]
        columns["terms"] = [dict(zip(names, row, strict=True)) for row in people.covariates.tolist()]
        if len(prices):
            columns["curves"] = [self._curves(Effects(*own), prices) for own in zip(*effects, strict=True)]
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)], log_likelihood

    def _summaries(self, name: str, samples: Floats, ranges: Floats) -> list[Document]:
        points, percentile = quantiles(samples, self.posterior.header.interval, lattice=True), np.empty(len(samples))
        for low, high in set(map(tuple, ranges.tolist())):
            rows, everyone = (ranges == (low, high)).all(axis=1), self._population(low, high)[name]
            ranks = everyone.searchsorted(points[rows, 0]) + everyone.searchsorted(points[rows, 0], "right")
            percentile[rows] = 50 * ranks / len(everyone)
        table = np.c_[samples.mean(axis=1), samples.std(axis=1), points, percentile.round(1)]
        return [dict(zip(STATISTICS, row, strict=True)) for row in _listed(table)]

    def _population(self, lowest: float, highest: float) -> dict[str, Floats]:
        """The sorted indices of people drawn from all studies, were they asked this range of prices."""
        if (found := self._populations.get((lowest, highest))) is None:
            indices = person_indices(self._anyone, np.array(lowest), np.array(highest))
            found = {name: np.sort(values.ravel()) for name, values in indices.items()}
            if len(self._populations) <= len(self.posterior.model.studies):
                self._populations[lowest, highest] = found
        return found

    @cached_property
    def _anyone(self) -> Effects:
        random, groups, count = (
            np.random.default_rng(0),
            self.posterior.groups[-1].first(len(self.posterior.model.terms)),
            POPULATION_PEOPLE,
        )
        covariates = np.empty((count, groups.mean.shape[1]))
        group = random.choice(len(groups.share), count, p=groups.share)
        for index in range(len(groups.share) if covariates.size else 0):
            covariates[group == index] = random.multivariate_normal(
                groups.mean[index], groups.covariance[index], (group == index).sum(), check_valid="ignore"
            )
        draws = _of_any_study(self.posterior)
        own = PersonParameters.among(draws, np.arange(count) % len(draws), np.zeros(count, int), covariates)
        c, b, a = random.normal(size=(3, count, 1)) * np.sqrt([own.chain.var_c, own.chain.var_b, own.chain.var_a])
        stopping = own.shift[:, [Effect.STOPPING]] + own.chain.a_on_c * c + own.chain.a_on_b * b + a
        model = self.posterior.model
        effects, prices = Effects.of(model, own, c, b, stopping), model.market_prices()
        if not model.stopping.depends_on_price_list:
            return effects
        stops = model.stopping.draw_stopped(model.threshold(own.values, prices) + stopping, random)
        first_zero = np.where(stops.any(axis=1), prices[stops.argmax(axis=1)], np.nan)
        return effects.as_answered(np.full(count, prices[-1]), first_zero)

    def _curves(self, own: Effects, prices: Floats) -> Document:
        samples, interval = Effects(*(values[:, None] for values in own)), self.posterior.header.interval
        stopped = prices >= samples.breakpoint
        amount = 1.0 if self.posterior.model.stopping_only else samples.curve.at(prices).consumption
        bought = np.where(stopped, 0, amount)
        return {
            "prices": prices.tolist(),
            "consumption": band(bought, interval).model_dump(),
            "expenditure": band(bought * prices, interval).model_dump(),
            "stopped": stopped.mean(axis=0).tolist(),
        }


def _of_any_study(posterior: Posterior) -> Parameters:
    """One unknown study. Its three intercepts act just as a person's effects do, so they add to their variances."""
    draws, values = posterior.draws, posterior.new_study.copy()
    covariance = draws.covariance.copy()
    for column, effect in posterior.model.intercepts.items():
        if posterior.model.varying:
            values[:, column] = draws.population[:, column]
            covariance[:, effect, effect] += draws.tau[:, column] ** 2
    shared = draws.person_covariance
    if posterior.model.repeated:
        shared = shared + covariance - draws.covariance
    return replace(draws, studies=values[:, None], covariance=covariance, person_covariance=shared)


def person_indices(effects: Effects, lowest: Floats, highest: Floats) -> dict[str, Floats]:
    pmax, omax = effects.peaks(lowest, highest)
    return {
        "intensity": effects.intensity * (effects.breakpoint > 0),
        "alpha": effects.alpha,
        "pmax": pmax,
        "omax": omax,
        "breakpoint": effects.breakpoint,
    }


def _answers(people: People, probabilities: Floats) -> dict[str, list[list[Any]]]:
    quantities = _listed(np.exp(people.log_quantity + people.mean_log_quantity[:, None]), digits=12)
    columns: dict[str, list[list[Any]]] = {"prices": [], "quantities": [], "answer_probabilities": []}
    rows = zip(people.prices.tolist(), quantities, _listed(probabilities), strict=True)
    for row, count, zero in zip(rows, people.purchases.tolist(), people.first_zero.tolist(), strict=True):
        for column, values, ending in zip(columns.values(), row, (zero, 0.0, None), strict=True):
            column.append([*values[:count], ending] if zero >= 0 else values[:count])
    outlying = [
        [price for price, chance in zip(*own, strict=True) if chance is not None and chance < OUTLYING_BELOW]
        for own in zip(columns["prices"], columns["answer_probabilities"], strict=True)
    ]
    return {"outlying_prices": outlying} | columns


def _of_stopping_alone(people: People) -> dict[str, list[Any]]:
    """Their last yes and first no are all that the model reads, and it knows nothing of their amounts."""
    ends = np.c_[people.last_purchase, people.first_zero]
    known = ~np.isnan(ends)
    unknown = ["intensity", "alpha", "pmax", "omax", "pmax_at_edge", "pmax_at_breakpoint", "outlier_probability"]
    return dict.fromkeys(unknown, [None] * len(people)) | {
        "outlying": [False] * len(people),
        "prices": [own[given].tolist() for own, given in zip(ends, known, strict=True)],
        "quantities": [np.array([1.0, 0.0])[given].tolist() for given in known],
        "answer_probabilities": [[None] * given.sum() for given in known],
    }


def _listed(values: Floats, digits: int = 5) -> list[Any]:
    """To so many significant digits, with None for what is not finite."""
    scale = 10.0 ** np.clip(digits - np.ceil(np.log10(np.abs(values))), 0, 22)
    listed = (np.round(values * scale) / scale).astype(object)
    listed[~np.isfinite(values)] = None
    return listed.tolist()
