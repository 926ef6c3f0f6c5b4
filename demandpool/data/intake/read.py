"""Read a file into a dataset."""

from collections.abc import Callable
from typing import Literal

import polars as pl
from pydantic import BaseModel, Field

from demandpool.data.dataset import PERSON_ORDER, Dataset
from demandpool.data.intake import limits
from demandpool.data.intake.cells import read_answers, read_covariate
from demandpool.data.intake.mapping import Mapping
from demandpool.data.intake.numbers import NumberStyle
from demandpool.data.intake.privacy import identifying, identifying_ids
from demandpool.data.intake.roles import Roles, assign_roles
from demandpool.data.intake.series import gather
from demandpool.data.intake.sources import Sheet, read_sheets
from demandpool.data.intake.table import TextTable, find_table, task_header
from demandpool.errors import InputError, listing, validated
from demandpool.labels import counted, find, one_spelling
from demandpool.types import Name, Strict

FileLayout = Literal["long", "wide"]

LONGEST_LABEL = 200
TEST_RESPONSES = ["Survey Preview", "Survey Test", "Spam"]


class Envelope(Strict):
    """What a JSON document may say beside its `rows`."""

    name: Name | None = None
    mapping: Mapping = Mapping()


class DroppedColumn(BaseModel):
    column: str
    reason: str


class FileReading(BaseModel):
    """How the file was read."""

    name: str
    format: str
    encoding: str | None = None
    separator: str | None = None
    header_row: int | None
    layout: FileLayout
    mapping: Mapping = Field(description="With what was worked out filled in; it can be saved and used again.")
    covariates: dict[str, Literal["numeric", "categorical"]]
    dropped_columns: list[DroppedColumn] = Field(description="These are not stored.")
    notes: list[str]


def read_dataset(data: bytes, mapping: Mapping | None = None, name: str | None = None) -> tuple[Dataset, FileReading]:
    """`name` also names the study, if the file and the mapping do not."""
    sheets, mapping, name = open_file(data, mapping or Mapping(), name)
    sheet, table, roles, notes = choose_sheet(sheets, mapping, _find_task, "purchase tasks")
    notes += table.notes
    answers = read_answers(table, roles, mapping, sheet.point_is_decimal)
    if not answers.frame["quantity"].count():
        raise InputError("Every answer in the file is blank.", column=roles.quantity)

    labels = label_people(table, roles, mapping.study_name or name, notes)
    order = labels.unique().sort(PERSON_ORDER).with_row_index("person")
    person = labels.join(order, on=["study", "id"], maintain_order="left")["person"]
    conditions = mapping.conditions and [table.named(each, "mapping.conditions") for each in mapping.conditions]
    columns, dropped = kept_columns(table, roles, mapping, answers.style, person, conditions or [])
    gathered = gather(person, answers.frame, columns, conditions, table.rows)
    dropped |= dict.fromkeys(gathered.varying, "it changes from price to price, so it cannot be a covariate")

    dataset = Dataset(
        labels[gathered.first_lines].hstack(gathered.answers),
        gathered.covariates,
        gathered.conditions,
        mapping.units,
        studies_named=bool(roles.study or mapping.study_name),
    )
    found = {"id": roles.id, "study": roles.study, "price": roles.price, "quantity": roles.quantity}
    worked_out = found | {
        "prices": answers.header_prices or mapping.prices,
        "conditions": gathered.conditions or None,
        "decimal": answers.style.decimal,
        "sheet": sheet.about.get("sheet"),
    }
    notes += gathered.notes
    layout: FileLayout = "long" if roles.price else "wide"
    return dataset, reading_of(
        dataset, name, sheet, table, layout, mapping.model_copy(update=worked_out), dropped, notes
    )


def open_file(data: bytes, mapping: Mapping, name: str | None) -> tuple[list[Sheet], Mapping, str]:
    """The sheets, and the mapping and name once a JSON document has had its say."""
    sheets = read_sheets(data)
    if sheets and sheets[0].envelope:
        envelope = validated(Envelope, sheets[0].envelope)
        mapping, name = mapping.overridden_by(envelope.mapping), envelope.name or name
    return sheets, mapping, name or "study"


def reading_of(
    dataset: Dataset,
    name: str,
    sheet: Sheet,
    table: TextTable,
    layout: FileLayout,
    mapping: Mapping,
    dropped: dict[str, str],
    notes: list[str],
) -> FileReading:
    return FileReading(
        name=name,
        format=sheet.about["format"],
        encoding=sheet.about.get("encoding"),
        separator=sheet.about.get("separator"),
        header_row=table.header_row,
        layout=layout,
        mapping=mapping,
        covariates={
            column: "categorical" if values.dtype == pl.String else "numeric"
            for column, values in dataset.covariates.items()
        },
        dropped_columns=[DroppedColumn(column=column, reason=reason) for column, reason in dropped.items()],
        notes=notes + _test_response_notes(dataset),
    )


def _find_task(sheet: Sheet, mapping: Mapping) -> tuple[TextTable, Roles]:
    table = find_table(sheet, mapping, task_header)
    return table, assign_roles(table, mapping)


def choose_sheet(
    sheets: list[Sheet], mapping: Mapping, search: Callable[[Sheet, Mapping], tuple[TextTable, Roles]], sought: str
) -> tuple[Sheet, TextTable, Roles, list[str]]:
    """The one sheet in which `search` succeeds, and notes on the others."""
    by_name = {sheet.about["sheet"]: sheet for sheet in sheets if "sheet" in sheet.about}
    if mapping.sheet and by_name:
        if (named := find(mapping.sheet, by_name)) is None:
            raise InputError(f"There is no sheet {mapping.sheet!r}, only {listing(by_name)}.", field="mapping.sheet")
        sheets = [by_name[named]]
    tasks, failures = [], []
    for sheet in sheets:
        try:
            tasks.append((sheet, *search(sheet, mapping)))
        except InputError as error:
            failures.append((sheet.cells.height * sheet.cells.width, sheet.about.get("sheet"), error))
    if not tasks:
        raise max(failures, key=lambda failure: failure[0])[2] if failures else InputError("The file is empty.")
    if len(tasks) > 1:
        raise InputError(
            f"The sheets {listing(task[0].about['sheet'] for task in tasks)} all hold {sought}. "
            "Name one as `sheet` in the mapping, and send the file once for each.",
            field="mapping.sheet",
        )
    return *tasks[0], [f"Sheet {name!r} was not read. {error}" for size, name, error in failures if size]


def label_people(table: TextTable, roles: Roles, study_name: str, notes: list[str]) -> pl.DataFrame:
    """Each line's study and id."""

    def filled(column: str) -> pl.Series:
        cells = table.columns[column]
        wrong = (cells.str.len_bytes() > LONGEST_LABEL).fill_null(True)
        if wrong.any():
            row, blank = table.rows.filter(wrong)[0], cells.filter(wrong)[0] is None
            cause = "It is blank, and every row needs one." if blank else f"It is over {LONGEST_LABEL} characters long."
            raise InputError(f"Row {row:,}, column {column!r}: {cause}", row=row, column=column)
        return cells

    by_row = "row " + table.rows.cast(pl.String) if roles.id is None else None
    study = pl.repeat(study_name, len(table.rows), eager=True)
    if roles.study:
        study = one_spelling(filled(roles.study).replace(table.value_labels.get(roles.study, {})))
        limits.refuse_above(limits.MOST_STUDIES, study.n_unique(), "studies")
    if roles.id is None:
        notes.append("No column holds ids, so each row is one person, known by its number.")
        return pl.DataFrame({"study": study, "id": by_row})
    people = pl.DataFrame({"study": study, "id": _without_added_point(filled(roles.id))})
    if kind := identifying_ids(table.columns[roles.id]):
        notes.append(
            f"The ids in {roles.id!r} are {kind}, which are not stored. Each person is known by their first row."
        )
        first_row = people.with_columns(row=table.rows).select(pl.min("row").over("id").cast(pl.String)).to_series()
        return people.with_columns(id="row " + first_row)
    return people


def _without_added_point(ids: pl.Series) -> pl.Series:
    """Some programs save 7 as 7.0. Among ids such as 7.1 it is an id of its own."""
    dotted = ids.filter(ids.str.contains(".", literal=True))
    return ids.str.strip_suffix(".0") if len(dotted) and dotted.str.contains(r"^\d+\.0$").all() else ids


def kept_columns(
    table: TextTable, roles: Roles, mapping: Mapping, style: NumberStyle, person: pl.Series, conditions: list[str]
) -> tuple[dict[str, pl.Series], dict[str, str]]:
    """The columns to store, and why each of the others is dropped."""
    if taken := [name for name in conditions if name not in roles.others]:
        raise InputError(f"Column {taken[0]!r} has another role, so it is no condition.", field="mapping.conditions")
    keep = [table.named(name, "mapping.keep") for name in mapping.keep] + conditions
    used = {roles.id, roles.study, roles.price, roles.quantity, *roles.prices, *roles.others}
    asked = {table.named(name, "mapping.drop") for name in mapping.drop}
    dropped = {
        name: "the mapping drops it" if name in asked else "it repeats another column"
        for name in table.columns
        if name not in used
    }
    columns = {}
    for name in roles.others:
        values = read_covariate(table, name, mapping, style)
        text = values.dtype == pl.String
        if name in keep:
            pass
        elif not values.count():
            dropped[name] = "it is empty"
        elif name.startswith("unnamed column "):
            dropped[name] = "it has no name"
        elif kind := identifying(values if text else table.columns[name], table.labels.get(name, ""), person, not text):
            dropped[name] = f"it seems to hold {kind}"
        if name not in dropped:
            columns[name] = one_spelling(values) if text else values
    return columns, dropped


def _test_response_notes(dataset: Dataset) -> list[str]:
    status = dataset.covariates.get("Status")
    if status is None or status.dtype != pl.String or not (count := int(status.is_in(TEST_RESPONSES).sum())):
        return []
    return [
        f"The Status of {counted(count, 'response')} is preview, test or spam. A spec's `where` can leave them out."
    ]
