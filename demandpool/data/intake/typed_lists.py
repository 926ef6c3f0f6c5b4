"""Lists of prices and of codes for a blank, as people type or paste them."""

import re
from typing import Any

import polars as pl

from demandpool.data.blank_codes import USUAL_CODE
from demandpool.data.intake.limits import MOST_COLUMNS
from demandpool.data.intake.numbers import NumberStyle, readings
from demandpool.data.intake.prices import written_price

LONGEST_TEXT, LONGEST_PRICE = 200_000, 100
CODE = r"-?\d+(\.\d+)?"
STRONG_SEPARATOR = r"[;\t\r\n|]+"


def typed_codes(given: Any) -> Any:
    """`"999; 998"` and `["999, 998"]` are both `[999, 998]`. What is not understood is left for pydantic to refuse."""
    if isinstance(given, str):
        given = re.split(rf"{STRONG_SEPARATOR}|,(?!\d)|(?<!\d),", _bounded(given).strip("[] "))
        given = [each for each in given if each.strip()]
    elif isinstance(given, int | float):
        given = [given]
    if not isinstance(given, list):
        return given
    return [code for each in given for code in (_codes(_bounded(each)) if isinstance(each, str) else [each])]


def _codes(text: str) -> list[float | str]:
    codes: list[float | str] = []
    for piece in filter(None, map(str.strip, re.split(STRONG_SEPARATOR, text))):
        parts = re.findall(r"[^\s,/&'\"]+", re.sub(r"\b(and|or)\b", " ", re.sub("[\u2212\u2013]", "-", piece)))
        # 999,998 is two codes, but 9,999 and -99,0 are one.
        one_number = re.fullmatch(r"-?\d+[, ]\d+", piece) and (
            re.fullmatch(r"-?\d,\d{3}", piece) or ("," in piece and not all(map(USUAL_CODE.fullmatch, parts)))
        )
        if parts and not one_number and all(re.fullmatch(CODE, part) for part in parts):
            codes += map(float, parts)
        else:
            codes.append(piece)
    return codes or [text]


def typed_prices(given: Any) -> Any:
    """`"Free; 25¢; $1"`, lines of `column = price`, or a list or dictionary with such text in it."""
    if isinstance(given, list) and len(given) == 1 and isinstance(given[0], str):
        given = given[0]
    if isinstance(given, str) and "=" in given:
        lines = [line.rpartition("=") for line in re.split(r"[;\r\n]", _bounded(given)) if line.strip()]
        given = {name.strip(): price for name, _, price in lines}
        if len(given) < len(lines):
            raise ValueError("A column is given two prices")
    elif isinstance(given, str):
        given = _split_prices(_bounded(given).strip("[] \t\r\n,;"))
    if isinstance(given, dict):
        return dict(zip(given, _values(list(given.values())), strict=True))
    return _values(given) if isinstance(given, list) else given


def _split_prices(text: str) -> list[str]:
    """By the plainest separator there is, since commas and spaces also occur within prices."""
    separator = next((each for each in (STRONG_SEPARATOR, r",\s", r"\s+") if re.search(each, text)), ",")
    return [piece.strip(" ,") for piece in re.split(separator, text)]


def _values(prices: list[Any]) -> list[Any]:
    texts = [each for each in prices if isinstance(each, str)]
    if not texts or len(prices) > MOST_COLUMNS:
        return prices
    written = {}
    for text in texts:
        price = written_price(text.strip()) if len(text) <= LONGEST_PRICE else None
        if price is None or re.match(r"0\d", price.number):
            raise ValueError(f"{text[:40]!r} is not a price. Write prices like 0; 0.25; 1000")
        written[text] = price
    if len({price.currency for price in written.values()} - {None}) > 1:
        raise ValueError("The prices are in more than one currency")
    found = readings(pl.Series([price.number for price in written.values()]))
    values = dict(zip(written, NumberStyle.of([found], None, point_is_decimal=True).values(found), strict=True))
    if unclear := [text for text, value in values.items() if value is None]:
        raise ValueError(f"{unclear[0]!r} could be read in more than one way. Write prices like 0; 0.25; 1000")
    return [values[each] / written[each].divisor if isinstance(each, str) else each for each in prices]


def _bounded(text: str) -> str:
    if len(text) > LONGEST_TEXT:
        raise ValueError(f"The list is over {LONGEST_TEXT:,} characters long")
    return text
