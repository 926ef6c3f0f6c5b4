"""The log of the normal CDF from a table, for loops in which SciPy's would take most of the time."""

import numpy as np
from scipy.special import log_ndtr

from demandpool.types import Floats

LOWEST, HIGHEST, PER_UNIT = -40, 9, 1024

_POINTS = np.arange(LOWEST * PER_UNIT, HIGHEST * PER_UNIT + 1) / PER_UNIT
_SLOPES = np.r_[np.diff(log_ndtr(_POINTS))[:-1] * PER_UNIT, 0]
_INTERCEPTS = log_ndtr(_POINTS[:-1]) - _SLOPES * _POINTS[:-1]


def log_normal_cdf(scores: Floats) -> Floats:
    """Within 2e-7 from LOWEST up. Below that it falls in a straight line, and the CDF is 0 as a float."""
    scores = np.minimum(scores, HIGHEST)
    with np.errstate(invalid="ignore"):  # NaN and -inf may land in any cell, and come out as they went in
        cells = (np.maximum(scores, LOWEST) * PER_UNIT - LOWEST * PER_UNIT).astype(np.intp)
    scores *= _SLOPES.take(cells, mode="clip")
    scores += _INTERCEPTS.take(cells, mode="clip")
    return scores
