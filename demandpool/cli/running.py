"""Run a job in this process, with a progress bar."""

import time

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

from demandpool.data.dataset import Dataset
from demandpool.jobs.kind import Context
from demandpool.jobs.registry import run_locally
from demandpool.kinds import Outcome, Spec
from demandpool.stan.build import build_usual

WITHOUT_DEMAND_PROGRAM = ("classic", "combined")


def run_with_progress(spec: Spec, datasets: list[Dataset]) -> Outcome:
    if spec.kind not in WITHOUT_DEMAND_PROGRAM:
        build_usual()  # before the deadline's clock starts
    console = Console(stderr=True)
    columns = ("{task.description}", BarColumn(), TaskProgressColumn(), TimeElapsedColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("starting", total=1)

        def progress(stage: str, share: float) -> None:
            bar.update(task, description=stage, completed=share)

        return run_locally(Context(spec, lambda: datasets, progress, time.time() + spec.deadline_seconds))
