"""What a spec says of a person's covariates, and the terms that they make."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Annotated, Any, Literal, Self, get_args

import numpy as np
import polars as pl
from pydantic import BaseModel, BeforeValidator, Field, model_validator

from demandpool.data.choice import ShortMatch, Value, as_numbers, matches
from demandpool.data.terms import (
    MOST_FACTORS,
    Columns,
    Factor,
    Product,
    design_matrix,
    factor_names,
    is_numeric,
    levels_of,
)
from demandpool.data.transforms import Transformed
from demandpool.errors import InputError, listing
from demandpool.labels import NUMBER, as_label, as_labels, find, folded, in_order, one_spelling
from demandpool.types import Floats, Name

MOST_LEVELS, MOST_TERMS = 20, 40
MOST_SDS_BEYOND_SAMPLE = 10

Part = Literal["stopping", "intensity", "alpha"]
PARTS: tuple[Part, ...] = get_args(Part)


Factors = Annotated[list[Name], Field(min_length=2, max_length=MOST_FACTORS)]


class Covariate(Transformed):
    """A column, or a product of them: `arm:visit` and `["arm", "visit"]` are short for `of`."""

    of: Factors | None = Field(None, description="The covariates or columns that it is the product of.")
    column: Name | None = Field(None, description="The column to read, if not `name`.")
    by_study: dict[Name, Value] | None = Field(
        None, max_length=1000, description="Instead of a column: each study's value, such as its year."
    )
    when: ShortMatch | None = Field(None, description="Makes the covariate 1 where the column matches, else 0.")
    categorical: bool = Field(False, description="Treat numbers as codes for groups.")
    reference: Value | None = Field(None, description="The level others are compared with; by default the commonest.")
    if_absent: Value | None = Field(
        None,
        description="Its value in a study that has none. "
        "For a condition, by default the reference level or the lowest number.",
    )
    on: list[Part] = Field(list(PARTS), min_length=1)

    @model_validator(mode="after")
    def _a_product_is_only_that(self) -> Self:
        if self.of and (extra := self.model_dump(exclude={"name", "of", "on"}, exclude_defaults=True)):
            raise ValueError(f"a product takes no `{next(iter(extra))}`; give that to the covariate that it multiplies")
        return self


def _as_covariate(value: Any) -> Any:
    if isinstance(value, list):
        return {"name": ":".join(map(str, value)), "of": value} if len(value) != 1 else {"name": value[0]}
    return {"name": value} if isinstance(value, str) else value


ShortCovariate = Annotated[
    Covariate, BeforeValidator(_as_covariate, json_schema_input_type=Name | list[Name] | Covariate)
]


def with_products_resolved(covariates: list[Covariate], columns: Iterable[str]) -> list[Covariate]:
    """Each product has `of`, in the covariates' own spelling, and acts only where all of those do."""
    known = [*columns, *(each.name for each in covariates if each.column or each.by_study is not None)]
    products = [
        each.of or factor_names(each.name, known, f"spec.covariates.{index}") for index, each in enumerate(covariates)
    ]
    singles = {folded(each.name): each for each, names in zip(covariates, products, strict=True) if len(names) == 1}
    if len({tuple(sorted(map(folded, names))) for names in products}) < len(products):
        raise InputError("A covariate is named twice.", field="spec.covariates")
    resolved = []
    for index, (covariate, names) in enumerate(zip(covariates, products, strict=True)):
        if len(names) == 1:
            resolved.append(covariate)
            continue
        field = f"spec.covariates.{index}"
        if "" in names or covariate.model_dump(exclude={"name", "of", "on"}, exclude_defaults=True):
            raise InputError(
                f"The data have no column {covariate.name!r}. If it is a product, write it as in 'arm:visit', "
                "and give any options other than `on` to the covariates that it multiplies.",
                field=field,
            )
        factors = [singles.setdefault(folded(name), Covariate(name=name)) for name in names]
        on = [part for part in covariate.on if all(part in each.on for each in factors)]
        if not on or (on != covariate.on and {*covariate.on} != {*PARTS}):
            raise InputError(f"{covariate.name!r} can act only on what all of its covariates act on.", field=field)
        resolved.append(covariate.model_copy(update={"of": [each.name for each in factors], "on": on}))
    return resolved


def single_covariates(resolved: list[Covariate]) -> list[tuple[str, Covariate]]:
    """Those that have values of their own, including any that only a product names. Each comes with its field."""
    fields = [(f"spec.covariates.{index}", each) for index, each in enumerate(resolved)]
    singles = {each.name: (field, each) for field, each in fields if not each.of}
    for field, each in fields:
        for name in each.of or []:
            singles.setdefault(name, (field, Covariate(name=name)))
    return list(singles.values())


class Variable(BaseModel):
    """A covariate as a fit found it: the values that a question, or a new person, may give it."""

    name: str
    levels: list[str] = []  # if it is categorical, with the reference first
    low: float = 0
    high: float = 1
    scale: float = 1
    two_valued: bool = False  # a number that is only ever `low` or `high`
    logged: bool = False
    within_people: bool = False  # it differs between someone's tasks

    @property
    def listed_levels(self) -> list[float | str]:
        """Numbers in their order, or the reference and then the rest. A number with many values has none."""
        if self.two_valued:
            return [self.low, self.high]
        return [*(in_order(self.levels) if all(map(NUMBER.fullmatch, self.levels)) else self.levels)]

    @property
    def plain_factors(self) -> list[Factor]:
        return [Factor(self.name, level) for level in self.levels[1:]] or [Factor(self.name)]

    def read(self, value: float | str, field: str) -> float | str:
        """The level as the fit spells it, or the number."""
        if self.levels:
            level = find(as_label(value), self.levels)
            if level is None and NUMBER.fullmatch(as_label(value)):
                level = find(as_label(float(value)), self.levels)
            if level is None:
                raise InputError(
                    f"{self.name!r} has no level {value!r}. Its levels are {listing(self.listed_levels)}.", field=field
                )
            return level
        margin = MOST_SDS_BEYOND_SAMPLE * self.scale
        with suppress(ValueError):
            if self.low - margin <= float(value) <= self.high + margin and (float(value) > 0 or not self.logged):
                return float(value)
        raise InputError(
            f"Covariate {self.name!r} takes a {'positive ' if self.logged else ''}number near the sample's, which lie "
            f"between {self.low:g} and {self.high:g}; {value!r} is not one.",
            field=field,
        )


class Term(Product):
    """A column of the design matrix, less its centre, with what priors and questions need to know of it."""

    centre: float = 0
    scale: float = 1
    on: list[Part] = Field(list(PARTS))
    moderator: bool = False  # the same for everyone in a study

    @property
    def numeric(self) -> bool:
        return any(factor.level is None for factor in self.factors)


def study_values(study: pl.Series, covariate: Covariate, field: str) -> pl.Series:
    """The column that a covariate's `by_study` stands for. It is blank for the studies that it leaves out."""
    names, given = study.unique().sort().to_list(), covariate.by_study or {}
    if unknown := [name for name in given if not find(name, names)]:
        raise InputError(f"There is no study {unknown[0]!r}, only {listing(names)}.", field=f"{field}.by_study")
    text = any(isinstance(value, str) for value in given.values())
    values = {find(name, names): as_label(value) if text else value for name, value in given.items()}
    column = study.replace_strict(values, default=None, return_dtype=pl.String if text else pl.Float64)
    return (one_spelling(column) if text else column).rename(covariate.name)


def covariate_values(column: pl.Series, covariate: Covariate, field: str) -> pl.Series:
    """Numbers for a numeric covariate, and text for a categorical one."""
    if covariate.when is not None:
        return matches(column, covariate.when, field).cast(pl.Float64)
    if covariate.categorical or covariate.reference is not None:
        return as_labels(column)
    return as_numbers(column, field) if column.dtype == pl.String and is_numeric(column) else column


def absent_value(values: pl.Series, covariate: Covariate, field: str) -> float | str:
    """What a study without the covariate is taken to have, given the other studies' values."""
    if values.dtype != pl.String:
        given = values if covariate.if_absent is None else pl.Series(covariate.name, [covariate.if_absent])
        return as_numbers(given, f"{field}.if_absent").sort()[0]
    levels = levels_of(values, covariate.reference, MOST_LEVELS, field, f"{field}.reference")
    wanted = levels[0] if covariate.if_absent is None else as_label(covariate.if_absent)
    return find(wanted, levels) or wanted


def term_matrix(terms: list[Term], columns: Columns, rows: int) -> Floats:
    """The terms' values, for the people in a fit or for new ones."""
    return design_matrix(terms, columns, rows) - [term.centre for term in terms]


def adds_to(columns: Floats, which: int) -> bool:
    """Whether one column is more than a mixture of the others."""
    scaled = columns / np.maximum(np.abs(columns).max(axis=0), 1e-300)
    others = np.delete(scaled, which, axis=1)
    return np.linalg.matrix_rank(scaled, rtol=1e-8) > (np.linalg.matrix_rank(others, rtol=1e-8) if others.size else 0)


def varies_within(study: pl.Series, values: pl.Series) -> bool:
    return pl.DataFrame({"study": study, "value": values}).n_unique() > study.n_unique()
