"""The shape of a demand model once a spec has met its data: studies, knots and covariate terms."""

from enum import IntEnum
from typing import Literal, get_args

import numpy as np
from pydantic import BaseModel

from analysis.types import Floats

Part = Literal["stopping", "intensity", "alpha"]
PARTS: tuple[Part, ...] = get_args(Part)


class Effect(IntEnum):
    """The order of the three person effects, and of a covariate's three effects."""

    STOPPING = 0
    INTENSITY = 1
    ALPHA = 2


# The columns of a study's values.
INTERCEPT, SLOPES, LOG_Q0, ALPHA, DELTA = 0, slice(1, -3), -3, -2, -1


class Term(BaseModel):
    """One column of the covariate matrix: a number less its centre, or the indicator of a level."""

    covariate: str
    level: str | None = None
    reference: str | None = None
    centre: float = 0
    scale: float = 1
    low: float = 0
    high: float = 1
    on: list[Part] = list(PARTS)

    @property
    def name(self) -> str:
        return self.covariate if self.level is None else f"{self.covariate}[{self.level}]"


class Study(BaseModel):
    name: str
    participants: int
    prices: list[float]


class DemandModel(BaseModel):
    """All that is needed, beside parameter values, to compute a curve."""

    studies: list[Study]
    terms: list[Term]
    price_shift: float
    knots: list[float]
    reference_price: float
    delta_by_study: bool

    @property
    def families(self) -> list[str]:
        """Names of the values that each study has, in column order."""
        slopes = [f"log_slope{segment + 1}" for segment in range(len(self.knots) + 1)]
        return ["beta0", *slopes, "log_q0", "log_alpha0", "log_delta"]

    @property
    def varying(self) -> list[int]:
        """The columns that differ between studies."""
        if len(self.studies) == 1:
            return []
        return list(range(len(self.families) - (not self.delta_by_study)))

    def terms_on(self, part: Part) -> list[int]:
        return [index for index, term in enumerate(self.terms) if part in term.on]

    def log_price(self, prices: Floats | list[float] | float) -> Floats:
        return np.log(np.asarray(prices, dtype=float) + self.price_shift)

    def stopping_basis(self, prices: Floats) -> Floats:
        """How far each price lies from the reference price along each segment: (prices, segments)."""
        edges = np.r_[-np.inf, self.log_price(self.knots), np.inf]
        position = np.clip(self.log_price(np.r_[self.reference_price, prices])[:, None], edges[:-1], edges[1:])
        return position[1:] - position[0]

    def slopes(self, values: Floats) -> Floats:
        return np.exp(values[..., SLOPES])

    def delta(self, values: Floats) -> Floats:
        return np.exp(values[..., DELTA])

    def threshold(self, values: Floats, prices: Floats) -> Floats:
        """The stopping function h at each price: (..., prices)."""
        return values[..., [INTERCEPT]] + self.slopes(values) @ self.stopping_basis(prices).T

    def own_threshold(self, values: Floats, prices: Floats) -> Floats:
        """The stopping function of each row of values at that row's own price."""
        return values[:, INTERCEPT] + (self.slopes(values) * self.stopping_basis(prices)).sum(axis=1)

    def prices_asked(self, study: int | None = None) -> Floats:
        """In one study, or in any."""
        studies = self.studies if study is None else [self.studies[study]]
        return np.unique(np.concatenate([each.prices for each in studies]))
