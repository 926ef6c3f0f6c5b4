"""Turn the text of prices, answers and covariates into values, or say which cell is wrong."""

import math
from dataclasses import dataclass

import numpy as np
import polars as pl

from demandpool.data.intake import limits
from demandpool.data.intake.mapping import Mapping
from demandpool.data.intake.numbers import YES_OR_NO, NumberStyle, readings, without_blanks
from demandpool.data.intake.prices import Written, written_price
from demandpool.data.intake.privacy import quoted
from demandpool.data.intake.roles import Roles
from demandpool.data.intake.table import TextTable
from demandpool.errors import InputError, listing
from demandpool.labels import as_label, folded

LARGEST, SMALLEST = 1e12, 1e-12
SAY_DECIMAL = "The rest of the file does not say which; give `decimal` in the mapping."


@dataclass(frozen=True)
class Answers:
    frame: pl.DataFrame  # line (position in the table, once it is stacked), price, quantity
    style: NumberStyle
    header_prices: dict[str, float]
    notes: list[str]


def read_answers(table: TextTable, roles: Roles, mapping: Mapping, point_is_decimal: bool) -> Answers:
    lines = pl.int_range(len(table.rows), dtype=pl.UInt32, eager=True)
    columns = roles.answers
    limits.refuse_above(limits.MOST_ANSWERS, len(lines) * len(columns), "answers")
    # Each distinct text is read once.
    cells = pl.concat([_answer_cells(table, name, mapping) for name in columns])
    texts = cells.unique()
    given, notes = without_blanks(texts, mapping.missing), []
    words = given.str.to_lowercase().str.strip_suffix(".")
    if given.count() and words.drop_nulls().is_in(list(YES_OR_NO)).all():
        given = words.replace(YES_OR_NO)
        notes.append("The answers are yes or no, and were read as 1 and 0.")
    found = readings(given)
    written = _long_prices(table, roles.price, mapping) if roles.price else roles.prices
    digits = readings(
        pl.Series([each.number for each in written.values() if isinstance(each, Written)], dtype=pl.String)
    )
    style = NumberStyle.of([found, digits], mapping.decimal, point_is_decimal)
    if style.decimal is None:
        others = [readings(table.columns[name].unique()) for name in roles.others]
        numeric = [each for each in others if each.select(pl.coalesce(pl.all())).null_count().item() <= 1]
        style = NumberStyle.of([found, digits, *numeric], None, point_is_decimal)

    values = style.values(found)
    wrong = given.is_not_null() & ~_usable(values)
    if wrong.any():
        positions = cells.is_in(texts.filter(wrong).implode()).arg_true().to_numpy()
        position = int(positions[np.argmin(positions % len(lines))])
        cause = _why_unusable(cells[position], "Correct it, or declare it under `missing` in the mapping.")
        raise _at(table, position % len(lines), columns[position // len(lines)], cause)
    quantity = cells.replace_strict(texts, values * mapping.units.quantity_factor, return_dtype=pl.Float64)

    prices = _price_values(table, roles, written, style.values(digits), mapping.units.price_factor)
    if roles.price:
        price = pl.concat([table.columns[roles.price].replace_strict(prices, return_dtype=pl.Float64)] * len(columns))
    else:
        price = pl.Series(np.repeat(list(prices.values()), len(lines)))
    layers = {label: index for index, label in enumerate(dict.fromkeys(roles.side_by_side.values()))}
    line = pl.concat([lines + len(lines) * layers[roles.side_by_side[name]] if layers else lines for name in columns])
    frame = pl.DataFrame({"line": line, "price": price, "quantity": quantity})
    if (unpriced := frame.filter(pl.col("price").is_null() & pl.col("quantity").is_not_null())).height:
        raise _at(table, unpriced["line"][0] % len(lines), roles.price or "", "There is an answer but no price.")
    header_prices = {} if roles.price else {name: price / mapping.units.price_factor for name, price in prices.items()}  # type: ignore[operator]
    return Answers(frame.drop_nulls("price"), style, header_prices, notes)


def _at(table: TextTable, line: int, column: str, cause: str) -> InputError:
    row = table.rows[line]
    return InputError(f"Row {row:,}, column {column!r}: {cause}", row=row, column=column)


def _usable(values: pl.Series) -> pl.Series:
    return ((values == 0) | values.is_between(SMALLEST, LARGEST)).fill_null(False)


def _why_unusable(text: str, remedy: str) -> str:
    point, comma = readings(pl.Series([text])).row(0)
    shown = quoted(text[:40])
    if point is None and comma is None:
        return f"{shown} is not a number. {remedy}"
    if min(point or 0, comma or 0) < 0:
        return f"{shown} is negative. {remedy}"
    if point is not None and comma is not None and point != comma:
        return f"{shown} could be {min(point, comma):g} or {max(point, comma):g}. {SAY_DECIMAL}"
    return f"{shown} is outside the range from {SMALLEST:g} to {LARGEST:g}. {remedy}"


def _answer_cells(table: TextTable, name: str, mapping: Mapping) -> pl.Series:
    """A labelled code means what its label says: `1` may be "0 drinks", and `99` "refused"."""
    labels = table.value_labels.get(name, {})
    declared = [as_label(code) for code in mapping.missing]
    meant, yes_or_no = {}, {"0", "1"} <= {YES_OR_NO.get(label.lower()) for label in labels.values()}
    for code, label in labels.items():
        first = label.split()[0] if label.split() else code
        if first.replace(".", "", 1).isdecimal() and len(label.split()) <= 2:
            meant[code] = first
        elif code not in declared and (code != "0" or yes_or_no):
            meant[code] = label
    return table.columns[name].replace(meant) if meant else table.columns[name]


def _long_prices(table: TextTable, column: str, mapping: Mapping) -> dict[str, Written | float]:
    cells = table.columns[column]
    texts = cells.unique(maintain_order=True).drop_nulls()
    limits.refuse_above(limits.MOST_DISTINCT_PRICES, len(texts), "different prices")
    if isinstance(mapping.prices, list):
        raise InputError(
            "A file with a column of prices takes `prices` by label, not as a list.", field="mapping.prices"
        )
    mapped = {folded(label): price for label, price in (mapping.prices or {}).items()}
    if mapped and not mapped.keys() & {*map(folded, texts)}:
        raise InputError(f"Column {column!r} has none of the labels under `prices`.", field="mapping.prices")
    labels = table.value_labels.get(column, {})
    written: dict[str, Written | float] = {}
    for text, kept in zip(texts, without_blanks(texts, []), strict=True):
        price = mapped.get(folded(text), written_price(labels.get(text, "")) or written_price(text))
        if price is None and kept is not None:
            cause = _why_unusable(text, "Correct it, or give its price under `prices` in the mapping.")
            raise _at(table, cells.index_of(text) or 0, column, cause)
        written[text] = math.nan if price is None else price
    return written


def _price_values(
    table: TextTable, roles: Roles, written: dict[str, Written | float], digits: pl.Series, factor: float
) -> dict[str, float | None]:
    currencies = sorted({each.currency for each in written.values() if isinstance(each, Written) and each.currency})
    if len(currencies) > 1:
        raise InputError(f"The prices are in more than one currency: {listing(currencies)}.", column=roles.price)
    numbers = zip(digits, _usable(digits), strict=True)
    prices: dict[str, float | None] = {}
    for text, price in written.items():
        if isinstance(price, Written):
            value, usable = next(numbers)
            if not usable:
                cause = _why_unusable(price.number, "Correct it, or give `prices` in the mapping.")
                if roles.price:
                    raise _at(table, table.columns[roles.price].index_of(text) or 0, roles.price, cause)
                raise InputError(f"The price in the header {text!r}: {cause}", row=table.header_row, column=text)
            price = value / price.divisor
        # Rounded, so that a spreadsheet's 0.30000000000000004 is 0.3.
        prices[text] = None if math.isnan(price) else float(f"{price * factor:.12g}")
    if not roles.price:
        _refuse_repeated_prices(table, prices, roles.side_by_side)
    return prices


def _refuse_repeated_prices(table: TextTable, prices: dict[str, float | None], tasks: dict[str, str]) -> None:
    first: dict[tuple[str | None, float | None], str] = {}
    for name, price in prices.items():
        if (earlier := first.setdefault((tasks.get(name), price), name)) != name:
            raise InputError(
                f"The columns {earlier!r} and {name!r} are both for the price {price:g}. Correct one, list it under "
                "`drop` in the mapping, or give each task's columns under `tasks`.",
                row=table.header_row,
                column=name,
            )


def refuse_ambiguous(table: TextTable, name: str, mapping: Mapping, style: NumberStyle) -> None:
    """A column of numbers must not become one of labels because `1,200` could be either of two."""
    texts = without_blanks(table.columns[name].unique(maintain_order=True), mapping.missing).drop_nulls()
    found = readings(texts)
    unread = texts.filter(style.values(found).is_null())
    if len(unread) and not found.select(pl.coalesce(pl.all())).null_count().item():
        raise _at(table, table.columns[name].index_of(unread[0]) or 0, name, _why_unusable(unread[0].lstrip("-"), ""))


def read_covariate(table: TextTable, name: str, mapping: Mapping, style: NumberStyle) -> pl.Series:
    """Numbers if every cell is one, and otherwise text."""
    cells = table.columns[name]
    texts = cells.unique()
    kept = without_blanks(texts, mapping.missing)
    labels = table.value_labels.get(name, {})
    if labels and kept.drop_nulls().is_in(list(labels)).all():
        return cells.replace_strict(texts, kept.replace(labels), return_dtype=pl.String)
    numbers = style.values(readings(kept))
    numeric = numbers.is_between(-LARGEST, LARGEST).sum() == kept.count()
    return cells.replace_strict(texts, numbers if numeric else kept, return_dtype=pl.Float64 if numeric else pl.String)
