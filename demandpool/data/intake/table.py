"""Find the table within a sheet: its header, and the rows that are data."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import polars as pl

from demandpool.data.intake.headers import HEADER_WITHIN, LONGEST_NAME, Header, Row
from demandpool.data.intake.mapping import Mapping
from demandpool.data.intake.names import as_written
from demandpool.data.intake.privacy import quoted
from demandpool.data.intake.rows import data_rows
from demandpool.data.intake.sources import Sheet
from demandpool.errors import InputError, listing
from demandpool.labels import counted, find


@dataclass(frozen=True)
class TextTable:
    columns: dict[str, pl.Series]  # text, with null for an empty cell
    rows: pl.Series  # as the file numbers them
    header_row: int | None
    labels: dict[str, str]
    headings: dict[str, str]
    value_labels: dict[str, dict[str, str]]
    notes: list[str]

    def named(self, name: str, field: str) -> str:
        found = name if name in self.columns else find(name, self.columns)
        if found is None:
            raise InputError(f"The file has no column {name!r}. It has {self.listed(self.columns)}.", field=field)
        return found

    def dropped(self, mapping: Mapping) -> set[str]:
        """Every column with a name that the mapping drops."""
        names = {self.named(name, "mapping.drop") for name in mapping.drop}
        return {name for name in self.columns if name in names or as_written(name) in names}

    def listed(self, names: Iterable[str]) -> str:
        """For a message. In a file with no header, the names are someone's row."""
        return listing(names, quoted)


def find_table(sheet: Sheet, mapping: Mapping, find_header: Callable[[list[Row], Mapping], Header]) -> TextTable:
    cells = sheet.cells.select(pl.all().str.strip_chars().str.strip_chars("\ufeff\u200b\x1a").replace("", None))
    filled = (
        cells.select(pl.sum_horizontal(pl.all().is_not_null().cast(pl.Int16))).to_series()
        if cells.width
        else pl.Series([0])
    )
    if not filled.sum():
        raise InputError("The file is empty.")
    top_rows = cells.head(HEADER_WITHIN).rows()
    header = find_header(top_rows, mapping) if sheet.first_row else Header(0, top_rows[0], labels=sheet.labels)
    if not any(header.names):
        raise InputError(f"The file has no header within its first {HEADER_WITHIN} rows.")
    titles, notes = int((filled[: header.top] > 0).sum()), list(sheet.notes)
    if titles:
        notes.append(f"Skipped {counted(titles, 'row')} above the header.")
    if header.note:
        notes.append(header.note)
    start = header.top + header.size
    body, rows = cells[start:], pl.int_range(start, len(cells), eager=True) + sheet.first_row
    is_data = data_rows(body, header.names, filled[start:], rows, notes)
    if not is_data.any():
        raise InputError(" ".join(["The file has a header but no rows of data.", *notes]))
    body, rows = body.filter(is_data), rows.filter(is_data)

    names = _column_names(header.names, body, rows)
    return TextTable(
        {name: body.to_series(index).rename(name) for index, name in names.items()},
        rows,
        header.top + 1 if sheet.first_row else None,
        {names[index]: label for index, label in header.labels.items() if index in names},
        {names[index]: heading for index, heading in header.headings.items() if index in names},
        {names[index]: found for index, found in sheet.value_labels.items() if index in names},
        notes,
    )


def _column_names(header: Row, body: pl.DataFrame, rows: pl.Series) -> dict[int, str]:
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
        name = " ".join(name.split())[:LONGEST_NAME] if name else f"unnamed column {index + 1}"
        seen[name] += 1
        names[index] = name if seen[name] == 1 else f"{name} [again in column {index + 1}]"
    return names
