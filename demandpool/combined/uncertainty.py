"""Carry the uncertainty of the parameters into anything computed from them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from demandpool.combined.quadrature import AdaptiveRule, Measure, likelihood_and_spread
from demandpool.combined.results import Estimated
from demandpool.summaries import finite
from demandpool.types import Floats

STEP = 1e-4  # in standard errors


class Propagated(NamedTuple):
    value: Floats
    variance: Floats  # the part that comes from the parameters

    def at(self, *index: int) -> Estimated:
        return Estimated(estimate=finite(self.value[index]), se=finite(np.sqrt(self.variance[index])))


@dataclass(frozen=True)
class Uncertainty:
    """`points` are posterior draws, or else small steps from the estimate along the axes of its covariance."""

    centre: Floats
    points: Floats
    sampled: bool

    @classmethod
    def around(cls, estimate: Floats, covariance_root: Floats) -> "Uncertainty":
        return cls(estimate, estimate + STEP * covariance_root.T, sampled=False)

    @property
    def averaged_over(self) -> Floats:
        return self.points if self.sampled else self.centre[None]

    def propagate(self, compute: Callable[[Floats], dict[str, Floats]]) -> dict[str, Propagated]:
        """Posterior means and variances; or values at the estimate, with J V J' by the delta method."""
        central, count = compute(self.centre), len(self.points)
        sums = {name: np.zeros((2, *values.shape)) for name, values in central.items()}
        with np.errstate(over="ignore", invalid="ignore"):
            for point in self.points:
                for name, values in compute(point).items():
                    change = values - central[name]
                    sums[name] += (change, change**2)
            return {
                name: Propagated(central[name] + total / count, (squares / count - (total / count) ** 2).clip(0))
                if self.sampled
                else Propagated(central[name], squares / STEP**2)
                for name, (total, squares) in sums.items()
            }

    def refine(self, rule: AdaptiveRule, tolerance: float, measure: Measure = likelihood_and_spread) -> None:
        """Make a rule fine enough for every point, of which the one with the widest effects is the hardest."""
        if self.sampled:
            widths = [np.abs(rule.model.split(point)[2]).sum() for point in self.points]
            rule.refine(self.points[np.argmax(widths)], 100 * tolerance, measure)
        rule.refine(self.centre, tolerance, measure)
