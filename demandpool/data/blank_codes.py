"""Numbers that stand for a blank, such as an age of -99, and were not declared."""

import re

import polars as pl

from demandpool.labels import as_label

USUAL_CODE = re.compile(r"-?(9+[6-9]|7{2,}|8{2,}|6{3,}|9)|-[178]")
CODES = [
    float(code)
    for digits in range(1, 10)
    for code in (sign + fill * (digits - 1) + last for sign in ("", "-") for fill in "6789" for last in "16789")
    if USUAL_CODE.fullmatch(code)
]
REMEDY = "Read the file again with it under `missing` in the mapping, or under `real` if it is a true value."
LEAST_GAP_BELOW_ZERO = 7


def undeclared_codes(values: pl.Series, real: list[float]) -> list[float]:
    """The usual codes among some numbers that lie far from all the others."""
    distinct = values.drop_nulls().unique()
    usual = distinct.is_in(CODES) & ~distinct.is_in([float(each) for each in real])
    others = distinct.filter(~usual).to_numpy()
    if len(others) < 2:
        return []
    low, high, levels, codes = others.min(), others.max(), len(others), []
    for code in sorted(distinct.filter(usual), key=abs):
        if _far(code, low, high, levels):
            codes.append(code)
        else:  # an age of 88 makes one of 99 less strange
            low, high, levels = min(low, code), max(high, code), levels + 1
    return codes


def _far(code: float, low: float, high: float, levels: int) -> bool:
    if code < 0:
        return low - code > high - low or (low >= 0 and low - code >= LEAST_GAP_BELOW_ZERO)
    if code == 9:  # as in a sex of 1, 2 or 9
        return levels == 2 and high <= 2
    # A skewed count reaches 77 or 98 by chance more often than these are used as codes.
    spreads = 1 if code == 99 or code > 100 else 3
    return code - high > spreads * (high - low) and code > 1.5 * high


def code_warning(column: str, codes: list[float]) -> str:
    return (
        f"Column {column!r} holds {' and '.join(map(as_label, codes))}, far from its other values, "
        f"which looks like a code for a blank. {REMEDY}"
    )
