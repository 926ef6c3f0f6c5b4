"""Recognise a file with a row per price and a column per subject, as Prism and animal labs keep them."""

import re

import numpy as np
import polars as pl

from demandpool.data.intake.limits import MOST_DISTINCT_PRICES
from demandpool.data.intake.names import as_written, plainly_price
from demandpool.data.intake.numbers import readings
from demandpool.data.intake.prices import written_price
from demandpool.data.intake.table import TextTable
from demandpool.errors import InputError
from demandpool.types import Floats

SUMMARY_COLUMN = re.compile(
    r"((group|grand|overall)[ _])?(means?|averages?|avg|medians?|totals?|sum"
    r"|sd|sem?|n|st(d|andard)\.? ?(dev|err)\w*)\W*",
    re.IGNORECASE,
)
CLEAR_FALL, CLEAR_LEAD, ROWS_JUDGED = 0.5, 0.3, 200


def runs_down(table: TextTable, price: str, subjects: list[str], blocks: list[str], named: bool) -> bool:
    """Whether `price` lists prices. `blocks` are columns under which the list may start again."""
    cells = table.columns[price].head(ROWS_JUDGED)
    if len(subjects) < 2 or not 1 < len(table.rows) <= MOST_DISTINCT_PRICES:
        return False
    listed = pl.DataFrame([table.columns[name] for name in [price, *blocks]]).drop_nulls(price)
    prices = [written_price(cell[:100]) if cell else None for cell in cells]
    if listed.is_duplicated().mean() > 0.5 or sum(map(bool, prices)) <= len(cells) / 2:  # type: ignore[operator]
        return False
    named = named or plainly_price(price)
    in_header = [found for name in subjects if (found := written_price(as_written(name)))]
    by_price = sorted((found.size, row) for row, found in enumerate(prices) if found)
    in_order = [row for _, row in by_price]
    if len(in_header) < 2 or any(each.lettered for each in in_header):
        # A wide file may have a covariate called `cost`, but not in order, nor with every other column falling by it.
        return named and (in_order == sorted(in_order) or _fall(_answers(table, subjects)[in_order].T) >= CLEAR_FALL)
    if any(each.currency for each in in_header):
        return False
    # Numbers along both edges: demand falls in the direction of the prices.
    by_header = sorted((found.size, name) for name in subjects if (found := written_price(as_written(name))))
    answers = _answers(table, [name for _, name in by_header])
    down, across = _fall(answers[in_order].T), _fall(answers)
    if across >= CLEAR_FALL and across - down >= CLEAR_LEAD:
        return False
    falls_down = down >= CLEAR_FALL and down - across >= CLEAR_LEAD
    if named and falls_down:
        return True
    if named or (falls_down and across < CLEAR_FALL and len(by_price) > 2):
        raise InputError(
            f'The prices could be those in column {price!r} or those in the header. Give "layout": "prices_down" '
            'or "layout": "wide" in the mapping.',
            field="mapping.layout",
        )
    return False


def numbers_in(table: TextTable, name: str) -> pl.Series:
    return readings(table.columns[name].head(ROWS_JUDGED)).select(pl.coalesce(pl.all())).to_series()


def _answers(table: TextTable, subjects: list[str]) -> Floats:
    return np.column_stack([numbers_in(table, name).to_numpy() for name in subjects])


def _fall(answers: Floats) -> float:
    """From 1 if every step along a row that changes is a fall, to -1 if every one is a rise."""
    steps = np.sign(np.nan_to_num(np.diff(answers)))
    return -steps.sum() / max(np.count_nonzero(steps), 1)
