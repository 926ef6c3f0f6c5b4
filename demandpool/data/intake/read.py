"""Read a file into a dataset."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Literal

import polars as pl
from pydantic import BaseModel, Field

from demandpool.data.dataset import PERSON_ORDER, Dataset, SetAside
from demandpool.data.intake import limits
from demandpool.data.intake.cells import Answers, read_answers, read_covariate
from demandpool.data.intake.headers import task_header
from demandpool.data.intake.mapping import FileLayout, Mapping
from demandpool.data.intake.names import PRODUCT, key
from demandpool.data.intake.numbers import BLANKS, NumberStyle, without_blanks
from demandpool.data.intake.previews import without_previews
from demandpool.data.intake.privacy import identifying, identifying_ids
from demandpool.data.intake.roles import Roles, stacked, task_roles
from demandpool.data.intake.series import gather
from demandpool.data.intake.sources import Sheet, read_sheets
from demandpool.data.intake.table import TextTable, find_table
from demandpool.errors import InputError, listing, validated
from demandpool.labels import as_label, find, folded, one_spelling
from demandpool.types import Name, Strict

LONGEST_LABEL = 200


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
    covariates: dict[str, Literal["numeric", "categorical"]] = Field(description="All stored columns, conditions too.")
    product: str | None = Field(None, description="The condition that says which product was bought.")
    set_aside: list[SetAside] = Field([], description="Responses that are not stored, and count in a fit's ledger.")
    dropped_columns: list[DroppedColumn] = Field(description="These are not stored.")
    notes: list[str]

    def restore(self, dataset: Dataset) -> Dataset:
        """Give a dataset what only its report stores."""
        return replace(dataset, product=self.product, set_aside=self.set_aside, real=self.mapping.real_numbers)


def read_dataset(data: bytes, mapping: Mapping | None = None, name: str | None = None) -> tuple[Dataset, FileReading]:
    """`name` also names the study, if the file and the mapping do not."""
    sheets, mapping, name = open_file(data, mapping or Mapping(), name)
    sheet, table, roles, notes = choose_sheet(sheets, mapping, _find_task, "purchase tasks")
    table, set_aside = without_previews(table, roles, mapping)
    answers = read_answers(table, roles, mapping, sheet.point_is_decimal)
    if not answers.frame["quantity"].count():
        raise InputError("Every answer in the file is blank.", column=roles.quantity)
    notes += table.notes + answers.notes + unused_code_notes(table, mapping)
    worked_out = _worked_out(roles, answers, mapping) | {"sheet": sheet.about.get("sheet")}
    known = _known_conditions(table, roles, mapping, notes)
    table, roles = stacked(table, roles)

    labels = label_people(table, roles, mapping, name, notes)
    order = labels.unique().sort(PERSON_ORDER).with_row_index("person")
    person = labels.join(order, on=["study", "id"], maintain_order="left")["person"]
    columns, dropped = kept_columns(table, roles, mapping, answers.style, person, known)
    gathered = gather(person, answers.frame, columns, known, table.rows, mapping)
    named_product = next((each for each in gathered.conditions if PRODUCT.fullmatch(key(each))), None)
    dataset = Dataset(
        labels[gathered.first_lines].hstack(gathered.answers),
        gathered.covariates,
        gathered.conditions,
        mapping.units,
        studies_named=bool(roles.study or mapping.study_name),
        product=roles.product or named_product,
        set_aside=set_aside,
        real=mapping.real_numbers,
    )
    if in_file := [each for each in gathered.conditions if each != roles.side_by_side_as]:
        worked_out["conditions"] = in_file
    mapping, dropped = mapping.model_copy(update=worked_out), dropped | gathered.varying
    return dataset, reading_of(dataset, name, sheet, table, roles.layout, mapping, dropped, notes + gathered.notes)


def _worked_out(roles: Roles, answers: Answers, mapping: Mapping) -> dict[str, Any]:
    """The fields of a mapping that would read the file in the same way."""
    found: dict[str, Any] = {role: getattr(roles, role) for role in ("id", "study", "price", "quantity")}
    found |= {"prices": answers.header_prices or mapping.prices, "decimal": answers.style.decimal}
    if roles.layout == "prices_down":
        found["layout"] = roles.layout
    elif roles.layout == "wide" and roles.side_by_side:
        found |= {"prices": None, "tasks": {label: {} for label in roles.side_by_side.values()}}
        for column, label in roles.side_by_side.items():
            found["tasks"][label][column] = answers.header_prices[column]
    return found


def _known_conditions(table: TextTable, roles: Roles, mapping: Mapping, notes: list[str]) -> list[str]:
    """Those that the mapping names, and the one made of what lies side by side."""
    made = roles.side_by_side_as if roles.layout != "prices_down" else None
    if made:
        labels = listing(dict.fromkeys(roles.side_by_side.values()))
        notes.append(f"The columns of {labels} lie side by side, and became the condition {made!r}.")
    named = [table.named(each, "mapping.conditions") for each in mapping.conditions or [] if each != made]
    dropped = table.dropped(mapping)
    return [each for each in dict.fromkeys([*named, roles.product, made]) if each and each not in dropped]


def unused_code_notes(table: TextTable, mapping: Mapping) -> list[str]:
    """A code that was mistyped would otherwise do nothing, unnoticed."""
    if not mapping.missing:
        return []
    texts = pl.concat([cells.unique() for cells in table.columns.values()]).unique().drop_nulls()
    usual = without_blanks(texts, []).null_count()
    unused = [
        as_label(code)
        for code in mapping.missing
        if without_blanks(texts, [code]).null_count() == usual and as_label(code).lower() not in BLANKS
    ]
    return [f"No cell holds {listing(unused)}, which the mapping lists under `missing`."] if unused else []


def open_file(data: bytes, mapping: Mapping, name: str | None) -> tuple[list[Sheet], Mapping, str]:
    """The sheets, and the mapping and name once a JSON document has had its say."""
    sheets = read_sheets(data, mapping.encoding)
    if sheets and sheets[0].envelope:
        envelope = validated(Envelope, sheets[0].envelope)
        drop = list(dict.fromkeys(mapping.drop + envelope.mapping.drop))
        mapping = mapping.overridden_by(envelope.mapping).model_copy(update={"drop": drop})
        name = envelope.name or name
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
        product=dataset.product,
        set_aside=dataset.set_aside,
        notes=notes,
    )


def _find_task(sheet: Sheet, mapping: Mapping) -> tuple[TextTable, Roles]:
    table = find_table(sheet, mapping, task_header)
    return table, task_roles(table, mapping)


def choose_sheet(
    sheets: list[Sheet], mapping: Mapping, search: Callable[[Sheet, Mapping], tuple[TextTable, Roles]], sought: str
) -> tuple[Sheet, TextTable, Roles, list[str]]:
    """The one sheet in which `search` succeeds, and notes on the others."""
    by_name = {sheet.about["sheet"]: sheet for sheet in sheets if "sheet" in sheet.about}
    hidden = [name for name, sheet in by_name.items() if sheet.hidden and sheet.cells.height and not mapping.sheet]
    notes = [f"Hidden, and read only if named as `sheet` in the mapping: {listing(hidden)}."] if hidden else []
    sheets = [sheet for sheet in sheets if not sheet.hidden]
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
        refusal = max(failures, key=lambda failure: failure[0])[2] if failures else InputError("The file is empty.")
        refusal.args = (" ".join([str(refusal), *notes]),)
        raise refusal
    if len(tasks) > 1:
        raise InputError(
            f"The sheets {listing(task[0].about['sheet'] for task in tasks)} all hold {sought}. "
            "Name one as `sheet` in the mapping, and send the file once for each.",
            field="mapping.sheet",
        )
    return *tasks[0], notes + [f"Sheet {name!r} was not read. {error}" for size, name, error in failures if size]


def label_people(table: TextTable, roles: Roles, mapping: Mapping, name: str, notes: list[str]) -> pl.DataFrame:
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
    study = pl.repeat(mapping.study_name or name, len(table.rows), eager=True)
    if roles.study:
        study = one_spelling(filled(roles.study).replace(table.value_labels.get(roles.study, {})))
        limits.refuse_above(limits.MOST_STUDIES, study.n_unique(), "studies")
    if roles.id is None:
        notes.append("No column holds ids, so each row is one person, known by its number.")
        return pl.DataFrame({"study": study, "id": by_row})
    people = pl.DataFrame({"study": study, "id": _without_added_point(filled(roles.id))})
    kind = "dropped by the mapping" if roles.id in table.dropped(mapping) else identifying_ids(table.columns[roles.id])
    if kind and roles.layout == "prices_down":
        notes.append(
            f"The subjects' names are {kind}, which are not stored. Each is known by their place in the header."
        )
        return people.with_columns(id="subject " + (pl.col("id").rle_id() + 1).cast(pl.String))
    if kind:
        notes.append(
            f"The ids in {roles.id!r} are {kind}, and are not stored. Each person is known by their first row."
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
    # A column of answers is no longer in a stacked table, and needs no keeping.
    keep = [table.named(name, "mapping.keep") for name in mapping.keep if not find(name, roles.side_by_side)]
    keep += conditions
    used = {roles.id, roles.study, roles.price, roles.quantity, *roles.prices, *roles.others}
    asked = table.dropped(mapping)
    dropped = {
        name: "the mapping drops it" if name in asked else roles.unused.get(name, "it repeats another column")
        for name in table.columns
        if name in asked or name not in used
    }
    columns, taken_names = {}, set[str]()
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
            # Specs name columns in any case, so `Age` beside `age` needs a name of its own.
            own = name if folded(name) not in taken_names or name in conditions else _marked(name, table)
            taken_names.add(folded(name))
            columns[own] = one_spelling(values) if text else values
    return columns, dropped


def _marked(name: str, table: TextTable) -> str:
    return f"{name} [again in column {list(table.columns).index(name) + 1}]"
