"""Estimates for new people from a finished fit, with no refit."""

from collections.abc import Hashable, Iterator, Sequence
from typing import Annotated, NamedTuple, Self

import numpy as np
import polars as pl
from pydantic import BaseModel, Field, model_validator

from demandpool.data.choice import Value, matches
from demandpool.data.cleaning import clean_new
from demandpool.data.covariates import Covariate, single_covariates, term_matrix
from demandpool.data.dataset import Dataset
from demandpool.data.ledger import BUYS_AGAIN, NOTHING_USABLE, answer_rules, with_reasons
from demandpool.demand.model.people import People
from demandpool.demand.model.spec import DemandSpec
from demandpool.demand.model.structure import DemandModel
from demandpool.demand.results.participants.estimates import Document, Estimator
from demandpool.demand.results.participants.lapses import lapses
from demandpool.demand.results.participants.results import PersonEstimate
from demandpool.demand.results.posterior import Posterior
from demandpool.errors import InputError, LimitError, listing
from demandpool.labels import condition_in_words, find
from demandpool.types import MOST_PRICES, Floats, Ints, Name, Price, Strict

MOST_PEOPLE, MOST_CURVE_POINTS = 1000, 20_000


class NewPerson(Strict):
    """One task. Where the fit has several tasks per person, those with the same study and id inform each other."""

    study: Name | None = Field(None, description="One of the fit's. Null for a new study, or for the fit's only one.")
    id: Name | None = None
    condition: dict[Name, Value | None] | None = Field(
        None, max_length=1000, description="What tells their tasks apart, such as the visit. These are covariates too."
    )
    prices: list[Price] = Field(max_length=MOST_PRICES, examples=[[0, 0.5, 1, 2]])
    quantities: list[Annotated[float, Field(ge=0, le=1e12)] | None] = Field(
        max_length=MOST_PRICES, description="In the fit's units; null for a blank.", examples=[[20, 15, 10, 0]]
    )
    covariates: dict[Name, Value | None] = Field({}, max_length=1000, description="By the data's column names.")

    @model_validator(mode="after")
    def _one_answer_a_price(self) -> Self:
        if len(self.prices) != len(self.quantities):
            raise ValueError(f"there are {len(self.prices)} prices and {len(self.quantities)} quantities")
        if len(set(self.prices)) < len(self.prices):
            raise ValueError("a price occurs twice")
        return self

    @model_validator(mode="after")
    def _with_its_condition(self) -> Self:
        for name, level in (self.condition or {}).items():
            if self.covariates.setdefault(find(name, self.covariates) or name, level) != level:
                raise ValueError(f"condition and covariates give {name!r} different values")
        return self


class NewPeople(Strict):
    people: list[NewPerson] = Field(min_length=1, max_length=MOST_PEOPLE)
    prices: list[Price] = Field([], max_length=MOST_PRICES, description="At which to give each person's curves.")


class Scores(BaseModel):
    scores: list[PersonEstimate]


def people_of(dataset: Dataset) -> list[NewPerson]:
    people = []
    for index, row in enumerate(dataset.series.iter_rows(named=True)):
        covariates = {name: values[index] for name, values in dataset.covariates.items()}
        condition = {name: covariates[name] for name in dataset.conditions}
        row |= {} if dataset.studies_named else {"study": None}
        people.append(NewPerson(**row, covariates=covariates, condition=condition or None))
    return people


class _Task(NamedTuple):
    given: NewPerson
    study: int  # -1 for a new one
    terms: list[float] | str  # its row of the covariate matrix, or why it has none
    whose: Hashable  # the same for tasks that inform each other; None for one that stands alone


class Scorer:
    def __init__(self, posterior: Posterior, spec: DemandSpec) -> None:
        self._model, self._spec, self._ceilings = posterior.model, spec, posterior.header.ceilings
        self._estimators = {new: Estimator(posterior, new) for new in (False, True)}

    def score(self, people: Sequence[NewPerson], prices: Sequence[float] = ()) -> list[Document]:
        """Each person on their own: people of one new study do not inform each other."""
        if len(people) * len(prices) > MOST_CURVE_POINTS:
            raise LimitError(f"People times prices may be at most {MOST_CURVE_POINTS:,}.", field="prices")
        return self._score_all(self._tasks(people), prices)

    def score_dataset(self, dataset: Dataset, prices: Sequence[float] = ()) -> list[Document]:
        """Of any size. As in a fit, `if_absent` fills a column that is blank throughout a study."""
        people, study = people_of(dataset), dataset.series["study"]
        for covariate in (each for each in self._spec.covariates if each.if_absent is not None):
            if column := find(covariate.column or covariate.name, dataset.covariates):
                having = study.filter(dataset.covariates[column].is_not_null())
                for at in (~study.is_in(having.implode())).arg_true():
                    people[at].covariates.pop(column, None)
        return self._score_all(self._tasks(people), prices)

    def with_curves(self, chosen: list[Document], among: Sequence[Document], prices: Sequence[float]) -> list[Document]:
        """For rows of the fit's own, from what is stored of them and of the same people's other tasks."""
        wanted, tasks = {(each["study"], each["id"]) for each in chosen}, {}
        for stored in (*among, *chosen):
            if (whose := (stored["study"], stored["id"])) in wanted:
                given = NewPerson.model_construct(**{name: stored[name] for name in ("study", "prices", "quantities")})
                given.covariates = stored.get("condition") or {}
                tasks[_key(stored)] = _Task(given, self._study(given, "study"), list(stored["terms"].values()), whose)
        found = dict(zip(tasks, self._score_all(list(tasks.values()), prices), strict=True))
        return [stored | {"curves": found[_key(stored)].get("curves")} for stored in chosen]

    def _tasks(self, people: Sequence[NewPerson]) -> list[_Task]:
        tasks = []
        for index, given in enumerate(people):
            study = self._study(given, f"people.{index}.study")
            terms = self._terms(given, study, f"people.{index}")
            tasks.append(_Task(given, study, terms, self._whose(given, study, f"people.{index}")))
        return tasks

    def _whose(self, given: NewPerson, study: int, field: str) -> Hashable:
        """A task that the fit's `where` would leave out, such as another product's, says nothing of those it keeps."""
        if given.id is None or not self._model.repeated:
            return None
        outside = []
        for name, match in self._spec.where.items():
            value = given.covariates.get(find(name, given.covariates) or name)
            if value is not None and not matches(pl.Series(name, [value]), match, field, must_occur=False)[0]:
                outside.append((name, value))
        return study, given.id, *outside

    def _score_all(self, tasks: list[_Task], prices: Sequence[float]) -> list[Document]:
        found: dict[int, Document] = {}
        for rows, person in _batches(tasks, min(MOST_PEOPLE, MOST_CURVE_POINTS // max(len(prices), 1))):
            found.update(zip(rows, self._score([tasks[at] for at in rows], np.array(person), prices), strict=True))
        return [found[at] for at in range(len(tasks))]

    def _score(self, tasks: list[_Task], person: Ints, prices: Sequence[float]) -> list[Document]:
        answers = pl.DataFrame(
            [(index, *answer) for index, each in enumerate(tasks) for answer in _by_price(each.given)],
            {"series": pl.Int64, "price": pl.Float64, "quantity": pl.Float64},
            orient="row",
        )
        studies, terms = [each.study for each in tasks], [each.terms for each in tasks]
        names = [self._model.studies[study].name if study >= 0 else None for study in studies]
        people_of_studies = [(name, each.given.covariates) for name, each in zip(names, tasks, strict=True)]
        answers = clean_new(answers, people_of_studies, self._spec, self._ceilings)
        lapsed = lapses(answers, len(tasks), self._spec.max_price)
        answers = with_reasons(answers, answer_rules(self._spec.max_price, self._spec.after_first_zero))
        buys_again = set(answers.filter(reason=BUYS_AGAIN)["series"])
        task, price, quantity = (each.to_numpy() for each in answers.filter(pl.col("reason").is_null())[:, :3])
        documents: list[Document] = [
            {
                "study": name,
                "id": each.given.id,
                "condition": each.given.condition,
                "reason": own if isinstance(own, str) else BUYS_AGAIN if index in buys_again else NOTHING_USABLE,
            }
            | lapsed[index]
            for index, (each, name, own) in enumerate(zip(tasks, names, terms, strict=True))
        ]
        for new_study, estimator in self._estimators.items():
            members = [at for at in np.unique(task) if (studies[at] < 0) == new_study and isinstance(terms[at], list)]
            if not members:
                continue
            rows, study = np.isin(task, members), np.maximum(np.array(studies)[members], 0)
            covariates, place = np.array([terms[at] for at in members]), np.searchsorted(members, task[rows])
            people = People.from_answers(study, covariates, place, price[rows], quantity[rows], person[members])
            if self._model.stopping_only:
                people = people.without_amounts()
            found, _ = estimator.estimate(people, price_ranges(self._model, people, new_study), prices=prices)
            for at, estimate in zip(members, found, strict=True):
                documents[at] |= {"reason": None} | estimate
        return documents

    def _study(self, person: NewPerson, field: str) -> int:
        """-1 for a new study."""
        names = [study.name for study in self._model.studies]
        if person.study is None:
            return -1 if len(names) > 1 else 0
        if (found := find(person.study, names)) is None:
            raise InputError(
                f"The fit has no study {person.study!r}, only {listing(names)}. For a new study, name none.",
                field=field,
            )
        return names.index(found)

    def _terms(self, person: NewPerson, study: int, field: str) -> list[float] | str:
        columns = {}
        for _, covariate in single_covariates(self._spec.covariates):
            name, given = covariate.column or covariate.name, person.covariates
            if covariate.by_study is not None and study >= 0:
                name, given = self._model.studies[study].name, {**covariate.by_study}
            if (column := find(name, given)) is None:
                columns[covariate.name] = self._if_absent(covariate, name, f"{field}.covariates")
                continue
            if (value := given[column]) is None:
                return f"covariate {covariate.name} is blank"
            place = f"{field}.covariates.{column}"
            if covariate.when is None:
                columns[covariate.name] = pl.Series([self._model.variable(covariate.name).read(value, place)])
            else:
                met = matches(pl.Series(covariate.name, [value]), covariate.when, place, must_occur=False)
                columns[covariate.name] = met.cast(pl.Float64)
        return term_matrix(self._model.terms, columns, 1)[0].tolist()

    def _if_absent(self, covariate: Covariate, name: str, field: str) -> pl.Series:
        if covariate.if_absent is None:
            raise InputError(f"The fit needs each person's {name!r}.", field=field)
        return pl.Series([self._model.variable(covariate.name).read(covariate.if_absent, field)])


def _key(stored: Document) -> tuple[str, str, str]:
    return stored["study"], stored["id"], condition_in_words(stored.get("condition"))


def _batches(tasks: list[_Task], size: int) -> Iterator[tuple[list[int], list[int]]]:
    """The places of about so many tasks at a time, with a person's all together; and a number for each one's person."""
    by_person: dict[Hashable, list[int]] = {}
    for at, task in enumerate(tasks):
        by_person.setdefault(task.whose or at, []).append(at)
    rows, person = list[int](), list[int]()
    for number, own in enumerate(by_person.values(), start=1):
        rows, person = rows + own, person + [number] * len(own)
        if len(rows) >= size or number == len(by_person):
            yield rows, person
            rows, person = [], []


def _by_price(person: NewPerson) -> list[tuple[float, float | None]]:
    return sorted(zip(person.prices, person.quantities, strict=True), key=lambda answer: answer[0])


def price_ranges(model: DemandModel, people: People, new_study: bool = False) -> Floats:
    """The lowest and highest price that each person was asked: their study's, or their own if wider."""
    lowest = np.where(
        people.purchases > 0, people.bought.price[people.start], np.fmin(people.last_purchase, people.first_zero)
    )
    highest = np.fmax(people.last_purchase, people.first_zero)
    if new_study:  # a task that ends at the first zero does not show its top price
        return np.c_[lowest, np.where(np.isnan(people.first_zero), highest, np.fmax(highest, model.prices_asked()[-1]))]
    asked = np.array([[study.prices[0], study.prices[-1]] for study in model.studies])[people.study]
    return np.c_[np.minimum(lowest, asked[:, 0]), np.maximum(highest, asked[:, 1])]
