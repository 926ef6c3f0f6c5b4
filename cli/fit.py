"""`demandpool fit`: the worker's job, in this process."""

import json
import sys
from argparse import Namespace

from pydantic import TypeAdapter
from pydantic_core import to_json

from analysis.classic.spec import ClassicResult
from analysis.combined.results import CombinedResult, SubjectEstimate
from analysis.dataset import DatasetKind
from analysis.kinds import Outcome, Result, Spec, refuse_early
from analysis.meta.sensitivity import SensitivityResult
from analysis.meta.two_step import TwoStepResult
from analysis.report.bundle import Bundle
from analysis.results import DemandResult
from cli.bundle import bundle_at, read_bundled_files, say_whether_repeated, source_of
from cli.combined_tables import show_combined
from cli.folder import people_of, write_folder
from cli.inputs import ReadFile, read_files, settings
from cli.main import UNCONVERGED
from cli.meta_tables import show_sensitivity, show_two_step
from cli.person_tables import show_classic
from cli.result_tables import show_result
from cli.running import run_with_progress


def fit(arguments: Namespace) -> int:
    bundle = bundle_at(arguments.spec)
    spec = bundle.spec if bundle else settings(Spec, arguments.spec, "spec")
    files = _read(arguments, "table" if spec.kind == "combined" else "purchase_task", bundle)
    datasets = [file.dataset for file in files]
    refuse_early(spec, datasets)
    if arguments.out:
        arguments.out.mkdir(parents=True, exist_ok=True)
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
        _show(outcome)
    return 0 if outcome.converged else UNCONVERGED


def _read(arguments: Namespace, kind: DatasetKind, bundle: Bundle | None) -> list[ReadFile]:
    if bundle:
        return read_bundled_files(bundle, arguments.files, arguments.mapping, kind)
    files = read_files(arguments.files, arguments.mapping, kind)
    for path, file in zip(arguments.files, files, strict=True):
        sys.stderr.writelines(f"{path}: {note}\n" for note in file.report.read.notes)
    return files


def _show(outcome: Outcome) -> None:
    match result := TypeAdapter[Result](Result).validate_python(outcome.result):
        case DemandResult():
            show_result(result, outcome.exclusions)
        case TwoStepResult():
            show_two_step(result)
        case SensitivityResult():
            show_sensitivity(result)
        case ClassicResult():
            show_classic(result, outcome.participants)
        case CombinedResult():
            show_combined(result, [SubjectEstimate(**each) for each in outcome.participants])
