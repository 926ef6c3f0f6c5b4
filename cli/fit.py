"""`demandpool fit`: the worker's job, in this process."""

import json
import sys
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, TaskProgressColumn, TimeElapsedColumn
from rich.progress import Progress as ProgressBar

from analysis.kinds import Outcome, Spec, refuse_early
from analysis.posterior import Posterior
from analysis.results import DemandResult
from cli.inputs import read_files, settings
from cli.main import UNCONVERGED
from cli.result_tables import show_result
from jobs.kind import Context
from jobs.registry import run_locally
from models_stan.build import build_all
from models_stan.sampler import Progress


def fit(arguments: Namespace) -> int:
    spec = settings(Spec, arguments.spec, "spec")
    files = read_files(arguments.files, arguments.mapping)
    for path, (_, reading) in zip(arguments.files, files, strict=True):
        for note in reading.notes:
            print(f"{path}: {note}", file=sys.stderr)
    datasets = [dataset for dataset, _ in files]
    refuse_early(spec, datasets)
    if arguments.out:
        arguments.out.mkdir(parents=True, exist_ok=True)
    build_all()
    with _progress_bar() as progress:
        outcome = run_locally(Context(spec, lambda: datasets, progress, time.time() + spec.deadline_seconds))

    if not outcome.converged and not arguments.allow_unconverged:
        diagnostics = outcome.result["diagnostics"]
        advice = "Its estimates may be wrong, and are given only with --allow-unconverged."
        print("The fit did not converge.", *diagnostics["problems"], advice, sep="\n", file=sys.stderr)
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


@contextmanager
def _progress_bar() -> Iterator[Progress]:
    console = Console(stderr=True)
    columns = ("{task.description}", BarColumn(), TaskProgressColumn(), TimeElapsedColumn())
    with ProgressBar(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("starting", total=1)
        yield lambda stage, share: bar.update(task, description=stage, completed=max(share, bar.tasks[0].completed))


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
