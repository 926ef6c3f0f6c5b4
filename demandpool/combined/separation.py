"""Refuse data in which some coefficient has no finite estimate."""

import numpy as np

from demandpool.combined.rows import Outcomes
from demandpool.errors import InputError, listing
from demandpool.types import Floats

ROWS_AT_ONCE = 1000


def refuse_separation(matrix: Floats, names: list[str], outcomes: Outcomes, family: str) -> None:
    """The likelihood rises without end along a direction that moves only extreme rows, each towards its outcome."""
    sides = -(outcomes.count == 0).astype(float)
    if family == "binomial":
        sides += outcomes.count == outcomes.trials
    direction = _separating(matrix / np.abs(matrix).max(axis=0), sides)
    if direction is None:
        return
    moved = np.abs(matrix / np.abs(matrix).max(axis=0) @ direction) > 1e-6
    terms = [name for name, size in zip(names, np.abs(direction), strict=True) if size > 1e-7 * np.abs(direction).max()]
    outcome = {"poisson": "are all 0", "weibull": "are all censored"}.get(family, "are predicted without error")
    raise InputError(
        f"Perfect separation by {listing(terms)}: {moved.sum():,} of the {len(moved):,} rows are set apart, and their "
        f"outcomes {outcome}, so the estimates would be infinite. Leave a term out, or merge its levels.",
        field="spec.fixed",
    )


def _separating(matrix: Floats, sides: Floats) -> Floats | None:
    held = matrix[sides == 0]
    free = np.eye(matrix.shape[1])
    if len(held):
        _, sizes, axes = np.linalg.svd(np.linalg.qr(held, mode="r"))
        free = axes[(sizes > 1e-10 * sizes[0]).sum() :].T
    if not free.size or not sides.any():
        return None
    from scipy.optimize import linprog

    # The least absolute sum names the fewest terms. Rows join the problem only as a solution offends them.
    pushed, width = (matrix * sides[:, None])[sides != 0], matrix.shape[1]
    fixed = np.eye(width) - free @ free.T
    used = np.arange(0, len(pushed), 1 + len(pushed) // ROWS_AT_ONCE)
    while True:
        bounds = -np.vstack([pushed[used], pushed.mean(axis=0)])
        found = linprog(
            np.ones(2 * width),
            A_ub=np.hstack([bounds, -bounds]),
            b_ub=np.append(np.zeros(len(used)), -1),
            A_eq=np.hstack([fixed, -fixed]),
            b_eq=np.zeros(width),
        )
        if not found.success:
            return None
        direction = found.x[:width] - found.x[width:]
        margins = pushed @ direction
        offended = np.setdiff1d(np.flatnonzero(margins < -1e-7), used)
        if not len(offended):
            return direction
        used = np.append(used, offended[np.argsort(margins[offended])[:ROWS_AT_ONCE]])
