"""From the columns that a spec names to the columns of a design matrix. No text is ever evaluated.

Every model's matrix is made in the same steps. `levels_of` fixes each categorical column's levels, and
`numeric_factors` each number's log or spline. `expand` turns the spec's terms into products of factors, and
`design_matrix` evaluates those, on the fit's rows or on later ones.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations, product
from math import prod
from typing import NamedTuple

import numpy as np
import polars as pl
from pydantic import BaseModel

from demandpool.data.transforms import Transformed, spline_weights
from demandpool.errors import InputError, LimitError, listing
from demandpool.labels import as_label, find, in_order
from demandpool.types import Floats, Ints

MOST_FACTORS = 4
COLLINEAR = 1e-9
INTERCEPT = "(Intercept)"

Columns = Mapping[str, pl.Series]
ColumnNames = tuple[str, ...]  # the columns that a spec multiplies together
Levels = dict[str, list[str]]  # of each categorical column, with the reference first


class Factor(NamedTuple):
    """The indicator of one level of a categorical column; or a numeric column, its log or one term of its spline."""

    column: str
    level: str | None = None
    log: bool = False
    knots: tuple[float, ...] = ()  # of a spline, after any log
    knot: int = 0  # the one at which this term is 1; at the others it is 0
    origin: float = 0  # taken from it last

    @property
    def name(self) -> str:
        if self.level is not None:
            return f"{self.column}[{self.level}]"
        number = f"log({self.column})" if self.log else self.column
        return f"spline({number})[{self.knot}]" if self.knots else number

    def values(self, columns: Columns) -> Floats:
        column = columns[self.column]
        if self.level is not None:
            return (column == self.level).to_numpy()
        numbers = np.log(column.to_numpy()) if self.log else column.to_numpy()
        return (spline_weights(numbers, self.knots)[:, self.knot] if self.knots else numbers) - self.origin


class Product(BaseModel):
    """One column of a design matrix. The intercept is the product of no factors."""

    factors: list[Factor]

    @property
    def name(self) -> str:
        return ":".join(factor.name for factor in self.factors) or INTERCEPT

    @property
    def columns(self) -> set[str]:
        return {factor.column for factor in self.factors}

    def values(self, columns: Columns, rows: int) -> Floats:
        return prod((factor.values(columns) for factor in self.factors), start=np.ones(rows))


def numeric_factors(wanted: Transformed, numbers: Floats, owner: Ints, field: str) -> list[Factor]:
    """`owner` numbers each row's person."""
    factor = Factor(wanted.name, log=wanted.transform == "log", knots=wanted.knots(numbers, owner, field))
    return [factor._replace(knot=knot) for knot in range(1, len(factor.knots))] or [factor]


def is_numeric(values: pl.Series) -> bool:
    """Whether most values are numbers: one age typed as "twenty" must not turn age into sixty groups."""
    distinct = values.drop_nulls().unique()
    return distinct.cast(pl.Float64, strict=False).count() > len(distinct) / 2


def factor_names(term: str | list[str], columns: Iterable[str], field: str) -> list[str]:
    if isinstance(term, list):
        return term
    names = [term] if find(term, columns) else [name.strip() for name in term.split(":")]
    if len(names) > MOST_FACTORS:
        raise LimitError(f"A term multiplies {len(names)} columns; the limit is {MOST_FACTORS}.", field=field)
    return names


def levels_of(
    values: pl.Series, reference: float | str | None, most: int, field: str, reference_field: str
) -> list[str]:
    """The reference, by default the commonest level, and then the others in order."""
    name = values.name
    counts = dict(values.rename("level").value_counts().rows())
    if len(counts) > most:
        raise LimitError(f"Column {name!r} has {len(counts):,} levels; the limit is {most}.", field=field)
    levels = in_order(counts)
    first = max(levels, key=counts.__getitem__) if reference is None else find(as_label(reference), levels)
    if first is None:
        raise InputError(
            f"No row in the fit has the level {as_label(reference or 0)!r} of {name!r}. "
            f"Its levels are {listing(levels)}.",
            field=reference_field,
        )
    return [first, *(level for level in levels if level != first)]


def expand(
    wanted: list[ColumnNames],
    levels: Levels,
    numbers: dict[str, list[Factor]],
    most: int,
    field: str,
    intercept: bool = False,
) -> dict[ColumnNames, list[Product]]:
    """The products that stand for each of a spec's terms, in the spec's order.

    A categorical column leaves out its reference level wherever a simpler term already stands for it.
    `intercept` says that the model has an intercept of its own, outside this matrix.
    """
    covered: set[tuple[ColumnNames, ColumnNames]] = {((), ())} if intercept else set()
    products: dict[ColumnNames, list[Product]] = {}
    for names in sorted(wanted, key=len):
        for name in names:
            if names.count(name) > 1 and (name in levels or len(numbers[name]) > 1):
                cause = "is categorical" if name in levels else "is a spline"
                raise InputError(f"Column {name!r} {cause}, and has no square.", field=field)
        groups, numeric = sorted({*names} & {*levels}), tuple(sorted(name for name in names if name not in levels))
        subsets = [some for size in range(len(groups) + 1) for some in combinations(groups, size)]
        codings = _merged([dict.fromkeys(some, False) for some in subsets if (numeric, some) not in covered])
        covered.update((numeric, some) for some in subsets)
        products[names] = []
        for coding in codings:
            choices = [
                _indicators(name, levels[name], coding[name]) if name in levels else numbers[name]
                for name in names
                if name in coding or name not in levels
            ]
            if sum(map(len, products.values())) + prod(map(len, choices)) > most:
                raise LimitError(f"The spec makes more than {most} terms, which is the limit.", field=field)
            products[names] += [Product(factors=list(factors)) for factors in product(*choices)]
    return {names: products[names] for names in wanted}


def _indicators(column: str, levels: list[str], keeps_reference: bool) -> list[Factor]:
    return [Factor(column, level) for level in (in_order(levels) if keeps_reference else levels[1:])]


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


def design_matrix(products: Sequence[Product], columns: Columns, rows: int) -> Floats:
    matrix = np.empty((rows, len(products)))
    for index, each in enumerate(products):
        matrix[:, index] = each.values(columns, rows)
    return matrix


def refuse_collinear(matrix: Floats, names: list[str], field: str) -> Floats:
    """Name the first column that follows from earlier ones. If none does, give R, where R'R = X'X / rows."""
    sizes = np.sqrt((matrix**2).mean(axis=0))
    triangle = np.linalg.qr(matrix / np.where(sizes, sizes, 1), mode="r") / np.sqrt(len(matrix))
    for index, name in enumerate(names):
        if not sizes[index]:
            raise InputError(f"The term {name!r} is 0 in every row, so it has no effect.", field=field)
        if abs(triangle[index, index]) < COLLINEAR:
            shares = np.linalg.solve(triangle[:index, :index], triangle[:index, index])
            others = [names[each] for each in np.flatnonzero(np.abs(shares) > 1e-6)]
            cause = "is the same in every row, and so is" if others == [INTERCEPT] else "is"
            raise InputError(
                f"The term {name!r} {cause} collinear with {listing(others)}: it follows exactly from "
                f"{'them' if others[1:] else 'it'}, so their effects cannot be told apart. Leave one out.",
                field=field,
            )
    return triangle * np.sign(np.diag(triangle))[:, None] * sizes
