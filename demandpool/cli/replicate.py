"""`demandpool replicate`: a simulation study, in this process."""

import json
from argparse import Namespace

from demandpool.cli.display import show_fit
from demandpool.cli.inputs import settings
from demandpool.cli.main import UNCONVERGED
from demandpool.cli.running import run_with_progress
from demandpool.errors import validated
from demandpool.finished import FinishedFit
from demandpool.registry import refuse_early
from demandpool.simulation.spec import SimulationSpec


def replicate(arguments: Namespace) -> int:
    spec = settings(SimulationSpec, arguments.spec, "spec")
    given = {name: value for name in ("replicates", "seed") if (value := getattr(arguments, name)) is not None}
    spec = validated(SimulationSpec, spec.model_dump() | given)
    refuse_early(spec, [])
    outcome = run_with_progress(spec, [])
    if arguments.json:
        print(json.dumps(outcome.result))
    else:
        show_fit(FinishedFit(outcome.result, b""))
    return 0 if outcome.converged else UNCONVERGED
