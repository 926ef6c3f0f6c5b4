"""From a demand spec's covariates, and their values for a fit's tasks, to the model's terms."""

from itertools import combinations
from math import prod

import numpy as np
import polars as pl

from demandpool.data.covariates import (
    MOST_LEVELS,
    MOST_TERMS,
    PARTS,
    Covariate,
    Term,
    Variable,
    single_covariates,
    term_matrix,
    varies_within,
)
from demandpool.data.terms import (
    ColumnNames,
    Columns,
    Factor,
    expand,
    levels_of,
    numeric_factors,
    refuse_collinear,
)
from demandpool.errors import InputError
from demandpool.types import Floats, Ints


def design(
    covariates: list[Covariate], columns: Columns, study: pl.Series, person: Ints, centred: bool
) -> tuple[list[Variable], list[Term], Floats]:
    """Also the matrix of the terms' values. The covariates come from `with_products_resolved`."""
    variables, numbers = {}, {}
    for field, covariate in single_covariates(covariates):
        name, values = covariate.name, columns[covariate.name]
        variables[name] = _variable(covariate, values, person, field)
        variables[name].within_people = varies_within(pl.Series(person), values)
        if values.dtype != pl.String:
            numbers[name] = numeric_factors(covariate, values.to_numpy(), person, field)
    levels = {name: each.levels for name, each in variables.items() if each.levels}
    wanted = {tuple(each.of or [each.name]): each for each in covariates}
    terms = []
    for names, products in expand(list(wanted), levels, numbers, MOST_TERMS, "spec.covariates", intercept=True).items():
        on = [part for part in PARTS if part in wanted[names].on]
        moderator = not any(varies_within(study, columns[name]) for name in names)
        for product in products:
            factors = product.factors
            if centred and len(names) > 1 and _has_its_parts(names, list(wanted)):
                factors = [each._replace(origin=_origin(each, columns)) for each in factors]
            term = Term(factors=factors, on=on, moderator=moderator)
            term.scale = prod(_scale(each.values(columns)) for each in factors if each.level is None)
            if centred and term.numeric:
                term.centre = term.values(columns, len(study)).mean()
            terms.append(term)
    matrix = term_matrix(terms, columns, len(study))
    for part in PARTS:
        if used := [index for index, term in enumerate(terms) if part in term.on]:
            labels = [terms[index].name for index in used]
            refuse_collinear(matrix[:, used] - matrix[:, used].mean(axis=0), labels, "spec.covariates")
    return list(variables.values()), terms, matrix


def _variable(covariate: Covariate, values: pl.Series, person: Ints, field: str) -> Variable:
    name = covariate.name
    if values.n_unique() == 1:
        raise InputError(f"Covariate {name!r} is the same for everyone in the fit, so it has no effect.", field=field)
    numbers = None if values.dtype == pl.String else values.to_numpy()
    covariate.refuse_unsuited(numbers, field)
    if numbers is None:
        levels = levels_of(values, covariate.reference, MOST_LEVELS, field, f"{field}.reference")
        return Variable(name=name, levels=levels)
    two_valued, logged = values.n_unique() == 2, bool(covariate.transform)
    low, high = (numbers.min(), numbers.max()) if two_valued else covariate.ends(numbers, person)
    return Variable(name=name, low=low, high=high, scale=_scale(numbers), two_valued=two_valued, logged=logged)


def _scale(numbers: Floats) -> float:
    """An indicator keeps its natural unit, so that 0/1 and no/yes get the same prior."""
    return float(np.ptp(numbers) if len(np.unique(numbers)) == 2 else numbers.std())


def _has_its_parts(names: ColumnNames, wanted: list[ColumnNames]) -> bool:
    """Only then does it leave the model the same to measure a product's numbers from somewhere other than 0."""
    parts = (sorted(some) for size in range(1, len(names)) for some in combinations(names, size))
    return all(part in map(sorted, wanted) for part in parts)


def _origin(factor: Factor, columns: Columns) -> float:
    """The value of a product's number at which the simpler terms' effects, and so their priors, are stated."""
    if factor.level is not None:
        return 0
    values = factor.values(columns)
    return float(values.min() if len(np.unique(values)) == 2 else values.mean())
