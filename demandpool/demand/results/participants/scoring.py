"""Estimates for new people from a finished fit, with no refit."""

from collections.abc import Sequence
from typing import Annotated, Self

import numpy as np
import polars as pl
from pydantic import BaseModel, Field, model_validator

from demandpool.data.choice import Value, matches
from demandpool.data.cleaning import clean_new
from demandpool.data.covariates import single_covariates, term_matrix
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
from demandpool.labels import find
from demandpool.types import MOST_PRICES, Floats, Name, Price, Strict

MOST_PEOPLE, MOST_CURVE_POINTS = 1000, 20_000


class NewPerson(Strict):
    study: Name | None = Field(None, description="One of the fit's. Null for a new study, or for the fit's only one.")
    id: Name | None = None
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


class NewPeople(Strict):
    people: list[NewPerson] = Field(min_length=1, max_length=MOST_PEOPLE)
    prices: list[Price] = Field([], max_length=MOST_PRICES, description="At which to give each person's curves.")


class Scores(BaseModel):
    scores: list[PersonEstimate]


def people_of(dataset: Dataset) -> list[NewPerson]:
    return [
        NewPerson(
            **row | ({} if dataset.studies_named else {"study": None}),
            covariates={name: values[index] for name, values in dataset.covariates.items()},
        )
        for index, row in enumerate(dataset.series.iter_rows(named=True))
    ]


class Scorer:
    def __init__(self, posterior: Posterior, spec: DemandSpec) -> None:
        self._model, self._spec, self._ceilings = posterior.model, spec, posterior.header.ceilings
        self._estimators = {new: Estimator(posterior, new) for new in (False, True)}

    def score(self, people: Sequence[NewPerson], prices: Sequence[float] = ()) -> list[Document]:
        """Each on their own: people of one new study do not inform each other."""
        if len(people) * len(prices) > MOST_CURVE_POINTS:
            raise LimitError(f"People times prices may be at most {MOST_CURVE_POINTS:,}.", field="prices")
        studies = [self._study(person, f"people.{index}.study") for index, person in enumerate(people)]
        terms = [self._terms(person, studies[index], f"people.{index}") for index, person in enumerate(people)]
        return self._score(people, studies, terms, prices)

    def with_curves(self, stored: Document, prices: Sequence[float]) -> Document:
        """For a person in the fit, from what is stored of them."""
        person = NewPerson.model_construct(**{name: stored[name] for name in ("study", "id", "prices", "quantities")})
        person.covariates = stored.get("condition") or {}
        (found,) = self._score([person], [self._study(person, "study")], [list(stored["terms"].values())], prices)
        return stored | {"curves": found.get("curves")}

    def _score(
        self, asked: Sequence[NewPerson], studies: list[int], terms: list[list[float] | str], prices: Sequence[float]
    ) -> list[Document]:
        answers = pl.DataFrame(
            [(index, *answer) for index, each in enumerate(asked) for answer in _by_price(each)],
            {"series": pl.Int64, "price": pl.Float64, "quantity": pl.Float64},
            orient="row",
        )
        names = [self._model.studies[study].name if study >= 0 else None for study in studies]
        people_of_studies = [(name, each.covariates) for name, each in zip(names, asked, strict=True)]
        answers = clean_new(answers, people_of_studies, self._spec, self._ceilings)
        lapsed = lapses(answers, len(asked), self._spec.max_price)
        answers = with_reasons(answers, answer_rules(self._spec.max_price, self._spec.after_first_zero))
        buys_again = set(answers.filter(reason=BUYS_AGAIN)["series"])
        person, price, quantity = (each.to_numpy() for each in answers.filter(pl.col("reason").is_null())[:, :3])
        documents: list[Document] = [
            {
                "study": name,
                "id": each.id,
                "reason": own if isinstance(own, str) else BUYS_AGAIN if index in buys_again else NOTHING_USABLE,
            }
            | lapsed[index]
            for index, (each, name, own) in enumerate(zip(asked, names, terms, strict=True))
        ]
        for new_study, estimator in self._estimators.items():
            members = [at for at in np.unique(person) if (studies[at] < 0) == new_study and isinstance(terms[at], list)]
            if not members:
                continue
            rows, study = np.isin(person, members), np.array(studies)[members]
            covariates = np.array([terms[at] for at in members])
            people = People.from_answers(
                np.maximum(study, 0), covariates, np.searchsorted(members, person[rows]), price[rows], quantity[rows]
            )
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
        """Their row of the covariate matrix, or why they have none."""
        columns = {}
        for _, covariate in single_covariates(self._spec.covariates):
            name, given = covariate.column or covariate.name, person.covariates
            if covariate.by_study is not None and study >= 0:
                name, given = self._model.studies[study].name, {**covariate.by_study}
            if (column := find(name, given)) is None:
                raise InputError(f"The fit needs each person's {name!r}.", field=f"{field}.covariates")
            if (value := given[column]) is None:
                return f"covariate {covariate.name} is blank"
            place = f"{field}.covariates.{column}"
            if covariate.when is None:
                columns[covariate.name] = pl.Series([self._model.variable(covariate.name).read(value, place)])
            else:
                met = matches(pl.Series(covariate.name, [value]), covariate.when, place, must_occur=False)
                columns[covariate.name] = met.cast(pl.Float64)
        return term_matrix(self._model.terms, columns, 1)[0].tolist()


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
