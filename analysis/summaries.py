"""From draws to means, medians and equal-tailed intervals."""

import math

import numpy as np

from analysis.results import Band, Summary
from analysis.types import Floats

LEAST_DEFINED_SHARE = 0.95


def finite(value: float | np.floating) -> float | None:
    return float(value) if math.isfinite(value) else None


def _quantiles(draws: Floats, interval: float) -> Floats:
    return np.quantile(draws, [0.5, (1 - interval) / 2, (1 + interval) / 2], axis=0)


def summarise(draws: Floats, interval: float) -> Summary:
    with np.errstate(over="ignore", invalid="ignore"):
        median, lower, upper = map(finite, _quantiles(draws, interval))
        return Summary(mean=finite(draws.mean()), sd=finite(draws.std(ddof=1)), median=median, lower=lower, upper=upper)


def summarise_defined(draws: Floats, interval: float) -> Summary:
    """Of the draws in which it exists, and null where those are too few."""
    defined = np.isfinite(draws)
    return summarise(draws[defined], interval) if defined.mean() >= LEAST_DEFINED_SHARE else Summary()


def band(draws: Floats, interval: float) -> Band:
    """Draws are (draws, prices)."""
    with np.errstate(invalid="ignore"):
        median, lower, upper = ([finite(value) for value in row] for row in _quantiles(draws, interval) + 0.0)
    return Band(median=median, lower=lower, upper=upper)
