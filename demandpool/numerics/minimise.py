"""The global minima of many functions of one variable at once."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from demandpool.types import Bools, Floats, Ints

ROUNDING = 1e-11


class Minima(NamedTuple):
    at: Floats
    value: Floats
    inside: Bools  # false where nothing is lower than an end of the grid


def minimise(function: Callable[[Floats, Ints], Floats], grid: Floats) -> Minima:
    """Scan each row of the grid, and refine every dip. `function` takes points and the number of each one's row."""
    from scipy.optimize.elementwise import find_minimum  # slow to import

    rows = np.arange(len(grid))
    values = np.column_stack([function(points, rows) for points in grid.T])
    end = np.where(values[:, 0] <= values[:, -1], 0, -1)
    best = Minima(grid[rows, end], values[rows, end], np.zeros(len(grid), bool))
    margin = ROUNDING * np.abs(values).max(axis=1)
    left, middle, right = values[:, :-2], values[:, 1:-1], values[:, 2:]
    row, before = np.nonzero((middle < left) & (middle <= right) & (np.maximum(left, right) > middle + margin[:, None]))
    if len(row):
        found = find_minimum(
            lambda points, rows: function(points, rows.astype(int)),
            [grid[row, before + step] for step in range(3)],
            args=(row,),
            tolerances={"xatol": 1e-7, "xrtol": 0},
        )
        lower = np.flatnonzero(found.f_x < best.value[row] - margin[row])
        for_each = lower[np.argsort(found.f_x[lower], kind="stable")]
        dip = for_each[np.unique(row[for_each], return_index=True)[1]]
        best.at[row[dip]], best.value[row[dip]], best.inside[row[dip]] = found.x[dip], found.f_x[dip], True
    return best
