"""Read a plain table, with one row per observation, into a dataset."""

from functools import partial

import polars as pl
from pydantic import BaseModel, Field

from demandpool.data.dataset import Dataset
from demandpool.data.intake.cells import refuse_ambiguous
from demandpool.data.intake.headers import plain_header
from demandpool.data.intake.mapping import Mapping
from demandpool.data.intake.names import best_named
from demandpool.data.intake.numbers import NumberStyle, readings, without_blanks
from demandpool.data.intake.previews import without_previews
from demandpool.data.intake.read import (
    FileReading,
    choose_sheet,
    kept_columns,
    label_people,
    open_file,
    reading_of,
    unused_code_notes,
)
from demandpool.data.intake.report import CovariateReport, describe_covariates
from demandpool.data.intake.roles import Roles, plain_roles
from demandpool.data.intake.sources import Sheet
from demandpool.data.intake.table import TextTable, find_table
from demandpool.errors import InputError
from demandpool.labels import counted

ONLY_FOR_TASKS = ("price", "quantity", "prices", "conditions", "layout", "tasks", "product", "repeats")


class TableColumn(BaseModel):
    name: str
    blanks: int
    distinct: int = Field(description="How many different values it has.")
    varies_within_people: bool
    non_numbers: int = Field(description="In a column that is mostly numbers, the cells that are not.")


class TableReport(BaseModel):
    """What a plain table holds, in counts."""

    read: FileReading
    rows: int
    participants: int
    fewest_rows: int = Field(description="Of any one person.")
    most_rows: int
    columns: list[TableColumn]
    covariates: list[CovariateReport] = Field([], description="Each column but the ids.")
    warnings: list[str]


def read_table(data: bytes, mapping: Mapping, name: str | None) -> tuple[Dataset, TableReport]:
    sheets, mapping, name = open_file(data, mapping, name)
    _refuse_task_fields(mapping)
    search = partial(_find_plain, among_others=len(sheets) > 1 and not mapping.sheet)
    sheet, table, roles, notes = choose_sheet(sheets, mapping, search, "tables")
    table, set_aside = without_previews(table, roles, mapping)
    notes += table.notes + unused_code_notes(table, mapping)
    labels = label_people(table, roles, mapping, name, notes)
    person = labels.select(pl.struct("study", "id").rank("dense")).to_series()

    style = _number_style(table, roles, mapping, sheet.point_is_decimal)
    columns, dropped = kept_columns(table, roles, mapping, style, person, [])
    if not columns:
        raise InputError("The file has no column to analyse. Look at its separator, and at `drop` and `keep`.")
    for column, values in columns.items():
        if values.dtype == pl.String and column in table.columns and column not in table.value_labels:
            refuse_ambiguous(table, column, mapping, style)
    roles_of = {roles.id: "id", roles.study: "study"}
    columns |= {column: labels[role] for column, role in roles_of.items() if column and column not in dropped}
    in_order = [name for name in table.columns if name in columns] + [
        name for name in columns if name not in table.columns
    ]

    no_answers = pl.lit([], pl.List(pl.Float64))
    dataset = Dataset(
        labels.with_columns(prices=no_answers, quantities=no_answers),
        {column: columns[column].rename(column) for column in in_order},
        units=mapping.units,
        studies_named=bool(roles.study or mapping.study_name),
        kind="table",
        set_aside=set_aside,
        real=mapping.real_numbers,
    )
    worked_out = {"id": roles.id, "study": roles.study, "decimal": style.decimal, "sheet": sheet.about.get("sheet")}
    reading = reading_of(dataset, name, sheet, table, "long", mapping.model_copy(update=worked_out), dropped, notes)
    return dataset, describe_table(dataset, reading, person, table.rows)


def _refuse_task_fields(mapping: Mapping) -> None:
    given = [field for field in ONLY_FOR_TASKS if getattr(mapping, field)]
    given += [f"units.{field}" for field in ("price_factor", "quantity_factor") if getattr(mapping.units, field) != 1]
    if given:
        raise InputError(f"`{given[0]}` is for purchase tasks, not for a plain table.", field=f"mapping.{given[0]}")


def _find_plain(sheet: Sheet, mapping: Mapping, among_others: bool) -> tuple[TextTable, Roles]:
    table = find_table(sheet, mapping, plain_header)
    if among_others and not any(readings(cells.head(100))["point"].count() for cells in table.columns.values()):
        raise InputError("It holds no numbers.")
    if table.header_row and readings(pl.Series(list(table.columns)))["point"].count() > len(table.columns) / 2:
        raise InputError(
            f"Row {table.header_row:,} looks like data. Add a header with the columns' names, "
            "and give each observation a row of its own.",
            row=table.header_row,
        )
    return table, plain_roles(table, mapping)


def _number_style(table: TextTable, roles: Roles, mapping: Mapping, point_is_decimal: bool) -> NumberStyle:
    """Only columns that are wholly numbers have a say in the decimal mark."""
    found = (
        readings(without_blanks(table.columns[name].unique(), mapping.missing).drop_nulls()) for name in roles.others
    )
    numeric = (each for each in found if not each.select(pl.coalesce(pl.all())).null_count().item())
    return NumberStyle.of(numeric, mapping.decimal, point_is_decimal)


def describe_table(dataset: Dataset, reading: FileReading, person: pl.Series, rows: pl.Series) -> TableReport:
    sizes, columns, warnings = person.unique_counts().to_numpy(), [], []
    for name, values in dataset.covariates.items():
        text = _text_among_numbers(values) if name != reading.mapping.id else pl.Series([], dtype=pl.UInt32)
        seen = pl.DataFrame({"person": person, "value": values}).drop_nulls().unique()
        columns.append(
            TableColumn(
                name=name,
                blanks=values.null_count(),
                distinct=seen["value"].n_unique(),
                varies_within_people=seen["person"].n_unique() < len(seen),
                non_numbers=len(text),
            )
        )
        if len(text):
            warnings.append(
                f"Column {name!r} is mostly numbers but has text in {counted(len(text), 'cell')}, the first in row "
                f"{rows[text[0]]:,}. To use it as numbers, correct these or declare them under `missing`."
            )
    for name in best_named("study", [column.name for column in columns if column.varies_within_people]):
        warnings.append(
            f"Some ids occur under more than one {name!r}, and each is taken as one person. "
            "If they are different people, name that column as `study` in the mapping."
        )
    covariates, of_codes = describe_covariates(dataset, reading)
    return TableReport(
        read=reading,
        rows=len(person),
        participants=len(sizes),
        fewest_rows=sizes.min(),
        most_rows=sizes.max(),
        columns=columns,
        covariates=covariates,
        warnings=warnings + of_codes,
    )


def _text_among_numbers(values: pl.Series) -> pl.Series:
    """The positions of the cells that keep a column from being numeric."""
    if values.dtype == pl.String:
        text = readings(values).select(pl.coalesce(pl.all()).is_null()).to_series() & values.is_not_null()
        if text.sum() < values.count() / 2:
            return text.arg_true()
    return pl.Series([], dtype=pl.UInt32)
