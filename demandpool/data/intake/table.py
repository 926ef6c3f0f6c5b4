"""Find the table within a sheet: its header, and the rows that are data."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from statistics import median_low

import polars as pl

from demandpool.data.intake.mapping import Mapping
from demandpool.data.intake.names import best_named, key
from demandpool.data.intake.prices import written_price
from demandpool.data.intake.rows import data_rows
from demandpool.data.intake.sources import Sheet
from demandpool.errors import InputError, listing
from demandpool.labels import counted, find

HeaderRule = Callable[[list[list[str]], list[int], Mapping], int]

HEADER_WITHIN = 100
SURVEY_LABELS = {"startdate", "enddate", "responseid", "recordeddate", "ipaddress", "responsetype", "finished"}


@dataclass(frozen=True)
class TextTable:
    columns: dict[str, pl.Series]  # text, with null for an empty cell
    rows: pl.Series  # as the file numbers them
    header_row: int | None
    labels: dict[str, str]
    value_labels: dict[str, dict[str, str]]
    notes: list[str]

    def named(self, name: str, field: str) -> str:
        found = name if name in self.columns else find(name, self.columns)
        if found is None:
            raise InputError(f"The file has no column {name!r}. It has {listing(self.columns)}.", field=field)
        return found


def find_table(sheet: Sheet, mapping: Mapping, header_position: HeaderRule) -> TextTable:
    cells = sheet.cells.select(pl.all().str.strip_chars().str.strip_chars("\ufeff\u200b\x1a").replace("", None))
    filled = (
        cells.select(pl.sum_horizontal(pl.all().is_not_null().cast(pl.Int16))).to_series()
        if cells.width
        else pl.Series([0])
    )
    if not filled.sum():
        raise InputError("The file is empty.")
    top = 0 if sheet.first_row == 0 else header_position(*_top_rows(cells), mapping)
    header = cells.row(top)
    notes = [f"Skipped {counted(titles, 'row')} above the header."] if (titles := int((filled[:top] > 0).sum())) else []

    extra = _survey_rows(header, cells.slice(top + 1, 2).rows())
    labels = sheet.labels
    if extra:
        labels = {index: text for index, text in enumerate(cells.row(top + 1)) if text and "ImportId" not in text}
        notes.append(f"Read {counted(extra, 'further header row')} as the survey's questions.")
    elif sheet.first_row and _states_units(header, cells.slice(top + 1, 2).rows()):
        extra = 1
        notes.append(f"Skipped row {top + 2:,}, which seems to give the columns' units.")
    start = top + 1 + extra
    body, rows = cells[start:], pl.int_range(start, len(cells), eager=True) + sheet.first_row
    is_data = data_rows(body, header, filled[start:], rows, notes)
    if not is_data.any():
        raise InputError("The file has a header but no rows of data.")
    body, rows = body.filter(is_data), rows.filter(is_data)

    names = _column_names(header, body, rows)
    return TextTable(
        {name: body.to_series(index).rename(name) for index, name in names.items()},
        rows,
        top + 1 if sheet.first_row else None,
        {names[index]: label for index, label in labels.items() if index in names},
        {names[index]: found for index, found in sheet.value_labels.items() if index in names},
        notes,
    )


def _top_rows(cells: pl.DataFrame) -> tuple[list[list[str]], list[int]]:
    """The filled cells of the rows that could be the header, and which of those rows are nearly full."""
    texts = [[cell for cell in row if cell and len(cell) < 1000] for row in cells.head(HEADER_WITHIN).rows()]
    usual = sorted(map(len, filter(None, texts)))[len([*filter(None, texts)]) // 2] if any(texts) else 0
    return texts, [index for index, row in enumerate(texts) if len(row) >= 0.6 * usual and row]


def plain_header(texts: list[list[str]], full: list[int], mapping: Mapping) -> int:
    """Of the rows above the first with a number: the first that names the ids, or else the first of the fullest."""
    full = [index for index in full if not texts[index][0].startswith("# ")]
    for index in full:
        if mapping.id and key(mapping.id) in map(key, texts[index]):
            return index
    width = median_low(len(texts[index]) for index in full) if full else 0
    numbered = [index for index in full if len(texts[index]) >= width and any(map(written_price, texts[index]))]
    above = [index for index in full if index < min(numbered, default=len(texts))] or full or [0]
    # A group may be called `patient` or `case`, so only a row that no full row precedes can win by such a name.
    fullest = max(above, key=lambda index: min(len(texts[index]), width))
    return next((index for index in above if index < fullest and best_named("id", texts[index])), fullest)


def task_header(texts: list[list[str]], full: list[int], mapping: Mapping) -> int:
    """The first row that names the columns of a purchase task; failing that, the first that is nearly full."""
    mapped = {key(name) for name in (mapping.id, mapping.price, mapping.quantity) if name}
    for index, cells in enumerate(texts):
        if len(cells) < 3 or cells[0].startswith("# "):
            continue
        long = best_named("price", cells) and best_named("quantity", cells)
        if long or mapped & {*map(key, cells)} or (index in full and best_named("id", cells)):
            return index
    priced = [index for index in full if sum(bool(written_price(cell)) for cell in texts[index]) > 1]
    # With no id to go by, only a row above all the answers can be the header.
    wordy = [index for index in full if index < min(priced, default=len(texts))]
    return wordy[-1] if wordy and priced else (full or [0])[0]


def _survey_rows(header: tuple[str | None, ...], below: list[tuple[str | None, ...]]) -> int:
    """Qualtrics puts each column's question under its name, and in CSV a row of import ids under that."""
    for count, row in enumerate(below, start=1):
        if any(cell and cell.startswith('{"ImportId"') for cell in row):
            return count
    return int(bool(below) and below[0] != header and any(key(cell or "") in SURVEY_LABELS for cell in below[0]))


def _states_units(header: tuple[str | None, ...], below: list[tuple[str | None, ...]]) -> bool:
    """Whether the row under the header has neither a number nor an id, unlike the next."""
    ids = best_named("id", [name for name in header if name])
    if len(below) < 2 or not ids or not any(below[0]):
        return False
    first, second = ("".join(filter(None, row)) for row in below)
    anonymous = not re.match(r"\w", below[0][header.index(ids[0])] or "")
    return anonymous and not re.search(r"\d", first) and bool(re.search(r"\d", second))


def _column_names(header: tuple[str | None, ...], body: pl.DataFrame, rows: pl.Series) -> dict[int, str]:
    last_named = max(index for index, name in enumerate(header) if name)
    names: dict[int, str] = {}
    seen: Counter[str] = Counter()
    for index, name in enumerate(header):
        used = body.to_series(index).is_not_null()
        if name is None and not used.any():
            continue
        if index > last_named:
            row = rows[used.arg_true()[0]]
            raise InputError(
                f"Row {row:,} has more cells than the header has names. "
                "Name the column, or look for a separator inside a value, such as a decimal comma.",
                row=row,
            )
        name = " ".join(name.split())[:1000] if name else f"unnamed column {index + 1}"
        seen[name.lower()] += 1
        names[index] = name if seen[name.lower()] == 1 else f"{name} [again in column {index + 1}]"
    return names
