"""A table, defined once: as text for a reader, and as full numbers for a spreadsheet."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pydantic import BaseModel, Field

from demandpool.report.spreadsheet import to_csv
from demandpool.report.wording import UNCONVERGED, merged, number, with_interval
from demandpool.summaries import Summary

BEYOND = "* Rests on prices that were not asked."
LONGEST_SHEET_NAME, WIDEST_COLUMN = 31, 60


class Estimate(NamedTuple):
    """One cell for a reader, and several columns in a spreadsheet."""

    value: float | None
    lower: float | None = None
    upper: float | None = None
    sd: float | None = None
    reason: str | None = None
    beyond_prices: bool = False

    @classmethod
    def of(cls, found: Summary | None) -> "Estimate":
        if found is None:
            return cls(None)
        why, beyond = getattr(found, "reason", None), getattr(found, "beyond_prices", False)
        return cls(found.median, found.lower, found.upper, found.sd, why if found.median is None else None, beyond)


class Styled(NamedTuple):
    """A number that three significant figures do not suit."""

    value: float | None
    style: str

    def __str__(self) -> str:
        if self.value is not None and self.style == "p":
            return "< 0.001" if self.value < 0.001 else f"{self.value:.3f}"
        return number(None) if self.value is None else format(self.value, self.style).replace("-", "\N{MINUS SIGN}")


Cell = str | float | Estimate | Styled | None


class TableText(BaseModel):
    name: str
    title: str
    columns: list[str]
    numeric: list[bool] = Field(description="Which columns hold numbers.")
    rows: list[list[str]]
    notes: list[str]


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    notes: Sequence[str] = field(default_factory=list)
    converged: bool = True
    keys: int = 1  # how many of the first columns say which row it is
    most_shown: int | None = None  # rows, in a terminal

    def all_notes(self) -> list[str]:
        return list(dict.fromkeys(self.notes if self.converged else [UNCONVERGED, *self.notes]))

    def text(self, name: str = "") -> TableText:
        estimates = [cell for row in self.rows for cell in row if isinstance(cell, Estimate)]
        wordings, reasons = merged(cell.reason for cell in estimates if cell.reason), dict[str, int]()

        def shown(cell: Cell) -> str:
            if not isinstance(cell, Estimate):
                return str(cell) if isinstance(cell, str | Styled) else number(cell)
            cause = wordings.get(cell.reason or "")
            mark = f" [{reasons.setdefault(cause, len(reasons) + 1)}]" if cause else ""
            return with_interval(cell.value, cell.lower, cell.upper, cell.beyond_prices) + mark

        rows = [[shown(cell) for cell in row] for row in self.rows]
        beyond = [BEYOND] if any(cell.beyond_prices for cell in estimates) else []
        return TableText(
            name=name,
            title=self.title,
            columns=list(self.columns),
            numeric=[any(not isinstance(row[at], str) for row in self.rows) for at in range(len(self.columns))],
            rows=rows,
            notes=[*self.all_notes(), *beyond, *(f"[{at}] {cause}" for cause, at in reasons.items())],
        )

    def records(self) -> list[dict[str, Any]]:
        records = [
            {key: value for column, cell in zip(self.columns, row, strict=True) for key, value in _spread(column, cell)}
            | ({} if self.converged else {"Warning": UNCONVERGED})
            for row in self.rows
        ]
        keys = dict.fromkeys(key for record in records for key in record)
        kept = [key for key in keys if key in self.columns or any(each.get(key) is not None for each in records)]
        return [{key: record.get(key) for key in kept} for record in records]

    def csv(self) -> bytes:
        """With a byte-order mark, without which Excel misreads accents."""
        return to_csv(self.records()).encode("utf-8-sig")


def _spread(column: str, cell: Cell) -> list[tuple[str, Any]]:
    if not isinstance(cell, Estimate):
        return [(column, cell.value if isinstance(cell, Styled) else cell)]
    remark = cell.reason or (BEYOND[2:] if cell.beyond_prices else None)
    parts = {"": cell.value, " lower": cell.lower, " upper": cell.upper, " SD": cell.sd, " note": remark}
    return [(column + ending, value) for ending, value in parts.items()]


def workbook(tables: dict[str, Table]) -> bytes:
    """A sheet for each, with its title and notes below the numbers, so that programs can read it from the top."""
    from datetime import datetime

    from xlsxwriter import Workbook

    buffer = io.BytesIO()
    as_text = {"strings_to_formulas": False, "strings_to_urls": False, "nan_inf_to_errors": True}
    with Workbook(buffer, {"in_memory": True} | as_text) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # so that equal tables give equal bytes, and ETags
        bold = book.add_format({"bold": True})
        for name, table in tables.items():
            sheet, records = book.add_worksheet(name[:LONGEST_SHEET_NAME]), table.records()
            below = [[], [table.title], *([note] for note in table.all_notes())]
            lines = [list(records[0]), *(list(record.values()) for record in records)]
            for row, line in enumerate(lines + below):
                for column, value in enumerate(line):
                    # `write` would take text such as {=1+1} for an array formula, whatever the options say.
                    write = sheet.write_string if isinstance(value, str) else sheet.write
                    write(row, column, value, bold if row in (0, len(lines) + 1) else None)
            for column, cells in enumerate(zip(*lines, strict=True)):
                widest = max(len(cell) for cell in cells if isinstance(cell, str))
                sheet.set_column(column, column, min(max(widest + 2, 11), WIDEST_COLUMN))
            sheet.freeze_panes(1, 1)
    return buffer.getvalue()
