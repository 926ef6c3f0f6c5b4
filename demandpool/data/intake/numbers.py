"""Numbers as people type them, with the decimal mark decided by the whole file."""

from collections.abc import Iterable
from dataclasses import dataclass

import polars as pl

from demandpool.labels import as_label

BLANKS = ["na", "n/a", "n.a.", "nan", ".", "null", "#n/a", "#null!", "<na>"]
YES_OR_NO = dict.fromkeys(["yes", "y", "true", "ja", "oui", "sí", "si", "sim"], "1")
YES_OR_NO |= dict.fromkeys(["no", "n", "false", "nein", "nee", "non", "não"], "0")
SPACES = r"[ '\u2019\u00a0\u202f\u2009]"
LOOKALIKES = {"\u2212": "-"} | {chr(ord(plain) + 0xFEE0): plain for plain in "0123456789.,"}  # minus, and full width


def _written_with(decimal: str, thousands: str) -> pl.Expr:
    text = pl.col("text")
    whole = rf"(\d+|[1-9]\d{{0,2}}(([{thousands}]\d{{3}})+|({SPACES}\d{{3}})+))"
    pattern = rf"^[+-]?({whole}([{decimal}]\d*)?|[{decimal}]\d+)([eE][+-]?\d+)?$"
    plain = text.str.replace_all(rf"[{thousands}]|{SPACES}", "").str.replace(",", ".", literal=True)
    return pl.when(text.str.contains(pattern)).then(plain.cast(pl.Float64, strict=False))


def readings(cells: pl.Series) -> pl.DataFrame:
    """Each cell's value if the decimal mark is a point, and if it is a comma."""
    plain = cells.cast(pl.Float64, strict=False)
    whole = cells.cast(pl.Int64, strict=False).is_not_null()
    # Nearly every cell is a whole number or has a point that could be nothing else.
    simple = whole | (plain.is_finite() & cells.str.contains(".", literal=True) & (cells.str.slice(-4, 1) != "."))
    point, comma = plain.clone(), plain.set(~whole, None)
    rest = (~simple.fill_null(False) & cells.is_not_null()).arg_true()
    if len(rest):
        text = cells.gather(rest).str.replace_many(LOOKALIKES).to_frame("text")
        distinct = text.unique().with_columns(point=_written_with(".", ","), comma=_written_with(",", "."))
        found = text.join(distinct, on="text", how="left", maintain_order="left")
        point, comma = point.scatter(rest, found["point"]), comma.scatter(rest, found["comma"])
    return pl.DataFrame({"point": point, "comma": comma})


@dataclass(frozen=True)
class NumberStyle:
    decimal: str | None  # None where the file shows neither mark, or both
    point_is_decimal: bool

    @classmethod
    def of(cls, columns: Iterable[pl.DataFrame], given: str | None, point_is_decimal: bool) -> "NumberStyle":
        """From the `readings` of a file's columns. `columns` is read only as far as is needed."""
        if given:
            return cls(given, False)
        marks = set()
        for column in columns:
            point, comma = column["point"].is_not_null(), column["comma"].is_not_null()
            marks |= {mark for mark, only in {".": point & ~comma, ",": comma & ~point}.items() if only.any()}
        return cls(marks.pop() if len(marks) == 1 else None, point_is_decimal and "," not in marks)

    def values(self, found: pl.DataFrame) -> pl.Series:
        """Null where a cell is no number, or could be either of two."""
        point, comma = pl.col("point"), pl.col("comma")
        either = (point != comma).fill_null(False)
        if self.decimal is not None:
            chosen = point if self.decimal == "." else comma
        else:
            chosen = pl.when(pl.lit(self.point_is_decimal) & (point.abs() < comma.abs())).then(point)
        return found.select(pl.when(either).then(chosen).otherwise(pl.coalesce(point, comma)) + 0.0).to_series()


def without_blanks(cells: pl.Series, codes: list[float | str]) -> pl.Series:
    """Null for the usual words for a blank, and for the declared codes however they are written."""
    words = BLANKS + [as_label(code).strip().lower() for code in codes]
    blank = cells.str.to_lowercase().is_in(words)
    if len(numbers := pl.Series(words[len(BLANKS) :], dtype=pl.String).cast(pl.Float64, strict=False).drop_nulls()):
        blank |= cells.str.replace(r"[.,]0{1,2}$", "").cast(pl.Float64, strict=False).is_in(numbers.to_list())
    return cells.set(blank.fill_null(False), None) if blank.any() else cells
