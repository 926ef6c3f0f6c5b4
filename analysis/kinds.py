"""The kinds of job as the API knows them: their specs, their results, and what can be refused at once."""

from contextlib import suppress
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Discriminator, Tag

from analysis.dataset import Dataset
from analysis.errors import InputError
from analysis.ledger import Exclusion
from analysis.results import Curves, DemandResult
from analysis.sample import prepare
from analysis.simulation.replicate import draw_replicate
from analysis.simulation.spec import SimulationSpec
from analysis.simulation.summary import SimulationResult
from analysis.spec import DemandSpec
from analysis.types import TAG

TRIED_REPLICATES = 3


def _kind(spec: Any) -> str:
    return f"{TAG}{spec.get('kind', 'demand') if isinstance(spec, dict) else getattr(spec, 'kind', 'demand')}"


Spec = Annotated[
    Annotated[DemandSpec, Tag(f"{TAG}demand")] | Annotated[SimulationSpec, Tag(f"{TAG}simulation")],
    Discriminator(_kind, "unknown_kind", "kind must be 'demand' or 'simulation'"),
]
Result = DemandResult | SimulationResult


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
    participants: list[dict[str, Any]] = []  # each with `study`, `id` and the store's `key` for that person


def refuse_early(spec: Spec, datasets: list[Dataset]) -> None:
    """Raise an InputError if the job could only fail."""
    if isinstance(spec, DemandSpec):
        if not datasets:
            raise InputError("A demand fit needs at least one dataset.", field="datasets")
        prepare(datasets, spec)
    elif datasets:
        raise InputError("A simulation study makes its own data, and takes no dataset.", field="datasets")
    else:
        _refuse_hopeless(spec)


def _refuse_hopeless(spec: SimulationSpec) -> None:
    """One replicate may be unfittable by chance; the first few will not all be."""
    for number in range(1, TRIED_REPLICATES):
        with suppress(InputError):
            draw_replicate(spec, number)
            return
    draw_replicate(spec, TRIED_REPLICATES)
