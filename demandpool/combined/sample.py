"""From datasets and a spec to the rows of a fit, refusing all that could only fail."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import polars as pl

from demandpool.combined.coding import YES_OR_NO, CheckedColumns, Coding, read_outcomes
from demandpool.combined.model import Model
from demandpool.combined.profiles import default_profiles
from demandpool.combined.records import Profile, read_profiles
from demandpool.combined.results import RowLedger
from demandpool.combined.rows import Outcomes, Rows
from demandpool.combined.selection import ChosenRows, choose_rows
from demandpool.combined.separation import refuse_separation
from demandpool.combined.spec import CombinedSpec
from demandpool.data.dataset import Dataset
from demandpool.data.terms import (
    Columns,
    Factor,
    design_matrix,
    expand,
    is_numeric,
    levels_of,
    numeric_factors,
    refuse_collinear,
)
from demandpool.data.transforms import Transformed
from demandpool.errors import InputError, LimitError, listing
from demandpool.labels import as_label, as_labels, find
from demandpool.types import Floats

MOST_ROWS = {"ml": 500_000, "bayes": 50_000}
MOST_LEVELS, MOST_TERMS = 50, 60
MOST_BAYES_SUBJECTS, MOST_TRIALS_IN_ALL, FEW_SUBJECTS = 5000, 5_000_000, 20
NO_EVENTS = {"poisson": "Every count is 0", "weibull": "Every time is censored", "binomial": "Every trial failed"}


@dataclass(frozen=True)
class CombinedSample:
    coding: Coding
    model: Model  # the largest that the spec asks for
    rows: Rows
    subjects: pl.DataFrame  # study, id and the store's key
    places: list[int]  # of each row in its table, from 1
    profiles: list[Profile]
    ledger: RowLedger
    notes: list[str]
    data_hash: str

    @property
    def spec(self) -> CombinedSpec:
        return self.coding.spec


def prepare(datasets: list[Dataset], spec: CombinedSpec) -> CombinedSample:
    chosen = choose_rows(datasets, spec)
    spec, cells = chosen.spec, chosen.cells
    if cells.size > MOST_ROWS[spec.method]:
        raise LimitError(
            f"The fit has {cells.size:,} rows; the limit for method {spec.method!r} is {MOST_ROWS[spec.method]:,}.",
            field="datasets",
        )
    codes = _codes(spec, cells.columns)
    outcomes = read_outcomes(spec, codes, cells)
    _refuse_constant(spec, outcomes)
    coding = _coding(chosen, codes, outcomes)
    rows = coding.rows(cells, chosen.sizes)
    model = Model(
        spec.family,
        len(coding.basis),
        spec.conjugate,
        len(coding.effect_names),
        binary=spec.family == "binomial" and bool(outcomes.trials.max() == 1),
        phi=spec.phi,
        rho_scale=coding.basis[-1][-1],
    )
    _refuse_unfittable(spec, model, rows)
    wanted = default_profiles(coding, cells, rows) if spec.profiles is None else spec.profiles
    profiles = read_profiles(coding, model, wanted, "spec.profiles")
    notes = chosen.notes + _notes(coding, model, rows, len(datasets))
    return CombinedSample(
        coding, model, rows, chosen.subjects, chosen.places, profiles, chosen.ledger, notes, chosen.data_hash
    )


def rows_of(datasets: list[Dataset], spec: CombinedSpec, ids: Iterable[str]) -> list[dict[str, Any]]:
    """The rows that a fit uses of these subjects, as a request for scores takes them."""
    chosen = choose_rows(datasets, spec, only=list(ids))
    if not chosen.cells.size:
        return []
    labels = chosen.subjects[np.repeat(np.arange(len(chosen.sizes)), chosen.sizes)]
    columns = {"study": labels["study"], **chosen.cells.columns, chosen.spec.subject or "id": labels["id"]}
    return pl.DataFrame(columns).to_dicts()


def _codes(spec: CombinedSpec, columns: Columns) -> dict[str, int]:
    field, name, value = "success", spec.outcome, spec.success
    if spec.event:
        field, name, value = "event_value", spec.event, spec.event_value
    if value is None:
        return YES_OR_NO
    labels = as_labels(columns[name]).unique().sort().to_list()
    if (chosen := find(as_label(value), labels)) is None or len(labels) > 2:
        raise InputError(
            f"Column {name!r} must hold {as_label(value)!r} and one other value. It holds {listing(labels)}.",
            field=f"spec.{field}",
        )
    return {label: int(label == chosen) for label in labels}


def _refuse_constant(spec: CombinedSpec, outcomes: Outcomes) -> None:
    cause = None
    if not outcomes.count.any():
        cause = NO_EVENTS[spec.family]
    elif spec.family == "binomial" and (outcomes.count == outcomes.trials).all():
        cause = "Every trial succeeded"
    elif spec.family == "weibull" and not np.ptp(outcomes.log_time):
        cause = "Every time is the same"
    if cause:
        raise InputError(f"{cause}, so there is nothing to estimate.", column=spec.outcome, field="spec.outcome")


def _coding(chosen: ChosenRows, codes: dict[str, int], outcomes: Outcomes) -> Coding:
    spec, cells = chosen.spec, chosen.cells
    columns = {name: _predictor(name, spec, cells) for names in chosen.products for name in names}
    levels = {
        name: levels_of(values, spec.reference.get(name), MOST_LEVELS, "spec.fixed", f"spec.reference.{name}")
        for name, values in columns.items()
        if values.dtype == pl.String
    }
    numbers = {name: [Factor(name)] for name in columns.keys() - levels.keys()}
    subject = np.repeat(np.arange(len(chosen.sizes)), chosen.sizes)
    for index, (term, names) in enumerate(zip(spec.fixed, chosen.products, strict=True)):
        field = f"spec.fixed.{index}"
        if constant := [name for name in names if len(levels.get(name, [])) == 1]:
            raise InputError(f"Column {constant[0]!r} is the same in every row.", field=field)
        if isinstance(term, Transformed):
            term, values = term.model_copy(update={"name": names[0]}), columns[names[0]].to_numpy()
            term.refuse_unsuited(None if term.name in levels else values, field)
            numbers[term.name] = numeric_factors(term, values, subject, field)
    wanted = [(), *chosen.products] if spec.intercept else chosen.products
    terms = list(chain(*expand(wanted, levels, numbers, MOST_TERMS, "spec.fixed").values()))
    matrix, labels = design_matrix(terms, columns, cells.size), [term.name for term in terms]
    basis = _orthogonalising(matrix, labels)
    refuse_separation(matrix, labels, outcomes, spec.family)
    if spec.family == "weibull":
        basis = _orthogonalising(np.column_stack([matrix, outcomes.log_time]), [*labels, f"log({spec.outcome})"])
    slope = cells.numbers(spec.slope) if spec.slope else np.array([-1.0, 1.0])
    return Coding(
        spec=spec.model_copy(update={"reference": {name: known[0] for name, known in levels.items()}}),
        terms=terms,
        levels=levels,
        codes=codes,
        basis=basis.tolist(),
        slope_centre=slope.mean(),
        slope_scale=slope.std() or 1,
    )


def _predictor(name: str, spec: CombinedSpec, cells: CheckedColumns) -> pl.Series:
    """Numbers, or text for a categorical column."""
    values = cells.columns[name]
    if name in spec.categorical or name in spec.reference:
        return as_labels(values).rename(name)
    return pl.Series(name, cells.numbers(name)) if is_numeric(values) else values


def _orthogonalising(matrix: Floats, names: list[str]) -> Floats:
    """The triangular matrix that makes the columns orthogonal with mean square 1."""
    if len(matrix) <= len(names):
        raise InputError(f"{len(names)} coefficients need more rows than {len(matrix)}.", field="spec.fixed")
    return np.linalg.inv(refuse_collinear(matrix, names, "spec.fixed"))


def _refuse_unfittable(spec: CombinedSpec, model: Model, rows: Rows) -> None:
    subjects, outcomes = len(rows.sizes), rows.outcomes
    if spec.phi is not None and not model.binary:
        raise InputError("With more than one trial in a row phi is estimated, so leave it out.", field="spec.phi")
    if model.conjugate and spec.trials and outcomes.trials.sum() > MOST_TRIALS_IN_ALL:
        raise LimitError(f"With a beta effect the limit is {MOST_TRIALS_IN_ALL:,} trials in all.", field="spec.trials")
    if not model.effects:
        return
    if spec.method == "bayes" and subjects > MOST_BAYES_SUBJECTS:
        raise LimitError(f"The limit for method 'bayes' is {MOST_BAYES_SUBJECTS:,} subjects.", field="datasets")
    advice = "Check `subject`, or set `normal` to false."
    if subjects < 2 + model.effects:
        raise InputError(
            f"Variation between subjects needs {2 + model.effects} or more. {advice}", field="spec.subject"
        )
    if rows.sizes.max() == 1 and (model.binary or model.conjugate):
        other = "" if model.binary else " Setting `conjugate` to false would also do."
        raise InputError(
            f"Every subject has one row, so subjects' effects cannot be told from rows' own variation. {advice}{other}",
            field="spec.subject",
        )
    successes, trials = rows.by_subject @ outcomes.count, rows.by_subject @ outcomes.trials
    if model.family == "binomial" and ((successes == 0) | (successes == trials)).all():
        raise InputError(
            "Perfect separation by subject: each has only successes or only failures, so the variance between them "
            "would be infinite. Keep one row for each subject, and set `normal` to false.",
            field="spec.subject",
        )
    if spec.slope and (rows.z[:, 1] == rows.z[rows.first, 1][rows.subject]).all():
        raise InputError(f"{spec.slope!r} never changes within a subject, so none has a slope.", field="spec.slope")


def _notes(coding: Coding, model: Model, rows: Rows, datasets: int) -> list[str]:
    spec, notes = coding.spec, []
    if model.effects and len(rows.sizes) < FEW_SUBJECTS and spec.method == "ml":
        notes.append(
            f"With {len(rows.sizes)} subjects, large-sample intervals and tests may be too sure of themselves."
        )
    if spec.family == "weibull" and not spec.event:
        notes.append("The spec names no `event` column, so no time is taken as censored.")
    if spec.slope and not any(each.column == spec.slope for term in coding.terms for each in term.factors):
        notes.append(f"{spec.slope!r} is not in `fixed`, so subjects' slopes are taken to average 0.")
    if datasets > 1 and "study" not in coding.predictors:
        notes.append("The tables are pooled as one. Put `study` in `fixed` to give each its own intercept.")
    return notes
