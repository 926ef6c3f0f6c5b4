"""Bytes of any supported format, as cells of text."""

import csv
import io
import json
import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice, zip_longest
from typing import Any

import polars as pl

from demandpool.data.intake import limits
from demandpool.data.intake.encoding import decode
from demandpool.data.intake.foreign import refuse_archive, refuse_foreign
from demandpool.errors import InputError
from demandpool.labels import as_label

SEPARATORS = [",", ";", "\t", "|"]
SAMPLE_LINES, SAMPLE_CHARACTERS = 30, 20_000
CHUNK_CELLS = 20_000
SAS_MAGIC = bytes(12) + bytes.fromhex("c2ea8160b31411cfbd92080009c7318c181f1011")
NOT_SPACE = re.compile(r"\S")
CELL_WITH_CONTENT = re.compile(rb' r="([A-Z]{1,3})(\d+)"[^>/]*>')


@dataclass(frozen=True)
class Sheet:
    """`cells` has a column of text for each of the file's, header included."""

    cells: pl.DataFrame
    about: dict[str, str]  # the format, and what else was found out
    first_row: int = 1  # 0 where the header is not a row of the file
    labels: dict[int, str] = field(default_factory=dict)  # by position: each column's question
    value_labels: dict[int, dict[str, str]] = field(default_factory=dict)
    envelope: dict[str, object] = field(default_factory=dict)  # what JSON says beside its rows
    hidden: bool = False
    notes: list[str] = field(default_factory=list)

    @property
    def point_is_decimal(self) -> bool:
        """Whether 1.200 can only be 1.2."""
        return self.about.get("separator", ",") == ","


def read_sheets(data: bytes, encoding: str | None = None) -> list[Sheet]:
    limits.refuse_above(limits.MOST_BYTES, len(data), "bytes")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _workbook(data)
    if data.startswith((b"$FL2", b"$FL3")):
        return [_statistics_file(data, "SPSS", "read_sav")]
    if data.startswith(b"<stata_dta>") or re.match(rb"[\x69-\x73][\x01\x02]\x01\x00", data):
        return [_statistics_file(data, "Stata", "read_dta")]
    if data.startswith(SAS_MAGIC):
        return [_statistics_file(data, "SAS", "read_sas7bdat")]
    if data.startswith(b"HEADER RECORD*******LIB"):
        return [_statistics_file(data, "SAS transport", "read_xport")]
    refuse_foreign(data)
    text, found = decode(data, encoding)
    if (position := text.find("\0")) >= 0:
        row = text.count("\n", 0, position) + 1
        raise InputError(f"Line {row:,} holds a NUL character, so the file is not text in {found}.", row=row)
    sheet = _json(text) if re.match(r'\s*(\{\s*["}]|\[\s*[\[{\]])', text) else _delimited(text, found)
    if found == "cp1252" and not encoding and not text.isascii():
        sheet.notes.append(
            "The file is not UTF-8, and was read as Windows-1252. If its letters look wrong, give `encoding` in "
            "the mapping, such as cp1250."
        )
    return [sheet]


def _frame(columns: list[Any]) -> pl.DataFrame:
    return pl.DataFrame([pl.Series(str(index), cells, pl.String) for index, cells in enumerate(columns)])


def _frame_of_rows(source: Iterator[Sequence[str | None]]) -> pl.DataFrame:
    """A few rows at a time, since Python's strings take many times the memory of a frame's."""
    chunks: list[pl.DataFrame] = []
    rows: list[Sequence[str | None]] = []
    done, width = 0, 1
    try:
        while rows.extend(islice(source, CHUNK_CELLS // width if chunks else 10)) or rows:  # type: ignore[func-returns-value]
            done, width = done + len(rows), max(width, *map(len, rows))
            limits.refuse_large_table(done, width)
            chunks.append(_frame(list(zip_longest(*rows)) or [[None] * len(rows)]))
            rows.clear()
    except csv.Error as error:
        row = done + len(rows) + 1
        raise InputError(f"Row {row:,} cannot be read ({error}). Look for a stray quotation mark.", row=row) from None
    return pl.concat(chunks, how="diagonal", rechunk=True) if chunks else pl.DataFrame()


def _delimited(text: str, encoding: str) -> Sheet:
    limits.refuse_above(limits.MOST_ROWS, max(text.count("\n"), text.count("\r")), "rows")
    separator = _separator(text)
    limits.refuse_above(limits.MOST_CELLS, text.count(separator), "cells")
    if '"' in text:
        lines = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")
        cells = _frame_of_rows(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    else:
        cells = _split(text, separator)
    return Sheet(cells, {"format": "text", "encoding": encoding, "separator": separator})


def _split(text: str, separator: str) -> pl.DataFrame:
    """With no quotation marks there is nothing to parse, and Polars splits several times faster than `csv` reads."""
    lines = pl.Series([text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n")]).str.split("\n").explode()
    width = lines.str.count_matches(separator, literal=True).to_numpy().max().item() + 1
    limits.refuse_large_table(len(lines), width)
    cells = _frame(lines.str.split_exact(separator, width - 1).struct.unnest().get_columns())
    longest = max(column.str.len_bytes().fill_null(0).to_numpy().max() for column in cells)
    limits.refuse_above(limits.MOST_BYTES_IN_CELL, longest, "bytes in one cell")
    return cells


def _separator(text: str) -> str:
    import clevercsv  # slow to import

    sample = "\n".join(text[:SAMPLE_CHARACTERS].strip("\r\n").splitlines()[:SAMPLE_LINES])
    dialect = clevercsv.Detector().detect(sample, delimiters=SEPARATORS)
    return dialect.delimiter if dialect and dialect.delimiter else ","  # a lone column has none


def _json(text: str) -> Sheet:
    """An array of rows, an object with `rows`, an object of columns, or one row a line."""
    limits.refuse_above(limits.MOST_CELLS, text.count(","), "cells")
    limits.refuse_above(limits.MOST_ROWS + 10, text.count("{") + text.count("["), "rows")
    # Numbers stay as they were typed, like the cells of any other file.
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str)
    try:
        documents = list(_json_values(decoder, text))
    except (ValueError, RecursionError) as error:
        raise InputError(f"The JSON cannot be read: {error}.") from None
    document: Any = documents[0] if len(documents) == 1 else documents
    envelope = {}
    if isinstance(document, dict) and "rows" in document:
        envelope, document = document, document.pop("rows")
    if isinstance(document, list) and all(isinstance(row, dict) for row in document):
        names = list(dict.fromkeys(name for row in document for name in row))
        limits.refuse_large_table(len(document), len(names))
        document = {name: [row.get(name) for row in document] for name in names}
    columns = document.values() if isinstance(document, dict) else [None]
    if not all(isinstance(cells, list) for cells in columns) or len({*map(len, columns)}) > 1:  # type: ignore[arg-type]
        raise InputError('JSON must be a list of rows, as in {"rows": [{"id": 1, "price": 0, "quantity": 20}]}.')
    limits.refuse_above(limits.MOST_COLUMNS, len(document), "columns")
    table = _frame([_json_column(name, cells) for name, cells in document.items()])
    return Sheet(table, {"format": "JSON"}, first_row=0, envelope=envelope)


def _json_values(decoder: json.JSONDecoder, text: str) -> Iterator[Any]:
    end = 0
    while start := NOT_SPACE.search(text, end):
        value, end = decoder.raw_decode(text, start.start())
        yield value


def _json_column(name: str, cells: list[Any]) -> list[str | None]:
    for row, cell in enumerate(cells, start=1):
        if isinstance(cell, bool):
            cells[row - 1] = json.dumps(cell)
        elif isinstance(cell, list | dict):
            raise InputError(f"Row {row:,} has a list or an object as its {name!r}.", row=row, column=name)
    if re.search("[\0\ud800-\udfff]", "".join([name, *filter(None, cells)])):
        raise InputError(f"Column {name!r} holds a character that is not text.")
    return [name, *cells]


def _workbook(data: bytes) -> list[Sheet]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        if data.startswith(b"PK"):
            _refuse_large_workbook(zipfile.ZipFile(io.BytesIO(data)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        return [
            Sheet(
                _worksheet(book.get_sheet_by_name(about.name, load_merged_cells=True)),
                {"format": "Excel", "sheet": about.name},
                hidden=about.visible != SheetVisibleEnum.Visible,
            )
            for about in book.sheets_metadata
            if about.typ == SheetTypeEnum.WorkSheet
        ]
    except InputError:
        raise
    except Exception as error:  # zipfile, zlib and calamine each have their own
        raise InputError(
            "The file looks like an Excel workbook, but it is damaged, locked or something else."
        ) from error


def _worksheet(sheet: Any) -> pl.DataFrame:
    if sheet.start is None:
        return pl.DataFrame()
    rows = sheet.iter_rows(preserve_errors=True)
    as_text = lru_cache(CHUNK_CELLS)(_number_text)  # answers repeat
    cells = _frame_of_rows([as_text(cell) if type(cell) is float else _cell_text(cell) for cell in row] for row in rows)
    # A merged cell's value holds for all its rows. Only a number holds for all its columns: text there is a heading.
    copies: dict[int, dict[int, str]] = {}
    covered, skipped = 0, sheet.start[1]  # empty columns on the left are not among the cells
    for (top, left), (bottom, right) in sheet.merged_cell_ranges:
        if top < cells.height and 0 <= left - skipped < cells.width and (text := cells[top, left - skipped]):
            last = min(right - skipped, cells.width - 1) if re.fullmatch(r"[\d.]+", text) else left - skipped
            lines = range(top, min(bottom + 1, cells.height))
            covered += len(lines) * (last + 1 - left + skipped)
            limits.refuse_above(limits.MOST_ROWS, covered, "merged cells")
            for column in range(left - skipped, last + 1):
                copies.setdefault(column, {}).update(dict.fromkeys(lines, text))
    return cells.with_columns(
        cells.to_series(column).scatter(*zip(*sorted(texts.items()), strict=True)) for column, texts in copies.items()
    )


def _number_text(number: float) -> str:
    return str(int(number)) if number.is_integer() and abs(number) < 1e18 else as_label(number)


def _cell_text(cell: Any) -> str:
    """As a CSV saved from the sheet would have it, errors such as #DIV/0! included."""
    return str(cell).lower() if type(cell) is bool else str(getattr(cell, "value", cell))


def _refuse_large_workbook(archive: zipfile.ZipFile) -> None:
    """The reader makes room for a sheet's whole rectangle, however few of its cells are filled."""
    limits.refuse_above(limits.MOST_UNPACKED_BYTES, sum(part.file_size for part in archive.filelist), "unpacked bytes")
    if "xl/workbook.xml" not in archive.namelist():
        refuse_archive(archive.namelist())
    cells = 0
    for name in (name for name in archive.namelist() if name.endswith(".xml")):
        rows, columns, rest = 0, 0, b""
        with archive.open(name) as part:
            while chunk := part.read(2**20):
                found, rest = CELL_WITH_CONTENT.findall(rest + chunk), chunk[-200:]
                rows = max([rows, *(int(row[:9]) for row in {row for _, row in found})])
                columns = max([columns, *map(_column_number, {letters for letters, _ in found})])
                limits.refuse_large_table(rows, columns)
        cells += rows * columns
        limits.refuse_above(limits.MOST_CELLS, cells, "cells")


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _statistics_file(data: bytes, format_name: str, reader_name: str) -> Sheet:
    import pyreadstat

    read = getattr(pyreadstat, reader_name)
    try:
        _, about = read(io.BytesIO(data), metadataonly=True, output_format="polars")
        limits.refuse_large_table(about.number_rows or 0, about.number_columns)
        most = min(limits.MOST_ROWS, limits.MOST_CELLS // max(about.number_columns, 1))
        table, about = read(io.BytesIO(data), row_limit=most + 1, output_format="polars")
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError) as error:
        raise InputError(f"The file looks like {format_name} data, but it cannot be read: {error}.") from None
    limits.refuse_large_table(*table.shape)
    columns = []
    for name, values in table.to_dict().items():
        if about.readstat_variable_types[name] == "float" and values.dtype.is_float():
            values = values.cast(pl.Float32)  # Stata's 0.1 must not become 0.10000000149
        text = values.cast(pl.String).str.strip_suffix(".0") if values.dtype.is_float() else values.cast(pl.String)
        columns.append(pl.Series([name]).append(text.str.replace_all("\0", "")))
    position = {name: index for index, name in enumerate(table.columns)}
    return Sheet(
        _frame(columns),
        {"format": format_name},
        first_row=0,
        labels={position[name]: label for name, label in about.column_names_to_labels.items() if label},
        value_labels={
            position[name]: {as_label(code): label for code, label in labels.items()}
            for name, labels in about.variable_value_labels.items()
        },
    )
