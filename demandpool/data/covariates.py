"""From the columns that a spec names to the terms of a model."""

import operator

import numpy as np
import polars as pl

from demandpool.demand.model.spec import Covariate, Match
from demandpool.demand.model.structure import PARTS, Term
from demandpool.errors import InputError, listing
from demandpool.labels import as_label, as_labels, find, folded, one_spelling
from demandpool.types import Floats

MOST_LEVELS, MOST_TERMS = 20, 40
FEWEST_AT_AN_END = 5
BOUNDS = {"at_least": operator.ge, "at_most": operator.le, "above": operator.gt, "below": operator.lt}


def matches(values: pl.Series, match: Match, field: str, must_occur: bool = True) -> pl.Series:
    """Whether each value meets the test; null where it is blank."""
    met = values.is_not_null()
    if match.one_of is not None:
        labels = as_labels(values)
        known = labels.drop_nulls().unique().sort().to_list()
        wanted = [find(as_label(value), known) for value in match.one_of]
        if must_occur and None in wanted:
            raise InputError(
                f"No row has {as_label(match.one_of[wanted.index(None)])!r} as its {values.name!r}. "
                f"The values there are {listing(known)}.",
                field=field,
            )
        met &= labels.is_in([label for label in wanted if label is not None])
    for name, compare in BOUNDS.items():
        if (bound := getattr(match, name)) is not None:
            met &= compare(_numbers(values, field), bound)
    return pl.select(pl.when(values.is_not_null()).then(met)).to_series()


def _numbers(values: pl.Series, field: str) -> pl.Series:
    numbers = values.cast(pl.Float64, strict=False)
    text = values.filter(values.is_not_null() & ~numbers.is_finite().fill_null(False))
    if len(text):
        raise InputError(
            f"Column {values.name!r} holds text among its numbers: {listing(text.unique().sort())}. "
            "Correct these, or declare them as missing codes when the file is read.",
            field=field,
        )
    return numbers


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
    distinct = column.drop_nulls().unique()
    # One age typed as "twenty" must not turn age into sixty groups.
    if column.dtype == pl.String and distinct.cast(pl.Float64, strict=False).count() > len(distinct) / 2:
        return _numbers(column, field)
    return column


def design(
    covariates: list[Covariate], columns: list[pl.Series], study: pl.Series, centred: bool
) -> tuple[list[Term], Floats]:
    """The terms, and the matrix of their values, for the people in a fit."""
    if len({folded(covariate.name) for covariate in covariates}) < len(covariates):
        raise InputError("A covariate is named twice.", field="spec.covariates")
    terms: list[Term] = []
    matrix: list[Floats] = [np.empty((len(study), 0))]
    for index, (covariate, values) in enumerate(zip(covariates, columns, strict=True)):
        for term in _terms(covariate, values, centred, f"spec.covariates.{index}"):
            terms.append(term.model_copy(update={"moderator": not varies_within(study, values)}))
            matrix.append(term_values(term, values)[:, None])
    if len(terms) > MOST_TERMS:
        raise InputError(f"The covariates make {len(terms)} terms; the limit is {MOST_TERMS}.", field="spec.covariates")
    joined = np.hstack(matrix)
    _refuse_collinear(terms, joined)
    return terms, joined


def term_values(term: Term, values: pl.Series) -> Floats:
    return (values - term.centre if term.level is None else values == term.level).to_numpy()


def adds_to(columns: Floats, which: int) -> bool:
    """Whether one column is more than a mixture of the others."""
    scaled = columns / np.maximum(np.abs(columns).max(axis=0), 1e-300)
    others = np.delete(scaled, which, axis=1)
    return np.linalg.matrix_rank(scaled, rtol=1e-8) > (np.linalg.matrix_rank(others, rtol=1e-8) if others.size else 0)


def varies_within(study: pl.Series, values: pl.Series) -> bool:
    return pl.DataFrame({"study": study, "value": values}).n_unique() > study.n_unique()


def _terms(covariate: Covariate, values: pl.Series, centred: bool, field: str) -> list[Term]:
    name, on = covariate.name, [part for part in PARTS if part in covariate.on]
    if values.n_unique() == 1:
        raise InputError(f"Covariate {name!r} is the same for everyone in the fit, so it has no effect.", field=field)
    if values.dtype != pl.String:
        numbers = values.to_numpy()
        # An indicator keeps its natural unit, so that 0/1 and no/yes get the same prior.
        two_valued = values.n_unique() == 2
        low, high = (numbers.min(), numbers.max()) if two_valued else (-_top(-numbers), _top(numbers))
        centre, scale = numbers.mean() if centred else 0, high - low if two_valued else numbers.std()
        return [Term(covariate=name, centre=centre, scale=scale, low=low, high=high, two_valued=two_valued, on=on)]
    levels = values.rename("level").value_counts().sort(["count", "level"], descending=[True, False])["level"].to_list()
    if len(levels) > MOST_LEVELS:
        raise InputError(f"Covariate {name!r} has {len(levels)} levels; the limit is {MOST_LEVELS}.", field=field)
    reference = levels[0] if covariate.reference is None else find(as_label(covariate.reference), levels)
    if reference is None:
        raise InputError(
            f"Nobody in the fit has the level {covariate.reference!r} of {name!r}. Its levels are {listing(levels)}.",
            field=f"{field}.reference",
        )
    return [Term(covariate=name, level=level, reference=reference, on=on) for level in sorted({*levels} - {reference})]


def _top(numbers: Floats) -> float:
    """The highest, rounded up by under half an SD where it would give away the value of one of a few people."""
    if (numbers == numbers.max()).sum() >= FEWEST_AT_AN_END:
        return numbers.max()
    power = 10 ** np.floor(np.log10(numbers.std() / 2))
    step = max(each * power for each in (1, 2, 5) if each == 1 or each * power <= numbers.std() / 2)
    return max(np.ceil(numbers.max() / step) * step, numbers.max())


def _refuse_collinear(terms: list[Term], matrix: Floats) -> None:
    standard = (matrix - matrix.mean(axis=0)) / matrix.std(axis=0)
    for part in PARTS:
        used = [index for index, term in enumerate(terms) if part in term.on]
        for count, index in enumerate(used, start=1):
            if np.linalg.matrix_rank(standard[:, used[:count]], rtol=1e-8) < count:
                raise InputError(
                    f"The term {terms[index].name!r} follows exactly from "
                    f"{listing(terms[earlier].name for earlier in used[: count - 1])}, "
                    "so their effects cannot be told apart. Leave one out.",
                    field="spec.covariates",
                )
