"""Rows that come as JSON objects, read by a fit's own coding."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from demandpool.combined.coding import CheckedColumns, Coding
from demandpool.combined.model import Model
from demandpool.combined.rows import Rows
from demandpool.combined.spec import Cell, Record
from demandpool.errors import InputError
from demandpool.labels import as_label, find
from demandpool.types import Ints


@dataclass(frozen=True)
class Profile:
    """The rows of an imagined subject."""

    given: list[dict[str, float | str]]
    rows: Rows


def cell(record: Record, name: str) -> Cell:
    value = record[name] if name in record else record.get(find(name, record) or name)
    return (value.strip() or None) if isinstance(value, str) else value


def needed_columns(coding: Coding, observed: bool) -> list[str]:
    spec = coding.spec
    names = [*coding.predictors, spec.exposure, spec.trials, *([spec.outcome, spec.event] if observed else [])]
    return [name for name in dict.fromkeys(names) if name]


def _as_text(value: Cell, levels: list[str] | None) -> str | None:
    if isinstance(value, bool):
        return find(str(value), levels or []) or str(int(value))
    return None if value is None else as_label(value)


def read_records(
    coding: Coding,
    model: Model,
    records: Sequence[Record],
    order: Sequence[int],
    sizes: Ints,
    field: str,
    observed: bool,
) -> Rows:
    """`order` gives the records subject by subject."""

    def error_at(position: int, column: str, cause: str) -> InputError:
        index = order[position]
        message = f"Row {index + 1:,} of `{field}`, column {column!r}: {cause}"
        return InputError(message, row=index + 1, column=column, field=f"{field}.{index}.{column}")

    columns, spec = {}, coding.spec
    for name in needed_columns(coding, observed):
        known = list(coding.codes) if name in (spec.event, spec.success is not None and spec.outcome) else None
        texts = [_as_text(cell(records[index], name), coding.levels.get(name, known)) for index in order]
        if None in texts:
            raise error_at(texts.index(None), name, "It is blank or missing, and the model needs it.")
        columns[name] = pl.Series(name, texts, pl.String)
    cells = CheckedColumns(columns, len(order), error_at)
    rows = coding.rows(cells, sizes, observed)
    if model.binary and spec.trials and spec.conjugate:
        cells.refuse(rows.outcomes.trials > 1, spec.trials, "is more than the one trial that the fit can speak for.")
    return rows


def read_profiles(coding: Coding, model: Model, profiles: Sequence[Sequence[Record]], field: str) -> list[Profile]:
    found = []
    for index, records in enumerate(profiles):
        size = len(records)
        rows = read_records(coding, model, records, range(size), np.array([size]), f"{field}.{index}", observed=False)
        names = needed_columns(coding, observed=False)
        given = [{name: value for name in names if (value := cell(record, name)) is not None} for record in records]
        found.append(Profile(given, rows))
    return found
