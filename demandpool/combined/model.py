"""One of the nested models, and the meaning of its vector of parameters."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from demandpool.combined.beta_kernels import SuccessKernel, ThinnedKernel
from demandpool.combined.gamma_kernels import CountKernel, TimeKernel
from demandpool.combined.kernel import Kernel
from demandpool.combined.rows import Outcomes, Rows
from demandpool.combined.spec import Family
from demandpool.types import Floats, Ints

LARGEST_SHAPE = 25.0  # on the log or logit scale: as good as infinite


@dataclass(frozen=True)
class Model:
    """The parameters are the coefficients, then the shapes, then L's lower triangle by rows.

    The shapes are log alpha, or logit mu and log phi. A subject's effects are L u, with u standard normal.
    L's entries may have any sign, so a variance of 0 is no edge for the optimiser.
    """

    family: Family
    coefficients: int
    conjugate: bool
    effects: int
    binary: bool = False
    phi: float | None = None  # assumed, for a binary outcome
    rho_scale: float = 1  # for times, rho over the last coefficient

    @property
    def name(self) -> str:
        parts: list[str] = ["bernoulli" if self.binary else self.family]
        if self.conjugate:
            parts.append("beta" if self.family == "binomial" else "gamma")
        if self.effects:
            parts.append("normal with slope" if self.effects == 2 else "normal")
        return "-".join(parts)

    @property
    def shapes(self) -> int:
        return 2 if self.thinned and not self.binary else int(self.conjugate)

    @property
    def size(self) -> int:
        return self.coefficients + self.shapes + len(self.entries)

    @property
    def thinned(self) -> bool:
        """Whether there is a beta effect: the one case in which the likelihood is not log-concave."""
        return self.conjugate and self.family == "binomial"

    def row_costs(self, rows: Rows) -> Ints:
        return rows.outcomes.trials + 1 if self.thinned else np.ones_like(rows.outcomes.trials)

    @property
    def theta_is_identified(self) -> bool:
        return not (self.conjugate and self.binary and self.phi is None)

    @cached_property
    def entries(self) -> list[tuple[int, int]]:
        return [(row, column) for row in range(self.effects) for column in range(row + 1)]

    def split(self, point: Floats) -> tuple[Floats, Floats, Floats]:
        """The coefficients, the shapes and L."""
        factor, end = np.zeros((self.effects, self.effects)), self.coefficients + self.shapes
        for entry, value in zip(self.entries, point[end:], strict=True):
            factor[entry] = value
        return point[: self.coefficients], point[self.coefficients : end], factor

    def rho(self, point: Floats) -> float:
        return float(point[self.coefficients - 1] * self.rho_scale) if self.family == "weibull" else 1

    def kernel(self, outcomes: Outcomes, point: Floats) -> Kernel:
        shapes = self.split(point)[1]
        if self.family != "binomial":
            alpha = math.exp(shapes[0]) if self.conjugate else math.inf
            return (
                CountKernel(outcomes, alpha)
                if self.family == "poisson"
                else TimeKernel(outcomes, alpha, self.rho(point))
            )
        if not self.conjugate:
            return SuccessKernel(outcomes)
        # With no phi to go by, theta is held at its mean, which changes no binary outcome's probability.
        phi = (self.phi or math.exp(LARGEST_SHAPE)) if self.binary else math.exp(shapes[1])
        return ThinnedKernel(outcomes, shapes[0], phi)

    def predictor(self, rows: Rows, point: Floats) -> tuple[Floats, Floats]:
        """The linear predictor where u is 0, and what multiplies u in it."""
        coefficients, _, factor = self.split(point)
        return rows.x @ coefficients + rows.offset, rows.z[:, : self.effects] @ factor
