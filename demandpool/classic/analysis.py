"""Classic least-squares curves, as an analysis."""

from demandpool.analysis import Analysis
from demandpool.classic.fit import prepare
from demandpool.classic.presentation import PRESENTATION
from demandpool.classic.spec import ClassicPerson, ClassicResult, ClassicSpec
from demandpool.data.borrowing import refuse_borrowed
from demandpool.data.dataset import Dataset


def _refuse(datasets: list[Dataset], spec: ClassicSpec) -> None:
    refuse_borrowed(datasets)
    prepare(datasets, spec)


CLASSIC = Analysis(
    spec=ClassicSpec,
    result=ClassicResult,
    job="demandpool.classic.job",
    refuse=_refuse,
    presentation=PRESENTATION,
    participant=ClassicPerson,
)
