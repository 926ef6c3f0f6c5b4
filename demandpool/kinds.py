"""The union that the report's dispatch on kinds still needs. It goes with that dispatch."""

from demandpool.classic.spec import ClassicResult
from demandpool.combined.results import CombinedResult
from demandpool.demand.results.schema import DemandResult
from demandpool.meta.sensitivity import SensitivityResult
from demandpool.meta.two_step import TwoStepResult
from demandpool.simulation.summary import SimulationResult

Result = DemandResult | TwoStepResult | SensitivityResult | ClassicResult | CombinedResult | SimulationResult
