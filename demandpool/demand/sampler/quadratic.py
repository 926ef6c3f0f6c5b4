"""A log density to second order."""

from dataclasses import dataclass

from demandpool.types import Floats


@dataclass(frozen=True)
class Quadratic:
    centre: Floats
    value: float
    gradient: Floats
    information: Floats

    def __add__(self, other: "Quadratic") -> "Quadratic":
        sums = self.value + other.value, self.gradient + other.gradient, self.information + other.information
        return Quadratic(self.centre, *sums)
