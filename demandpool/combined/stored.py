"""All that scoring needs of a fit. It holds nothing about any one person."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from pydantic import BaseModel
from pydantic_core import from_json

from demandpool.combined.coding import Coding
from demandpool.combined.model import Model
from demandpool.combined.uncertainty import Uncertainty
from demandpool.upgrades import COMBINED_FORMAT, upgrade_combined


class _Document(BaseModel):
    kind: Literal["combined"] = "combined"
    format: int = COMBINED_FORMAT
    coding: Coding
    model: Model
    pooled: bool
    centre: list[float]
    points: list[list[float]]
    sampled: bool


@dataclass(frozen=True)
class FittedModel:
    coding: Coding
    model: Model  # simpler than the spec's, where the maximum is on a boundary
    uncertainty: Uncertainty
    pooled: bool  # whether it takes a study as well as an id to name a subject

    def to_bytes(self) -> bytes:
        known = self.uncertainty
        spec = self.coding.spec.model_copy(update={"where": {}, "profiles": None})
        document = _Document(
            coding=self.coding.model_copy(update={"spec": spec}),
            model=self.model,
            pooled=self.pooled,
            centre=known.centre.tolist(),
            points=known.points.tolist(),
            sampled=known.sampled,
        )
        return document.model_dump_json().encode()

    @classmethod
    def from_bytes(cls, stored: bytes) -> "FittedModel":
        document = _Document.model_validate(upgrade_combined(from_json(stored)))
        uncertainty = Uncertainty(np.array(document.centre), np.array(document.points), document.sampled)
        return cls(document.coding, document.model, uncertainty, document.pooled)
