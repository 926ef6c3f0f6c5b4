"""From the columns that a spec names to the columns of a design matrix. No text is ever evaluated."""

from collections.abc import Iterable, Mapping
from itertools import combinations, product
from math import prod

import numpy as np
import polars as pl
from pydantic import BaseModel

from demandpool.errors import InputError, LimitError, listing
from demandpool.labels import as_label, find
from demandpool.types import Floats

MOST_LEVELS, MOST_TERMS, MOST_FACTORS = 50, 60, 4
COLLINEAR = 1e-9
INTERCEPT = "(Intercept)"

Product = tuple[str, ...]
Levels = dict[str, list[str]]  # of each categorical column, with the reference first


class DesignTerm(BaseModel):
    """A product of numeric columns and of indicators of levels. The intercept is the empty product."""

    factors: list[tuple[str, str | None]]

    @property
    def name(self) -> str:
        return ":".join(name if level is None else f"{name}[{level}]" for name, level in self.factors) or INTERCEPT


def factor_names(term: str | list[str], columns: Iterable[str], field: str) -> list[str]:
    if isinstance(term, list):
        return term
    names = [term] if find(term, columns) else [name.strip() for name in term.split(":")]
    if len(names) > MOST_FACTORS:
        raise LimitError(f"A term multiplies {len(names)} columns; the limit is {MOST_FACTORS}.", field=field)
    return names


def levels_of(values: pl.Series, reference: float | str | None) -> list[str]:
    name = values.name
    counts = values.rename("level").value_counts().sort(["count", "level"], descending=[True, False])
    if len(counts) > MOST_LEVELS:
        raise LimitError(f"Column {name!r} has {len(counts):,} levels; the limit is {MOST_LEVELS}.", field="spec.fixed")
    levels = counts["level"].to_list()
    first = levels[0] if reference is None else find(as_label(reference), levels)
    if first is None:
        raise InputError(
            f"No row in the fit has the level {as_label(reference or 0)!r} of {name!r}. "
            f"Its levels are {listing(levels)}.",
            field=f"spec.reference.{name}",
        )
    return [first, *_in_order({*levels} - {first})]


def _in_order(levels: Iterable[str]) -> list[str]:
    return sorted(levels, key=lambda level: (len(level) * level.isdecimal(), level))


def _coded(levels: list[str], keep_reference: bool) -> list[str]:
    return _in_order(levels) if keep_reference else levels[1:]


def expand(products: list[Product], levels: Levels) -> list[DesignTerm]:
    """A categorical column leaves out its reference level wherever a simpler term already stands for it."""
    covered: set[tuple[Product, Product]] = set()
    terms: dict[Product, list[DesignTerm]] = {}
    for names in sorted(products, key=len):
        groups, numbers = sorted({*names} & {*levels}), tuple(sorted(name for name in names if name not in levels))
        wanted = [(numbers, some) for size in range(len(groups) + 1) for some in combinations(groups, size)]
        codings = _merged([dict.fromkeys(some, False) for key in wanted if key not in covered for some in key[1:]])
        covered.update(wanted)
        terms[names] = []
        for coding in codings:
            choices: list[list[tuple[str, str | None]]] = [
                [(name, level) for level in _coded(levels[name], coding[name])] if name in levels else [(name, None)]
                for name in names
                if name in coding or name not in levels
            ]
            if sum(map(len, terms.values())) + prod(map(len, choices)) > MOST_TERMS:
                raise LimitError(f"`fixed` makes more than {MOST_TERMS} terms, which is the limit.", field="spec.fixed")
            terms[names] += [DesignTerm(factors=list(factors)) for factors in product(*choices)]
    return [term for names in products for term in terms[names]]


def _merged(codings: list[dict[str, bool]]) -> list[dict[str, bool]]:
    """A coding says which columns keep every level. A term, and its product with contrasts, make one with all."""
    for short, long in combinations(codings, 2):
        if len(long) == len(short) + 1 and short.items() <= long.items():
            (extra,) = long.keys() - short.keys()
            if not long[extra]:
                return _merged(
                    [each | {extra: True} if each is long else each for each in codings if each is not short]
                )
    return codings


def design_matrix(terms: list[DesignTerm], columns: Mapping[str, pl.Series], rows: int) -> Floats:
    matrix = np.ones((rows, len(terms)))
    for index, term in enumerate(terms):
        for name, level in term.factors:
            matrix[:, index] *= (columns[name] if level is None else columns[name] == level).to_numpy()
    return matrix


def orthogonalising(matrix: Floats, names: list[str]) -> Floats:
    """The triangular matrix that makes the columns orthogonal with mean square 1; or else say which are collinear."""
    if len(matrix) <= len(names):
        raise InputError(f"{len(names)} coefficients need more rows than {len(matrix)}.", field="spec.fixed")
    sizes = np.sqrt((matrix**2).mean(axis=0))
    triangle = np.linalg.qr(matrix / np.where(sizes, sizes, 1), mode="r") / np.sqrt(len(matrix))
    for index, name in enumerate(names):
        if not sizes[index]:
            raise InputError(f"The term {name!r} is 0 in every row, so it has no effect.", field="spec.fixed")
        if abs(triangle[index, index]) < COLLINEAR:
            shares = np.linalg.solve(triangle[:index, :index], triangle[:index, index])
            others = [names[each] for each in np.flatnonzero(np.abs(shares) > 1e-6)]
            cause = "is the same in every row, and so is" if others == [INTERCEPT] else "is"
            raise InputError(
                f"The term {name!r} {cause} collinear with {listing(others)}: it follows exactly from "
                f"{'them' if others[1:] else 'it'}, so their effects cannot be told apart. Leave one out.",
                field="spec.fixed",
            )
    return np.linalg.inv(triangle * np.sign(np.diag(triangle))[:, None] * sizes)
