"""From draws to means, medians and equal-tailed intervals."""

import math
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel, Field

from demandpool.types import Floats

LEAST_DEFINED_SHARE = 0.95


class Summary(BaseModel):
    mean: float | None = None
    sd: float | None = None
    median: float | None = None
    lower: float | None = None
    upper: float | None = None


class Band(BaseModel):
    median: list[float | None]
    lower: list[float | None]
    upper: list[float | None]


class Named(NamedTuple):
    name: str
    label: str
    values: Floats
    study: str | None = None
    term: str | None = None


class Labelled(BaseModel):
    name: str
    label: str = Field(description="The meaning, in plain words.")
    study: str | None = None


class ParameterEstimate(Summary, Labelled):
    term: str | None = None
    ess_bulk: float | None
    ess_tail: float | None
    r_hat: float | None


def finite(value: float | np.floating) -> float | None:
    return float(value) if math.isfinite(value) else None


def quantiles(draws: Floats, interval: float, lattice: bool = False) -> Floats:
    """The median and the interval's ends along the last axis, as `np.quantile` gives them in six times the time.

    The points of a `lattice` stand at the middles of equal shares.
    """
    ordered, last = np.sort(draws), draws.shape[-1] - 1
    shares = np.array([0.5, (1 - interval) / 2, (1 + interval) / 2])
    places = np.clip(shares * (last + 1) - 0.5, 0, last) if lattice else shares * last
    below, above = ordered[..., np.floor(places).astype(int)], ordered[..., np.ceil(places).astype(int)]
    return np.where(np.isnan(ordered[..., -1:]), np.nan, below + places % 1 * (above - below))


def summarise(draws: Floats, interval: float) -> Summary:
    with np.errstate(over="ignore", invalid="ignore"):
        median, lower, upper = map(finite, quantiles(draws, interval))
        return Summary(mean=finite(draws.mean()), sd=finite(draws.std(ddof=1)), median=median, lower=lower, upper=upper)


def summarise_defined(draws: Floats, interval: float) -> Summary:
    """Of the draws in which it exists, and null where those are too few."""
    defined = np.isfinite(draws)
    return summarise(draws[defined], interval) if defined.mean() >= LEAST_DEFINED_SHARE else Summary()


def band(draws: Floats, interval: float) -> Band:
    """Draws are (draws, prices)."""
    with np.errstate(invalid="ignore"):
        rows = (quantiles(np.ascontiguousarray(draws.T), interval).T + 0.0).tolist()
    median, lower, upper = ([finite(value) for value in row] for row in rows)
    return Band(median=median, lower=lower, upper=upper)
