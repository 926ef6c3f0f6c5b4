"""Estimates and predictions for any subjects, from a stored fit."""

import math
from typing import Annotated

import numpy as np
import polars as pl
from pydantic import BaseModel, Field

from demandpool.combined.effects import estimate_effects
from demandpool.combined.moments import marginal_moments, moments_work
from demandpool.combined.notes import theta_notes
from demandpool.combined.outliers import find_outliers
from demandpool.combined.prediction import Predictor
from demandpool.combined.quadrature import AdaptiveRule
from demandpool.combined.records import cell, read_profiles, read_records
from demandpool.combined.results import Forecast, MarginalMoments, SubjectEstimate
from demandpool.combined.rows import Rows
from demandpool.combined.spec import Profiles, Record
from demandpool.combined.stored import FittedModel
from demandpool.combined.subjects import subject_records
from demandpool.errors import InputError, LimitError
from demandpool.labels import as_label, counted, folded
from demandpool.types import Floats, Strict

MOST_ROWS, MOST_FUTURE, MOST_VALUES = 5000, 500, 30
MOST_WORK = 60_000_000  # terms of the likelihood, which take a few seconds
LARGEST_VALUE = {"poisson": 1e6, "binomial": 1000, "weibull": 1e12}

Label = tuple[str | None, str | None]  # study and id


class SubjectRows(Strict):
    """Rows have the columns of the fitted table. Where none names a subject, all are of one."""

    rows: list[Record] = Field([], max_length=MOST_ROWS, description="Observed rows, of one subject or many.")
    future: list[Record] = Field(
        [],
        max_length=MOST_FUTURE,
        description="Rows to predict; they need no outcome. One with `elapsed` continues the spell censored then.",
    )
    at: list[Annotated[float, Field(ge=0, le=1e12)]] | None = Field(
        None, max_length=MOST_VALUES, description="Outcomes whose probabilities are wanted; by default 0, or no time."
    )
    profiles: Profiles = Field([], description="For marginal moments: each is the rows of one imagined subject.")


class SubjectScores(BaseModel):
    subjects: list[SubjectEstimate]
    predictions: list[Forecast]
    moments: list[MarginalMoments]
    notes: list[str]


def score(fitted: FittedModel, asked: SubjectRows) -> SubjectScores:
    if not (asked.rows or asked.future or asked.profiles):
        raise InputError("Give `rows` to score, `future` rows to predict, or `profiles`.", field="rows")
    labels, future_labels = _labels(fitted, asked)
    profiles = read_profiles(fitted.coding, fitted.model, asked.profiles, "profiles")
    _refuse_work(moments_work(fitted, profiles), "profiles")
    moments = marginal_moments(fitted, profiles)
    groups = _grouped(labels)
    rows = _read(fitted, asked.rows, groups, "rows")
    predictions = _predict(fitted, asked, rows, list(groups), future_labels) if asked.future else []
    notes = theta_notes(fitted.model) if asked.rows else []
    if new := len({*future_labels} - {*labels}):
        notes.append(f"Predicted as new, having no rows: {counted(new, 'subject')}.")
    subjects = _estimate(fitted, rows, groups) if asked.rows else []
    return SubjectScores(subjects=subjects, predictions=predictions, moments=moments, notes=notes)


def ids_without_rows(fitted: FittedModel, asked: SubjectRows) -> list[str]:
    """Those named in `future` and not in `rows`, which `rows_of` may know."""
    seen, wanted = ({_label(fitted, record)[1] for record in records} for records in (asked.rows, asked.future))
    return [] if None in seen else sorted(name for name in wanted - seen if name)


def _label(fitted: FittedModel, record: Record) -> Label:
    study, name = cell(record, "study") if fitted.pooled else None, cell(record, fitted.coding.spec.subject or "id")
    return None if study is None else as_label(study), None if name is None else as_label(name)


def _labels(fitted: FittedModel, asked: SubjectRows) -> tuple[list[Label], list[Label]]:
    """Whose each row is. A future row need not name its study if its id is enough."""
    column = fitted.coding.spec.subject or "id"
    labels = {field: [_label(fitted, record) for record in getattr(asked, field)] for field in ("rows", "future")}
    for field, found in labels.items():
        unnamed = [index for index, (_, name) in enumerate(found) if name is None]
        if unnamed and any(name for each in labels.values() for _, name in each):
            raise InputError(
                f"Row {unnamed[0] + 1:,} of `{field}` has no {column!r}. Name the subject of every row, or of none.",
                field=f"{field}.{unnamed[0]}.{column}",
            )
    known: dict[str | None, list[Label]] = {}
    for label in dict.fromkeys(labels["rows"]):
        known.setdefault(label[1], []).append(label)
    for index, (study, name) in enumerate(labels["future"]):
        same = [each for each in known.get(name, []) if not (study and each[0]) or folded(study) == folded(each[0])]
        if len(same) > 1:
            raise InputError(
                f"Row {index + 1:,} of `future` has an id that is in more than one study. Give its `study`.",
                field=f"future.{index}.study",
            )
        labels["future"][index] = same[0] if same else (study, name)
    return labels["rows"], labels["future"]


def _grouped(labels: list[Label]) -> dict[Label, list[int]]:
    groups: dict[Label, list[int]] = {}
    for index, label in enumerate(labels):
        groups.setdefault(label, []).append(index)
    return groups


def _order(groups: dict[Label, list[int]]) -> list[int]:
    return [index for members in groups.values() for index in members]


def _read(fitted: FittedModel, records: list[Record], groups: dict[Label, list[int]], field: str) -> Rows:
    sizes = np.array([len(members) for members in groups.values()], int)
    return read_records(fitted.coding, fitted.model, records, _order(groups), sizes, field, observed=field == "rows")


def _refuse_work(work: float, field: str) -> None:
    if work > MOST_WORK:
        parts = math.ceil(work / MOST_WORK)
        raise LimitError(
            f"For this fit, that is too much for one request. Split `{field}` into {parts} or more parts.", field=field
        )


def _estimate(fitted: FittedModel, rows: Rows, groups: dict[Label, list[int]]) -> list[SubjectEstimate]:
    spec, rule, passes = fitted.coding.spec, AdaptiveRule(fitted.model, rows), len(fitted.uncertainty.points) + 1

    def check_in() -> None:
        _refuse_work(rule.work() * passes, "rows")

    check_in()
    effects = estimate_effects(fitted, rule, check_in)
    outliers = find_outliers(rule, fitted.uncertainty.centre, spec.outlier_level, spec.seed, check_in)
    labels = pl.DataFrame(list(groups), {"study": pl.String, "id": pl.String}, orient="row")
    places = [index + 1 for index in _order(groups)]
    records = subject_records(labels, places, rows, spec.family == "weibull", effects, outliers)
    return [SubjectEstimate(**record) for record in records]


def _predict(
    fitted: FittedModel, asked: SubjectRows, rows: Rows, known: list[Label], labels: list[Label]
) -> list[Forecast]:
    family, groups = fitted.model.family, _grouped(labels)
    at = ([] if family == "weibull" else [0.0]) if asked.at is None else asked.at
    for index, value in enumerate(at):
        if value > LARGEST_VALUE[family] or (family != "weibull" and value % 1):
            raise InputError(
                f"{value:g} is not a whole number up to {LARGEST_VALUE[family]:,.0f}.", field=f"at.{index}"
            )
    numbers = {label: index for index, label in enumerate(known)}
    observed = rows.with_new_subject().of(np.array([numbers.get(label, len(known)) for label in groups]))
    future, order = _read(fitted, asked.future, groups, "future"), _order(groups)
    predictor = Predictor(fitted, observed, future, _elapsed(fitted, asked.future, order, observed, future))
    predicted = predictor.predict(at, lambda work: _refuse_work(work, "future"))
    counts = [int(rows.sizes[numbers[label]]) if label in numbers else 0 for label in labels]
    forecasts = [
        Forecast(row=index + 1, study=labels[index][0], id=labels[index][1], rows_observed=counts[index], **found)
        for index, found in zip(order, predicted, strict=True)
    ]
    return sorted(forecasts, key=lambda forecast: forecast.row)


def _elapsed(fitted: FittedModel, records: list[Record], order: list[int], observed: Rows, future: Rows) -> Floats:
    """That a spell has lasted so long says something of its subject, so it must be among their rows."""
    elapsed = np.zeros(len(order))
    if fitted.model.family != "weibull" or "elapsed" in [*fitted.coding.predictors, fitted.coding.spec.outcome]:
        return elapsed
    for position, index in enumerate(order):
        if value := cell(records[index], "elapsed"):
            own = (observed.subject == future.subject[position]) & (observed.offset == 0)
            censored = np.exp(observed.outcomes.log_time[own & (observed.outcomes.count == 0)])
            if isinstance(value, str) or not np.isclose(censored, value, rtol=1e-6, atol=0).any():
                raise InputError(
                    f"Row {index + 1:,} of `future`: `elapsed` must be the time of one of its subject's censored rows.",
                    field=f"future.{index}.elapsed",
                )
            elapsed[position] = value
    return elapsed
