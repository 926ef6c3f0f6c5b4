"""`demandpool replicate`: a simulation study, in this process."""

import json
import sys
from argparse import Namespace

from demandpool.cli.display import show_fit
from demandpool.cli.json_input import settings
from demandpool.cli.main import UNCONVERGED
from demandpool.errors import validated
from demandpool.library import run
from demandpool.registry import refuse_early
from demandpool.simulation.spec import SimulationSpec


def replicate(arguments: Namespace) -> int:
    spec = settings(SimulationSpec, arguments.spec, "spec")
    given = {name: value for name in ("replicates", "seed") if (value := getattr(arguments, name)) is not None}
    spec = validated(SimulationSpec, spec.model_dump() | given)
    refuse_early(spec, [])
    found = run(spec, [], sys.stderr.isatty(), allow_unconverged=True)
    if arguments.json:
        print(json.dumps(found.document))
    else:
        show_fit(found)
    return 0 if found.converged else UNCONVERGED
