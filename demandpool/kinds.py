"""The kinds of job as the API knows them: their specs, their results, and what can be refused at once."""

from contextlib import suppress
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Discriminator, Tag

from demandpool.classic import fit as classic
from demandpool.classic.spec import ClassicPerson, ClassicResult, ClassicSpec
from demandpool.combined import sample as combined
from demandpool.combined.results import CombinedResult, SubjectEstimate
from demandpool.combined.spec import CombinedSpec
from demandpool.data.borrowing import naming_no_values, refuse_borrowed, refuse_filters, refuse_singling_out
from demandpool.data.dataset import Dataset
from demandpool.data.ledger import Exclusion, Selection
from demandpool.demand.model.sample import prepare
from demandpool.demand.model.spec import DemandOptions, DemandSpec
from demandpool.demand.results.participants.results import PersonEstimate
from demandpool.demand.results.schema import Curves, DemandResult
from demandpool.errors import InputError
from demandpool.meta.sensitivity import SensitivityResult, SensitivitySpec, Variations
from demandpool.meta.two_step import TwoStepResult, TwoStepSpec, refuse_too_few
from demandpool.simulation.replicate import draw_replicate
from demandpool.simulation.spec import SimulationSpec
from demandpool.simulation.summary import SimulationResult
from demandpool.types import TAG, Bools

TRIED_REPLICATES = 3


def _kind(spec: Any) -> str:
    return f"{TAG}{spec.get('kind', 'demand') if isinstance(spec, dict) else getattr(spec, 'kind', 'demand')}"


Spec = Annotated[
    Annotated[DemandSpec, Tag(f"{TAG}demand")]
    | Annotated[TwoStepSpec, Tag(f"{TAG}two_step")]
    | Annotated[SensitivitySpec, Tag(f"{TAG}sensitivity")]
    | Annotated[ClassicSpec, Tag(f"{TAG}classic")]
    | Annotated[CombinedSpec, Tag(f"{TAG}combined")]
    | Annotated[SimulationSpec, Tag(f"{TAG}simulation")],
    Discriminator(_kind, "unknown_kind", "kind must be demand, two_step, sensitivity, classic, combined or simulation"),
]
Result = DemandResult | TwoStepResult | SensitivityResult | ClassicResult | CombinedResult | SimulationResult
Participant = PersonEstimate | ClassicPerson | SubjectEstimate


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

    @classmethod
    def of(cls, result: Result, selection: Selection, **more: Any) -> Self:
        document, exclusions = result.model_dump(mode="json"), selection.exclusions.to_dicts()
        return cls(converged=result.diagnostics.converged, result=document, exclusions=exclusions, **more)


def refuse_early(spec: Spec, datasets: list[Dataset]) -> None:
    """Raise an InputError if the job could only fail, or may not be run."""
    if isinstance(spec, SimulationSpec):
        if datasets:
            raise InputError("A simulation study makes its own data, and takes no dataset.", field="datasets")
        _refuse_hopeless(spec)
    elif not datasets:
        raise InputError("A fit needs at least one dataset.", field="datasets")
    elif isinstance(spec, DemandOptions):
        _refuse_demand(spec, datasets)
    else:
        refuse_borrowed(datasets)
        classic.prepare(datasets, spec) if isinstance(spec, ClassicSpec) else combined.prepare(datasets, spec)


def _refuse_demand(spec: DemandOptions, datasets: list[Dataset]) -> None:
    refuse_filters(datasets, list(spec.where))
    fits: list[Bools | bool] = [True]
    with naming_no_values(datasets):
        if isinstance(spec, SensitivitySpec):
            variations = Variations(datasets, spec)
            sample, fits = variations.everyone, [kept for _, _, kept in variations.kept]
            fits += [fits[0] ^ each for each in fits[1:]]  # who two fits differ by
        else:
            sample = prepare(datasets, DemandSpec.within(spec))
    if isinstance(spec, TwoStepSpec):
        refuse_too_few(sample)
        fits += [sample.people.study == study for study in range(len(sample.model.studies))]
    for kept in fits:
        refuse_singling_out(datasets, sample, kept)


def _refuse_hopeless(spec: SimulationSpec) -> None:
    """One replicate may be unfittable by chance; the first few will not all be."""
    for number in range(1, TRIED_REPLICATES):
        with suppress(InputError):
            draw_replicate(spec, number)
            return
    draw_replicate(spec, TRIED_REPLICATES)
