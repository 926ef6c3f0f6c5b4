"""`demandpool replicate`: a simulation study, in this process."""

import json
from argparse import Namespace

from demandpool.cli.display import number, say, show_table
from demandpool.cli.inputs import settings
from demandpool.cli.main import UNCONVERGED
from demandpool.cli.running import run_with_progress
from demandpool.errors import validated
from demandpool.labels import counted
from demandpool.registry import refuse_early
from demandpool.simulation.spec import SimulationSpec
from demandpool.simulation.summary import Figure, Performance, SimulationResult

MOST_SHOWN = 20


def replicate(arguments: Namespace) -> int:
    spec = settings(SimulationSpec, arguments.spec, "spec")
    given = {name: value for name in ("replicates", "seed") if (value := getattr(arguments, name)) is not None}
    spec = validated(SimulationSpec, spec.model_dump() | given)
    refuse_early(spec, [])
    outcome = run_with_progress(spec, [])
    if arguments.json:
        print(json.dumps(outcome.result))
    else:
        show_simulation(SimulationResult.model_validate(outcome.result))
    return 0 if outcome.converged else UNCONVERGED


def _figure(figure: Figure | None) -> str:
    return f"{number(figure.value)} ({figure.error:.2g})" if figure else ""


def _row(each: Performance) -> dict[str, str]:
    return {
        "Quantity": each.name + (f" of {each.term}" if each.term else ""),
        "n": str(each.replicates),
        "True": "" if each.true is None else number(each.true),
        "Bias": _figure(each.bias),
        "Relative bias": _figure(each.relative_bias),
        "Posterior SD": _figure(each.posterior_sd),
        "Coverage": _figure(each.coverage),
        "Power": _figure(each.power),
        "Uniform ranks, p": "" if each.calibration_p is None else f"{each.calibration_p:.2g}",
    }


def show_simulation(result: SimulationResult) -> None:
    rows, counts = [_row(each) for each in result.performance], result.replicates
    headers = [header for header in rows[0] if any(row[header] for row in rows)]
    title = f"Posterior means and {100 * result.spec.interval:g}% intervals, with Monte Carlo errors in brackets"
    show_table(title, headers, ([row[header] for header in headers] for row in rows))
    setbacks = ([each.replicate, each.status, " ".join(each.problems)] for each in result.setbacks[:MOST_SHOWN])
    more = f": the first {MOST_SHOWN}; --json has them all" if len(result.setbacks) > MOST_SHOWN else ""
    show_table(f"Setbacks{more}", ["Replicate", "Status", "Cause"], setbacks)
    say(
        f"Of {counted(result.spec.replicates, 'replicate')}, {counts.converged:,} converged, {counts.unconverged:,} "
        f"did not and are counted all the same, and {counts.failed:,} gave no draws."
    )
