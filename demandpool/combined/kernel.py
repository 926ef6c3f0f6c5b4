"""What each family says of an outcome given its subject's effects, with the conjugate effect integrated out."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from demandpool.combined.rows import Outcomes
from demandpool.types import Floats, Ints


class Derivatives(NamedTuple):
    """Of the log density, in the linear predictor and in each shape parameter."""

    slope: Floats
    curvature: Floats
    by_shape: Sequence[Floats]
    crossed: Sequence[Floats]
    by_shapes: Sequence[Sequence[Floats]]


class Kernel(ABC):
    """`eta` is the linear predictor as (rows, nodes), and so is whatever is returned unless it says otherwise."""

    outcomes: Outcomes

    @abstractmethod
    def log_density(self, eta: Floats) -> Floats: ...

    @abstractmethod
    def derivatives(self, eta: Floats, shapes: int = 0) -> Derivatives: ...

    @abstractmethod
    def above(self, eta: Floats) -> Floats:
        """The chance of an outcome above the one observed."""

    @abstractmethod
    def moments(self, eta: Floats) -> tuple[Floats, Floats]:
        """The mean and variance of a new outcome."""

    @abstractmethod
    def conjugate(self, eta: Floats) -> tuple[Floats, Floats, Floats]:
        """The mean and variance of theta given the outcome, and what it multiplies to give the fitted value."""

    @abstractmethod
    def draw(self, eta: Floats, random: np.random.Generator) -> tuple[Outcomes, Floats]:
        """New outcomes for one node a row, and their linear predictor, which for a time includes that time."""

    def draw_conjugate(self, eta: Floats, random: np.random.Generator) -> Floats:
        """Theta given the outcome, for one node a row."""
        return np.ones(len(eta))

    def conjugate_interval(self, eta: Floats, weights: Floats, tail: float, widening: Floats) -> Floats:
        """The two quantiles of theta averaged over nodes, as (2, rows), moved `widening` times as far from its mean."""
        return np.ones((2, len(eta)))


def invert(cumulative: Callable[[Floats, Ints], Floats], share: float, low: Floats, high: Floats) -> Floats:
    """Where each row's distribution function reaches `share`; the nearer end if that is outside the bracket."""
    from scipy.optimize.elementwise import find_root

    def gap(points: Floats, rows: Ints) -> Floats:
        # On the probit scale these functions are nearly straight.
        return ndtri(cumulative(points, rows).clip(1e-15, 1 - 1e-15)) - ndtri(share)

    found = find_root(gap, (low, high), args=(np.arange(len(low)),), tolerances={"xatol": 1e-6, "fatol": 1e-4})
    return np.where(found.status == -1, np.where(found.f_bracket[0] > 0, low, high), found.x)
