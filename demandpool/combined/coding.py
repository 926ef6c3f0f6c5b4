"""How a fit turns columns into arrays. It is stored, so that later rows are read as the fitted ones were."""

from collections.abc import Callable

import numpy as np
import polars as pl
from pydantic import BaseModel

from demandpool.combined.rows import Outcomes, Rows
from demandpool.combined.spec import CombinedSpec
from demandpool.data.terms import INTERCEPT, Columns, Levels, Product, design_matrix
from demandpool.errors import InputError, listing
from demandpool.labels import as_label, as_labels, find
from demandpool.types import Bools, Floats, Ints

MOST_COUNT, MOST_TRIALS, LARGEST, SMALLEST = 1_000_000, 1000, 1e12, 1e-12
YES_OR_NO = {"1": 1, "yes": 1, "true": 1, "y": 1, "0": 0, "no": 0, "false": 0, "n": 0}

ErrorAt = Callable[[int, str, str], InputError]  # from a row's position, a column and a cause


class CheckedColumns:
    """Columns with no blanks, read with errors that say where."""

    def __init__(self, columns: Columns, size: int, error_at: ErrorAt) -> None:
        self.columns, self.size, self.error_at = columns, size, error_at

    def refuse(self, wrong: Bools, name: str, cause: str) -> None:
        if wrong.any():
            first, others = int(wrong.argmax()), int(wrong.sum()) - 1
            more = f" The same goes for {others:,} more." if others else ""
            raise self.error_at(first, name, f"{as_label(self.columns[name][first])[:40]!r} {cause}{more}")

    def numbers(self, name: str) -> Floats:
        values = self.columns[name].cast(pl.Float64, strict=False).to_numpy()
        self.refuse(~np.isfinite(values), name, "is not a number. Correct it, or declare it as a missing code.")
        self.refuse(np.abs(values) > LARGEST, name, f"is above the limit of {LARGEST:g}.")
        return values

    def counts(self, name: str, what: str, most: int) -> Ints:
        values = self.numbers(name)
        self.refuse(values < 0, name, f"is negative, which {what} cannot be.")
        self.refuse(values != np.round(values), name, f"is not a whole number, which {what} must be.")
        self.refuse(values > most, name, f"is above the limit of {most:,} for {what}.")
        return values.astype(int)

    def logs(self, name: str, what: str, if_zero: str) -> Floats:
        values = self.numbers(name)
        self.refuse(values < 0, name, f"is negative, which {what} cannot be.")
        self.refuse(values < SMALLEST, name, f"is zero, and {what} must be positive. {if_zero}")
        return np.log(values)

    def labels(self, name: str, known: list[str], cause: str) -> pl.Series:
        """In the spelling of `known`."""
        labels = as_labels(self.columns[name])
        distinct = labels.unique().sort().head(1000)
        found = labels.replace_strict(
            {each: find(each, known) for each in distinct}, default=None, return_dtype=pl.String
        )
        self.refuse(found.is_null().to_numpy(), name, cause)
        return found

    def flags(self, name: str, codes: dict[str, int], advice: str) -> Ints:
        expected = "0 or 1, nor yes or no" if codes == YES_OR_NO else f"one of {listing(codes)}"
        labels = self.labels(name, list(codes), f"is not {expected}. {advice}".strip())
        return labels.replace_strict(codes, return_dtype=pl.Int64).to_numpy()


def read_outcomes(spec: CombinedSpec, codes: dict[str, int], cells: CheckedColumns, observed: bool = True) -> Outcomes:
    """`codes` are those of the binary outcome, or of the event. Rows not yet observed get a count of 0 at time 1."""
    count, trials = np.zeros(cells.size, int), np.ones(cells.size, int)
    log_time: Floats = np.zeros(cells.size)
    if spec.trials:
        trials = cells.counts(spec.trials, "a number of trials", MOST_TRIALS)
    if not observed:
        return Outcomes(count, trials, log_time)
    if spec.family == "poisson":
        count = cells.counts(spec.outcome, "a count", MOST_COUNT)
    elif spec.family == "weibull":
        log_time = cells.logs(spec.outcome, "a time", "If it was rounded down, give half the unit of time instead.")
        count = (
            cells.flags(spec.event, codes, "Say which value is an event as `event_value`.") if spec.event else trials
        )
    elif spec.trials:
        count = cells.counts(spec.outcome, "a number of successes", MOST_COUNT)
        cells.refuse(count > trials, spec.outcome, f"is more successes than the trials in {spec.trials!r}.")
    else:
        count = cells.flags(spec.outcome, codes, "Name the column of `trials`, or say which value is a `success`.")
    return Outcomes(count, trials, log_time)


def read_offset(spec: CombinedSpec, cells: CheckedColumns) -> Floats:
    if spec.exposure is None:
        return np.zeros(cells.size)
    return cells.logs(spec.exposure, "an exposure", "No event can happen in no time.")


class Coding(BaseModel):
    spec: CombinedSpec  # with each column named as the data name it
    terms: list[Product]
    levels: Levels
    codes: dict[str, int]
    basis: list[list[float]]  # times the working coefficients, the terms' own and then rho
    slope_centre: float = 0
    slope_scale: float = 1

    @property
    def predictors(self) -> list[str]:
        names = [each.column for term in self.terms for each in term.factors] + [self.spec.slope]
        return [name for name in dict.fromkeys(names) if name]

    @property
    def effect_names(self) -> list[str]:
        if self.spec.slope:
            return [INTERCEPT, self.spec.slope]
        return [INTERCEPT] if self.spec.normal else []

    def effect_basis(self) -> Floats:
        """Times the working effects, a subject's intercept and slope in the data's own units."""
        size = len(self.effect_names)
        return np.array([[1, -self.slope_centre / self.slope_scale], [0, 1 / self.slope_scale]])[:size, :size]

    def rows(self, cells: CheckedColumns, sizes: Ints, observed: bool = True) -> Rows:
        spec = self.spec
        columns = {
            name: cells.labels(name, known, f"is none of the fit's levels, which are {listing(known)}.")
            if (known := self.levels.get(name))
            else pl.Series(cells.numbers(name))
            for name in self.predictors
        }
        for name in {each.column for term in self.terms for each in term.factors if each.log}:
            cells.refuse(columns[name].to_numpy() <= 0, name, "is not positive, so it has no log.")
        outcomes = read_outcomes(spec, self.codes, cells, observed)
        x, z = design_matrix(self.terms, columns, cells.size), np.ones((cells.size, 1))
        if spec.family == "weibull":
            x = np.column_stack([x, outcomes.log_time])
        if spec.slope:
            z = np.column_stack([z, (cells.numbers(spec.slope) - self.slope_centre) / self.slope_scale])
        return Rows(sizes, x @ np.array(self.basis), z, read_offset(spec, cells), outcomes)
