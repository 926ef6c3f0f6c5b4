"""`demandpool fit` and `replicate`: a worker's job, in this process."""

import json
import sys
from argparse import Namespace

from pydantic_core import to_json

from demandpool.cli.bundle import bundle_at, read_bundled_files, say_whether_repeated
from demandpool.cli.display import show_fit
from demandpool.cli.inputs import read_with_notes
from demandpool.cli.json_input import settings
from demandpool.cli.main import UNCONVERGED
from demandpool.errors import validated
from demandpool.folder import RESULT, prepare_folder, write_folder
from demandpool.library import run
from demandpool.registry import ANALYSES, any_spec, refuse_early
from demandpool.simulation.spec import SimulationSpec


def fit(arguments: Namespace) -> int:
    bundle = bundle_at(arguments.spec)
    spec = bundle.spec if bundle else settings(any_spec(), arguments.spec, "spec")
    kind = ANALYSES[spec.kind].dataset_kind or "purchase_task"
    if bundle:
        files = read_bundled_files(bundle, arguments.files, arguments.mapping, kind)
    else:
        files = read_with_notes(arguments.files, arguments.mapping, kind)
    refuse_early(spec, [file.dataset for file in files])
    if arguments.out:
        prepare_folder(arguments.out, arguments.files)
    found = run(spec, files, sys.stderr.isatty(), arguments.allow_unconverged)
    if bundle:
        say_whether_repeated(bundle, found.document)

    if not found.converged and not arguments.allow_unconverged:
        diagnostics = found.document["diagnostics"]
        advice = "Its estimates may be wrong, and are given only with --allow-unconverged."
        print("The fit did not converge.", *diagnostics["problems"], advice, sep="\n", file=sys.stderr)
        if arguments.out and (arguments.out / RESULT).exists():
            print(f"Nothing was written: the files in {arguments.out} are an earlier fit's.", file=sys.stderr)
        if arguments.json:
            print(json.dumps({"diagnostics": diagnostics}))
        return UNCONVERGED
    if arguments.out:
        write_folder(found, arguments.out)
    if arguments.json:
        people = {"participants": found.people} if found.people else {}
        sys.stdout.buffer.write(to_json(found.document | people, inf_nan_mode="null") + b"\n")
    else:
        show_fit(found)
    return 0 if found.converged else UNCONVERGED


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
