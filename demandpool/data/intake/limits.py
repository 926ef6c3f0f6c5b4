"""How much one file may hold."""

from demandpool.errors import LimitError

MOST_BYTES = 512 * 2**20
MOST_UNPACKED_BYTES = 1024 * 2**20
MOST_ROWS = 6_000_000
MOST_COLUMNS = 2_000
MOST_CELLS = 60_000_000
MOST_BYTES_IN_CELL = 2**17  # as in the csv module
MOST_ANSWERS = 10_000_000
MOST_PRICES_PER_PERSON = 500
MOST_DISTINCT_PRICES = 10_000
MOST_STUDIES = 1_000
MOST_TASKS = 100


def refuse_above(limit: int, count: int, what: str) -> None:
    if count > limit:
        raise LimitError(f"The file has {count:,} {what} or more; the limit is {limit:,}.")


def refuse_large_table(rows: int, columns: int) -> None:
    refuse_above(MOST_ROWS, rows, "rows")
    refuse_above(MOST_COLUMNS, columns, "columns")
    refuse_above(MOST_CELLS, rows * columns, "cells")
