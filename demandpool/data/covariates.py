"""What a spec says of a person's covariates, and the terms that they make."""

from typing import Annotated, Any, Literal, get_args

import numpy as np
import polars as pl
from pydantic import BaseModel, BeforeValidator, Field

from demandpool.data.choice import ShortMatch, Value, as_numbers, matches
from demandpool.data.terms import (
    Columns,
    Factor,
    Product,
    design_matrix,
    expand,
    is_numeric,
    levels_of,
    refuse_collinear,
)
from demandpool.errors import InputError, listing
from demandpool.labels import as_label, as_labels, find, folded, one_spelling
from demandpool.types import Floats, Name, Strict

MOST_LEVELS, MOST_TERMS = 20, 40
FEWEST_AT_AN_END = 5


Part = Literal["stopping", "intensity", "alpha"]
PARTS: tuple[Part, ...] = get_args(Part)


class Covariate(Strict):
    name: Name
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


def _as_covariate(value: Any) -> Any:
    return {"name": value} if isinstance(value, str) else value


ShortCovariate = Annotated[Covariate, BeforeValidator(_as_covariate, json_schema_input_type=Name | Covariate)]


class Term(BaseModel):
    """A column of the design matrix, less its centre, with what priors and questions need to know of it."""

    covariate: str
    level: str | None = None
    reference: str | None = None
    centre: float = 0
    scale: float = 1
    low: float = 0
    high: float = 1
    two_valued: bool = False  # a number that is only ever `low` or `high`
    on: list[Part] = list(PARTS)
    moderator: bool = False  # the same for everyone in a study

    @property
    def factor(self) -> Factor:
        return Factor(self.covariate, self.level)

    @property
    def name(self) -> str:
        return self.factor.name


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


def design(
    covariates: list[Covariate], columns: list[pl.Series], study: pl.Series, centred: bool
) -> tuple[list[Term], Floats]:
    """The terms, and the matrix of their values, for the people in a fit."""
    if len({folded(covariate.name) for covariate in covariates}) < len(covariates):
        raise InputError("A covariate is named twice.", field="spec.covariates")
    named = {
        covariate.name: values.rename(covariate.name) for covariate, values in zip(covariates, columns, strict=True)
    }
    levels = {}
    for index, covariate in enumerate(covariates):
        name, field = covariate.name, f"spec.covariates.{index}"
        if named[name].n_unique() == 1:
            raise InputError(
                f"Covariate {name!r} is the same for everyone in the fit, so it has no effect.", field=field
            )
        if named[name].dtype == pl.String:
            first, *others = levels_of(named[name], covariate.reference, MOST_LEVELS, field, f"{field}.reference")
            levels[name] = [first, *sorted(others)]
    terms = []
    for product in expand([(name,) for name in named], levels, MOST_TERMS, "spec.covariates", intercept=True):
        ((name, level),) = product.factors
        covariate = next(each for each in covariates if each.name == name)
        details = _number_details(named[name], centred) if level is None else {"reference": levels[name][0]}
        on, moderator = [part for part in PARTS if part in covariate.on], not varies_within(study, named[name])
        terms.append(Term(covariate=name, level=level, on=on, moderator=moderator, **details))
    matrix = term_matrix(terms, named, len(study))
    for part in PARTS:
        if used := [index for index, term in enumerate(terms) if part in term.on]:
            names = [terms[index].name for index in used]
            refuse_collinear(matrix[:, used] - matrix[:, used].mean(axis=0), names, "spec.covariates")
    return terms, matrix


def term_matrix(terms: list[Term], columns: Columns, rows: int) -> Floats:
    """The terms' values, for the people in a fit or for new ones."""
    return design_matrix([Product(factors=[term.factor]) for term in terms], columns, rows) - [
        term.centre for term in terms
    ]


def adds_to(columns: Floats, which: int) -> bool:
    """Whether one column is more than a mixture of the others."""
    scaled = columns / np.maximum(np.abs(columns).max(axis=0), 1e-300)
    others = np.delete(scaled, which, axis=1)
    return np.linalg.matrix_rank(scaled, rtol=1e-8) > (np.linalg.matrix_rank(others, rtol=1e-8) if others.size else 0)


def varies_within(study: pl.Series, values: pl.Series) -> bool:
    return pl.DataFrame({"study": study, "value": values}).n_unique() > study.n_unique()


def _number_details(values: pl.Series, centred: bool) -> dict[str, Any]:
    numbers = values.to_numpy()
    centre = numbers.mean() if centred else 0
    if values.n_unique() == 2:
        # An indicator keeps its natural unit, so that 0/1 and no/yes get the same prior.
        return {
            "centre": centre,
            "scale": np.ptp(numbers),
            "low": numbers.min(),
            "high": numbers.max(),
            "two_valued": True,
        }
    return {"centre": centre, "scale": numbers.std(), "low": -_top(-numbers), "high": _top(numbers)}


def _top(numbers: Floats) -> float:
    """The highest, rounded up by under half an SD where it would give away the value of one of a few people."""
    if (numbers == numbers.max()).sum() >= FEWEST_AT_AN_END:
        return numbers.max()
    power = 10 ** np.floor(np.log10(numbers.std() / 2))
    step = max(each * power for each in (1, 2, 5) if each == 1 or each * power <= numbers.std() / 2)
    return max(np.ceil(numbers.max() / step) * step, numbers.max())
