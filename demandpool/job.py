"""What the steps of a job are given, and what they produce."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

from pydantic import BaseModel, ConfigDict

from demandpool.data.dataset import Dataset
from demandpool.data.ledger import Exclusion, Selection
from demandpool.types import Progress

Part = dict[str, Any]  # as JSON


@dataclass(frozen=True)
class Context:
    spec: Any  # of the analysis's own class
    datasets: Callable[[], list[Dataset]]  # called only by the steps that need data
    progress: Progress
    deadline: float  # a Unix time


class StoredExclusion(Exclusion):
    key: int | None


class Outcome(BaseModel):
    """What a job, or one part of it, produces."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    converged: bool
    result: dict[str, Any]
    curves: list[Any] = []  # a demand fit's `Curves`, computed once for those who ask for no particular ones
    posterior: bytes | None = None
    exclusions: list[StoredExclusion] = []
    participants: list[dict[str, Any]] = []  # each with `study`, `id` and the store's `key` for that person

    @classmethod
    def of(cls, result: BaseModel, selection: Selection, **more: Any) -> Self:
        document, exclusions = result.model_dump(mode="json"), selection.exclusions.to_dicts()
        return cls(converged=document["diagnostics"]["converged"], result=document, exclusions=exclusions, **more)
