"""`demandpool fit`: the worker's job, in this process."""

import json
import sys
from argparse import Namespace

from pydantic_core import to_json

from demandpool.bundle import Bundle
from demandpool.cli.bundle import bundle_at, read_bundled_files, say_whether_repeated, source_of
from demandpool.cli.display import show_fit
from demandpool.cli.folder import people_of, prepare_folder, write_folder
from demandpool.cli.inputs import ReadFile, read_with_notes, settings
from demandpool.cli.main import UNCONVERGED
from demandpool.cli.running import run_with_progress
from demandpool.data.dataset import DatasetKind
from demandpool.finished import FinishedFit
from demandpool.registry import ANALYSES, any_spec, refuse_early


def fit(arguments: Namespace) -> int:
    bundle = bundle_at(arguments.spec)
    spec = bundle.spec if bundle else settings(any_spec(), arguments.spec, "spec")
    files = _read(arguments, ANALYSES[spec.kind].dataset_kind or "purchase_task", bundle)
    datasets = [file.dataset for file in files]
    refuse_early(spec, datasets)
    if arguments.out:
        prepare_folder(arguments.out, arguments.files)
    outcome = run_with_progress(spec, datasets)
    if bundle:
        say_whether_repeated(bundle, outcome.result)

    if not outcome.converged and not arguments.allow_unconverged:
        diagnostics = outcome.result["diagnostics"]
        advice = "Its estimates may be wrong, and are given only with --allow-unconverged."
        print("The fit did not converge.", *diagnostics["problems"], advice, sep="\n", file=sys.stderr)
        if arguments.out and (arguments.out / "result.json").exists():
            print(f"Nothing was written: the files in {arguments.out} are an earlier fit's.", file=sys.stderr)
        if arguments.json:
            print(json.dumps({"diagnostics": diagnostics}))
        return UNCONVERGED
    if arguments.out:
        write_folder(outcome, [source_of(file) for file in files], arguments.out)
    if arguments.json:
        people = {"participants": people_of(outcome)} if outcome.participants else {}
        sys.stdout.buffer.write(to_json(outcome.result | people, inf_nan_mode="null") + b"\n")
    else:
        show_fit(FinishedFit(outcome.result, outcome.posterior or b""), outcome.participants, outcome.exclusions)
    return 0 if outcome.converged else UNCONVERGED


def _read(arguments: Namespace, kind: DatasetKind, bundle: Bundle | None) -> list[ReadFile]:
    if bundle:
        return read_bundled_files(bundle, arguments.files, arguments.mapping, kind)
    return read_with_notes(arguments.files, arguments.mapping, kind)
