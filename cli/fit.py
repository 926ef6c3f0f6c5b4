"""`demandpool fit`: the worker's job, in this process."""

import json
import sys
from argparse import Namespace
from pathlib import Path

from analysis.kinds import Outcome, refuse_early
from analysis.posterior import Posterior
from analysis.results import DemandResult
from analysis.spec import DemandSpec
from cli.inputs import read_files, settings
from cli.main import UNCONVERGED
from cli.result_tables import show_result
from cli.running import run_with_progress


def fit(arguments: Namespace) -> int:
    spec = settings(DemandSpec, arguments.spec, "spec")
    files = read_files(arguments.files, arguments.mapping)
    for path, (_, reading) in zip(arguments.files, files, strict=True):
        for note in reading.notes:
            print(f"{path}: {note}", file=sys.stderr)
    datasets = [dataset for dataset, _ in files]
    refuse_early(spec, datasets)
    if arguments.out:
        arguments.out.mkdir(parents=True, exist_ok=True)
    outcome = run_with_progress(spec, datasets)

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
        _write(outcome, arguments.out)
    if arguments.json:
        print(json.dumps(outcome.result))
    else:
        show_result(DemandResult.model_validate(outcome.result), outcome.exclusions)
    return 0 if outcome.converged else UNCONVERGED


def _write(outcome: Outcome, folder: Path) -> None:
    from analysis.netcdf import to_netcdf

    documents = {
        "result": outcome.result,
        "curves": {"curves": [curves.model_dump() for curves in outcome.curves]},
        "left_out": [each.model_dump(exclude={"key"}) for each in outcome.exclusions],
    }
    for name, document in documents.items():
        (folder / f"{name}.json").write_text(json.dumps(document, indent=1))
    if outcome.posterior:
        (folder / "draws.nc").write_bytes(to_netcdf(Posterior.from_bytes(outcome.posterior)))
