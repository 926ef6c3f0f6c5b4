"""Logs and natural splines of a numeric column, for any model's terms."""

from typing import Literal

import numpy as np
from pydantic import Field

from demandpool.errors import InputError
from demandpool.types import Floats, Ints, Name, Strict

FEWEST_AT_AN_END = 5


class Transformed(Strict):
    name: Name
    transform: Literal["log"] | None = Field(None, description="Use the number's natural log.")
    spline: int | None = Field(
        None, ge=2, le=8, description="A natural cubic spline with this many terms, after any transform."
    )

    @property
    def in_words(self) -> list[str]:
        words = ["on the log scale"] if self.transform else []
        return [*words, f"a natural spline with {self.spline} degrees of freedom"] if self.spline else words

    def refuse_unsuited(self, numbers: Floats | None, field: str) -> None:
        """There are no numbers where the column is categorical."""
        if numbers is None and (self.transform or self.spline):
            raise InputError(f"{self.name!r} is categorical, so it has no log or spline.", field=field)
        if numbers is not None and self.transform and numbers.min() <= 0:
            raise InputError(
                f"{self.name!r} has values of 0 or less, which have no log. Leave them out with `where`, "
                "or treat it as categorical.",
                field=field,
            )

    def ends(self, numbers: Floats, owner: Ints) -> tuple[float, float]:
        """The range, widened by under half an SD where an end would give away the value of one of a few owners."""
        own = np.unique(np.c_[numbers, owner], axis=0)[:, 0]
        scaled = np.log(own) if self.transform else own
        low, high = -_top(-scaled), _top(scaled)
        if not self.transform:
            return low, high
        return own.min() if low == scaled.min() else np.exp(low), own.max() if high == scaled.max() else np.exp(high)

    def knots(self, numbers: Floats, owner: Ints, field: str) -> tuple[float, ...]:
        """The two ends, and evenly spaced quantiles between them, after any transform. None without a spline."""
        if not self.spline:
            return ()
        scale = np.log if self.transform else np.asarray
        shares, values = np.arange(1, self.spline) / self.spline, scale(numbers)
        if len(distinct := np.unique(values)) <= self.spline:
            raise InputError(
                f"A spline of {self.spline} terms needs more than {self.spline} different values, "
                f"and {self.name!r} has {len(distinct)}.",
                field=field,
            )
        inner = np.quantile(values, shares)
        if (np.diff([distinct[0], *inner, distinct[-1]]) <= 0).any():  # many share one value
            inner = np.quantile(distinct, shares)
        low, high = scale(self.ends(numbers, owner))
        return (float(low), *inner.tolist(), float(high))


def _top(numbers: Floats) -> float:
    if (numbers == numbers.max()).sum() >= FEWEST_AT_AN_END:
        return numbers.max()
    power = 10 ** np.floor(np.log10(numbers.std() / 2))
    step = max(each * power for each in (1, 2, 5) if each == 1 or each * power <= numbers.std() / 2)
    return max(np.ceil(numbers.max() / step) * step, numbers.max())


def spline_weights(numbers: Floats, knots: tuple[float, ...]) -> Floats:
    """As (numbers, knots): what a natural cubic spline's height at each knot adds to its height at each number."""
    at = (np.r_[knots, numbers][:, None] - knots[0]) / (knots[-1] - knots[0])
    places = at[: len(knots), 0]
    cubes = (np.maximum(at - places[:-1], 0) ** 3 - np.maximum(at - 1, 0) ** 3) / (1 - places[:-1])
    basis = np.c_[np.ones(len(at)), at, cubes[:, :-1] - cubes[:, -1:]]
    return basis[len(knots) :] @ np.linalg.inv(basis[: len(knots)])
