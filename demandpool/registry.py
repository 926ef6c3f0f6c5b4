"""Every analysis, by the `kind` of its spec. Nothing else lists them."""

import operator
from collections.abc import Iterable
from functools import reduce
from typing import Annotated, Any

from pydantic import Discriminator, Tag

from demandpool.analysis import Analysis
from demandpool.classic.analysis import CLASSIC
from demandpool.combined.analysis import COMBINED
from demandpool.data.dataset import Dataset
from demandpool.demand.analysis import DEMAND
from demandpool.errors import InputError
from demandpool.meta.analysis import SENSITIVITY, TWO_STEP
from demandpool.simulation.analysis import SIMULATION
from demandpool.types import TAG

DEFAULT = DEMAND
ANALYSES = {each.kind: each for each in (DEMAND, TWO_STEP, SENSITIVITY, CLASSIC, COMBINED, SIMULATION)}


def register(analysis: Analysis) -> None:
    """Add one from outside this package. The API's routes are made as it is imported, so do this first."""
    ANALYSES[analysis.kind] = analysis


def union(models: Iterable[Any]) -> Any:
    return reduce(operator.or_, models)


def any_spec() -> Any:
    """The type of a spec of any kind."""

    def tag(spec: Any) -> str:
        return (
            f"{TAG}{spec.get('kind', DEFAULT.kind) if isinstance(spec, dict) else getattr(spec, 'kind', DEFAULT.kind)}"
        )

    *others, last = ANALYSES
    specs = union(Annotated[each.spec, Tag(TAG + kind)] for kind, each in ANALYSES.items())
    return Annotated[specs, Discriminator(tag, "unknown_kind", f"kind must be {', '.join(others)} or {last}")]


def refuse_early(spec: Any, datasets: list[Dataset]) -> None:
    """Raise an InputError if the job could only fail, or may not be run."""
    analysis = ANALYSES[spec.kind]
    if datasets and not analysis.dataset_kind:
        raise InputError(f"A {spec.kind} study makes its own data, and takes no dataset.", field="datasets")
    if analysis.dataset_kind and not datasets:
        raise InputError("A fit needs at least one dataset.", field="datasets")
    for index, dataset in enumerate(datasets):
        if dataset.borrowed and not analysis.takes_borrowed:
            raise InputError("Another lab lent this dataset for pooled demand fits only.", field=f"datasets.{index}")
    analysis.refuse(datasets, spec)
