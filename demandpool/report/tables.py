"""Which tables a fit has."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import get_args

from pydantic import TypeAdapter

from demandpool.classic.spec import ClassicResult
from demandpool.combined.results import CombinedResult
from demandpool.demand.results.schema import DemandResult
from demandpool.finished import FinishedFit
from demandpool.kinds import Result
from demandpool.meta.sensitivity import SensitivityResult
from demandpool.meta.two_step import TwoStepResult
from demandpool.report import demand_tables as demand
from demandpool.report import other_tables as other
from demandpool.report.table import Table
from demandpool.simulation.summary import SimulationResult


def result_of(fit: FinishedFit) -> Result:
    """As its own kind's model."""
    if fit.document["kind"] == "demand":
        return fit.result
    (model,) = (each for each in get_args(Result) if each.model_fields["kind"].default == fit.document["kind"])
    return TypeAdapter[Result](model).validate_python(fit.document)


def _makers(fit: FinishedFit) -> dict[str, Callable[[], Table]]:
    match result := result_of(fit):
        case DemandResult():
            return {
                "sample": partial(demand.sample_table, result.studies, result.indices),
                "ledger": partial(demand.ledger_table, result.ledger),
                "population": partial(demand.population, fit),
                "indices": partial(demand.by_level, fit),
                "subgroups": partial(demand.subgroups, fit),
                "parameters": partial(demand.parameters, fit),
                "studies": partial(demand.studies, fit),
                "heterogeneity": partial(demand.heterogeneity, fit),
            }
        case TwoStepResult():
            interval = result.spec.interval
            return {
                "sample": partial(demand.sample_table, result.studies),
                "ledger": partial(demand.ledger_table, result.ledger),
                "indices": partial(other.two_step, "Indices, in one step and in two", result.indices, interval),
                "studies": partial(other.two_step, "Parameters, in one step and in two", result.parameters, interval),
                "heterogeneity": partial(other.two_step_heterogeneity, result),
            }
        case SensitivityResult():
            parts = {part: partial(other.sensitivity, result, part) for part in ("indices", "parameters")}
            return {"ledger": partial(demand.ledger_table, result.ledger, "This is before any screening."), **parts}
        case ClassicResult():
            return {"ledger": partial(demand.ledger_table, result.ledger), "indices": partial(other.classic, result)}
        case CombinedResult():
            return {
                "ledger": partial(other.combined_ledger, result),
                "parameters": partial(other.combined_parameters, result),
                "models": partial(other.combined_models, result),
                "tests": partial(other.combined_tests, result),
                "moments": partial(other.combined_moments, result),
                "agreement": partial(other.combined_agreement, result),
            }
        case SimulationResult():
            return {"performance": partial(other.performance, result)}


def tables_of(fit: FinishedFit, only: str | None = None) -> dict[str, Table]:
    """Those that have rows."""
    made = {name: make() for name, make in _makers(fit).items() if only in (None, name)}
    converged = fit.document["diagnostics"]["converged"]
    return {name: replace(table, converged=converged) for name, table in made.items() if table.rows}
