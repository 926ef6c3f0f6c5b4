"""Run a job in this process, with a progress bar."""

import time
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

from demandpool.data.dataset import Dataset
from demandpool.job import Context, Outcome
from demandpool.registry import ANALYSES
from demandpool.running import run_locally
from demandpool.stan.build import build_usual


def run_with_progress(spec: Any, datasets: list[Dataset]) -> Outcome:
    if ANALYSES[spec.kind].samples_demand:
        build_usual()  # before the deadline's clock starts
    console = Console(stderr=True)
    columns = ("{task.description}", BarColumn(), TaskProgressColumn(), TimeElapsedColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("starting", total=1)

        def progress(stage: str, share: float) -> None:
            bar.update(task, description=stage, completed=share)

        return run_locally(Context(spec, lambda: datasets, progress, time.time() + spec.deadline_seconds))
