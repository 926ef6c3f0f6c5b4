"""What a set of people answered less what the model says of them, in draws that carry the error of both."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from scipy import sparse

from demandpool.data.observed import FEWEST_PEOPLE
from demandpool.demand.model.parameters import Parameters, evenly_spaced
from demandpool.demand.model.person_posterior import by_person, locate
from demandpool.demand.model.repeated import Propagation
from demandpool.demand.model.sample import Sample
from demandpool.demand.results.answers import observed_answers
from demandpool.demand.results.departures import Gap
from demandpool.demand.results.market import Groups, Market, market_of
from demandpool.demand.results.market.anchored import LINKS, Average, interpolation
from demandpool.demand.results.medians import even_shares, median_peaks
from demandpool.demand.results.participants.effects import effects_at
from demandpool.types import Floats, Ints

MOST_PRICES, SAMPLES_OF_A_PERSON = 48, 16
ONE_PERSONS_CHANGE = 0.3  # of their answer: the error that a mean has even where all repeat their last answer


@dataclass(frozen=True)
class Resampling:
    """Draws of the posterior, and the changes to people's weights that go with each."""

    sample: Sample
    draws: Parameters
    weights: Floats  # (tasks, draws), the same for all of a person's
    random: np.random.Generator

    @cached_property
    def answers(self) -> pl.DataFrame:
        return observed_answers(self.sample).filter(pl.len().over("study", "price") >= FEWEST_PEOPLE)

    def study_shares(self, members: Ints) -> Floats:
        return np.bincount(self.sample.people.study[members], minlength=len(self.sample.model.studies)) / len(members)

    def market(self, members: Ints, draws: Parameters, as_selected: bool = True) -> Market:
        """Of people like these. It is rough where they are of several studies."""
        model, shares = self.sample.model, self.study_shares(members)
        groups = Groups.of(self.sample.people.covariates[members])
        values = shares @ draws.studies
        if as_selected:
            values[:, list(model.intercepts)] += self._selection[members].mean(axis=0)
        return market_of(model, draws, values, groups, model.market_prices(int(shares.argmax())))

    @cached_property
    def _propagation(self) -> Propagation | None:
        if not self.sample.model.repeated:
            return None
        with np.errstate(all="ignore"):
            return Propagation.settled(self.sample.model, self.sample.people, self.draws.mean())

    @property
    def middle(self) -> Parameters:
        """Of the draws, with each task's own prior where people have several."""
        return self._propagation.given_others()[0] if self._propagation else self.draws.mean()

    @cached_property
    def _selection(self) -> Floats:
        """For each task, how its person's effects differ from everyone's.

        Where people drop out according to their earlier answers, those who remain differ, and that is no misfit.
        """
        if not self._propagation:
            return np.zeros((len(self.sample.people), 3))
        effects = self._propagation.of_persons().moments()[0][0]
        return (effects - effects.mean(axis=0))[self.sample.people.person]

    def noise(self, people: Floats) -> Floats:
        return self.random.normal(0, ONE_PERSONS_CHANGE / people, (len(self.draws), len(people)))


@dataclass(frozen=True)
class Gaps(ABC):
    resampling: Resampling

    @property
    @abstractmethod
    def grid(self) -> Floats: ...

    @abstractmethod
    def of(self, members: Ints) -> tuple[Gap, Floats]:
        """Also each study's share in it, as (the gap's prices, studies)."""

    def _none(self) -> tuple[Gap, Floats]:
        draws, studies = self.resampling.draws.studies.shape[:2]
        return Gap(np.empty((draws, 0)), np.empty((0, len(self.grid)))), np.empty((0, studies))


@dataclass(frozen=True)
class CurveGaps(Gaps):
    average: Average

    @cached_property
    def grid(self) -> Floats:
        return self.resampling.sample.model.log_price(self._firm_prices(self._rows)["price"].to_numpy())

    def of(self, members: Ints) -> tuple[Gap, Floats]:
        resampling, link, rows = self.resampling, LINKS[self.average], self._rows
        model, rows = resampling.sample.model, rows.filter(np.isin(rows["task"], members))
        if (firm := self._firm_prices(rows)).is_empty():
            return self._none()
        prices, rows = firm["price"].to_numpy(), rows.join(firm, on="price", how="semi", maintain_order="left")
        task, study, answer, expected = map(np.asarray, rows.select("task", "study", self.average, "expected"))
        place = prices.searchsorted(rows["price"].to_numpy())
        people = np.bincount(place)
        observed, predicted = np.bincount(place, answer) / people, np.bincount(place, expected) / people

        influence = (answer - expected * (observed / predicted)[place]) / np.sqrt(people * (people - 1))[place]
        by_task = sparse.csr_array((influence, (place, task)), (len(prices), len(resampling.weights)), np.float32)
        resampled = link.of(observed) + (by_task @ resampling.weights).T * link.slope(observed)

        in_each, at_middle = (
            link.of(link.predicted(resampling.market(members, draws, as_selected), prices))
            for draws, as_selected in [(resampling.draws, True), (resampling.draws.mean().repeated(1), False)]
        )
        modelled = link.of(predicted) + np.nan_to_num(in_each - at_middle)
        gap = resampled + resampling.noise(firm["counted"].to_numpy()) - modelled
        shares = sparse.coo_array((expected, (place, study)), (len(prices), len(model.studies))).toarray()
        return Gap(gap, interpolation(model.log_price(prices), self.grid)), shares / shares.sum(axis=1, keepdims=True)

    def _firm_prices(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Those at which enough people stand behind the average for its sampling error to be known."""
        person, positive = pl.col("person"), pl.col(self.average) > 0
        counted = person.filter(positive).n_unique()
        if self.average == "stopped":
            counted = pl.min_horizontal(counted, person.filter(~positive).n_unique())
        prices = rows.group_by("price").agg(counted=counted).filter(pl.col("counted") >= FEWEST_PEOPLE).sort("price")
        return prices[evenly_spaced(len(prices), MOST_PRICES)]

    @cached_property
    def _rows(self) -> pl.DataFrame:
        """The answers, each with what is `expected` of someone with those covariates at the middle of the draws."""
        sample, middle, answers = self.resampling.sample, self.resampling.draws.mean(), self.resampling.answers
        model, expected, task = sample.model, np.empty(len(answers)), answers["task"].to_numpy()
        for study in answers["study"].unique():
            own = (answers["study"] == study).to_numpy()
            members, member = np.unique(task[own], return_inverse=True)
            profiles, profile = np.unique(sample.people.covariates[members], axis=0, return_inverse=True)
            prices, place = np.unique(answers["price"].to_numpy()[own], return_inverse=True)
            # Each profile of covariates takes the place of a draw.
            values = np.tile(middle.studies[study], (len(profiles), 1))
            values[:, list(model.intercepts)] += profiles @ middle.effects
            no_covariates = Groups.of(np.zeros((1, len(model.terms))))
            market = market_of(model, middle.repeated(len(values)), values, no_covariates, model.market_prices(study))
            expected[own] = LINKS[self.average].predicted(market, prices)[profile[member], place]
        return answers.with_columns(expected=expected + 1e-300).drop_nans("expected")


class MedianGaps(Gaps):
    """In the logs of the median Pmax and Omax. What is observed of a person is their own posterior."""

    @property
    def grid(self) -> Floats:
        return np.arange(2.0)

    def of(self, members: Ints) -> tuple[Gap, Floats]:
        resampling, peaks = self.resampling, self._peaks[members]
        low, median, high = np.quantile(peaks, [0.3, 0.5, 0.7], axis=(0, 2))
        if resampling.sample.people[members].headcount < 2 * FEWEST_PEOPLE or not (low > 0).all():
            return self._none()
        modelled = median_peaks(resampling.market(members, resampling.draws)).T
        if not (modelled > 0).all():
            return self._none()
        above, modelled = (peaks > median[:, None]).mean(axis=2), np.log(modelled)
        influence = (above - above.mean(axis=0)) * np.log(high / low) / 0.4 / (len(members) - 1)
        resampled = np.log(median) + resampling.weights[members].T @ influence
        # As far as people's answers leave it open which side they are on, their estimates move with the model.
        resampled += 4 * (above * (1 - above)).mean(axis=0) * (modelled - modelled.mean(axis=0))
        gap = resampled + resampling.noise(np.full(2, len(members))) - modelled
        return Gap(gap, np.eye(2)), np.tile(resampling.study_shares(members), (2, 1))

    @cached_property
    def _peaks(self) -> Floats:
        """As (people, 2, samples)."""
        sample, middle = self.resampling.sample, self.resampling.middle
        shares = even_shares(len(sample.people) * SAMPLES_OF_A_PERSON).T.reshape(
            -1, len(sample.people), SAMPLES_OF_A_PERSON
        )
        asked = np.array([[study.prices[0], study.prices[-1]] for study in sample.model.studies])

        found = []
        with np.errstate(all="ignore"):  # absurd answers give peaks that are not finite
            for grid in (grids := locate(sample.model, sample.people, middle)):
                effects = effects_at(sample.model, grid, middle, shares[:, grid.members])
                found.append(np.stack(effects.peaks(*asked[grid.people.study].T[..., None]), axis=1))
        return np.nan_to_num(by_person(grids, found))
