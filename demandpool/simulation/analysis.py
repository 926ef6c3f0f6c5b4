"""A simulation study, as an analysis."""

from contextlib import suppress

from demandpool.analysis import Analysis
from demandpool.data.dataset import Dataset
from demandpool.errors import InputError
from demandpool.simulation.presentation import PRESENTATION
from demandpool.simulation.replicate import draw_replicate
from demandpool.simulation.spec import SimulationSpec
from demandpool.simulation.summary import SimulationResult

TRIED_REPLICATES = 3


def _refuse_hopeless(_: list[Dataset], spec: SimulationSpec) -> None:
    """One replicate may be unfittable by chance; the first few will not all be."""
    for number in range(1, TRIED_REPLICATES):
        with suppress(InputError):
            draw_replicate(spec, number)
            return
    draw_replicate(spec, TRIED_REPLICATES)


SIMULATION = Analysis(
    spec=SimulationSpec,
    result=SimulationResult,
    job="demandpool.simulation.job",
    refuse=_refuse_hopeless,
    presentation=PRESENTATION,
    dataset_kind=None,
    samples_demand=True,
)
