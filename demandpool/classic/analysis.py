"""Classic least-squares curves, as an analysis."""

from demandpool.analysis import Analysis
from demandpool.classic.fit import prepare
from demandpool.classic.presentation import PRESENTATION
from demandpool.classic.spec import ClassicPerson, ClassicResult, ClassicSpec
from demandpool.demand.describing import DESCRIBING

CLASSIC = Analysis(
    spec=ClassicSpec,
    result=ClassicResult,
    job="demandpool.classic.job",
    refuse=prepare,
    presentation=PRESENTATION,
    questions=DESCRIBING,
    participant=ClassicPerson,
)
