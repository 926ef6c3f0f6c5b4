"""The kinds of job as the API knows them: their specs, their results, and what can be refused at once."""

from typing import Any

from pydantic import BaseModel, ConfigDict

from analysis.dataset import Dataset
from analysis.ledger import Exclusion
from analysis.results import Curves, DemandResult
from analysis.sample import prepare
from analysis.spec import DemandSpec

Spec = DemandSpec
Result = DemandResult


class StoredExclusion(Exclusion):
    key: int | None


class Outcome(BaseModel):
    """What a job, or one part of it, produces."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    converged: bool
    result: dict[str, Any]
    curves: list[Curves] = []
    posterior: bytes | None = None
    exclusions: list[StoredExclusion] = []


def refuse_early(spec: Spec, datasets: list[Dataset]) -> None:
    """Raise an InputError if the job could only fail."""
    prepare(datasets, spec)
