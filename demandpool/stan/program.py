"""Run a compiled Stan program, reporting progress and leaving no process or file behind."""

import logging
import os
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cmdstanpy
import numpy as np
import psutil
from pydantic_core import to_json

from demandpool.errors import FitError
from demandpool.stan.build import SOURCES, build
from demandpool.stan.janitor import kill_writers, scratch_folder
from demandpool.types import Floats

StanData = dict[str, Any]
POLL_SECONDS = 0.2


@dataclass(frozen=True)
class Tuning:
    step_size: float
    inverse_metric: Floats | None  # diagonal; None for a unit metric that is never tuned


@dataclass(frozen=True)
class Chains:
    """Sampled variables as (chains, draws, ...), and where and how to carry on."""

    variables: dict[str, Floats]
    ends: Floats
    tuning: Tuning

    def __len__(self) -> int:
        return self.variables["divergent__"].shape[1]

    def pooled(self, name: str) -> Floats:
        return np.concatenate(self.variables[name])

    def followed_by(self, more: "Chains") -> "Chains":
        joined = {name: np.concatenate([old, more.variables[name]], axis=1) for name, old in self.variables.items()}
        return Chains(joined, more.ends, self.tuning)


class Program:
    def __init__(self, executable: Path, folder: Path) -> None:
        self.executable, self.folder = executable, folder
        self._data = folder / "data.json"

    def load(self, data: StanData) -> None:
        _write_json(self._data, data)

    def gradients(self, points: Floats) -> tuple[Floats, Floats]:
        """The log density and its gradient at many unconstrained points; NaN if Stan rejects any."""
        given, found = self.folder / "points.json", self.folder / "gradients.csv"
        _write_json(given, {"params_r": points})
        # cmdstanpy's own log_prob takes one point a call, and reading the data is most of a call.
        command = [str(self.executable), "log_prob", f"unconstrained_params={given}", "data", f"file={self._data}"]
        done = subprocess.run([*command, "output", f"file={found}", "sig_figs=17"], capture_output=True)
        if done.returncode:
            return np.full(len(points), np.nan), np.full(points.shape, np.nan)
        lines = [line for line in found.read_text().splitlines() if not line.startswith("#")]
        table = np.loadtxt(lines[1:], delimiter=",", ndmin=2)
        return table[:, 0], table[:, 1:]

    def sample(
        self,
        starts: Floats,
        tuning: Tuning,
        draws: int,
        seed: int,
        progress: Callable[[float], None],
        max_treedepth: int | None = None,
        **adaptation: Any,
    ) -> Chains:
        """Run one chain from each row of `starts`. `progress` gets the share done, and stops the run by raising."""
        progress(0)
        inits: list[Mapping[str, Any]] = [{"z": start} for start in starts]
        model = cmdstanpy.CmdStanModel(exe_file=self.executable)
        with tempfile.TemporaryDirectory(dir=self.folder) as output, ThreadPoolExecutor(1) as thread:
            running = thread.submit(
                model.sample,
                str(self._data),
                chains=len(starts),
                parallel_chains=min(len(starts), cores()),
                inits=inits,
                seed=seed,
                iter_sampling=draws,
                step_size=tuning.step_size,
                max_treedepth=max_treedepth,
                metric="unit_e" if tuning.inverse_metric is None else "diag_e",
                inv_metric=tuning.inverse_metric,
                output_dir=output,
                sig_figs=12,
                refresh=10,  # a chain whose parent has died then soon meets a closed pipe
                show_progress=False,
                **(adaptation or {"iter_warmup": 0, "adapt_engaged": False}),
            )
            try:
                rows = _count_rows(Path(output))
                while not wait([running], POLL_SECONDS).done:
                    progress(min(next(rows) / (draws * len(starts)), 1))
            finally:
                while not running.done():  # each kill lets cmdstanpy start the next chain
                    kill_writers(output, psutil.Process().children())
                    wait([running], 0.02)
            try:
                return _read(running.result(), tuning if not adaptation else None)
            except (RuntimeError, ValueError) as error:
                raise FitError("Stan's sampler stopped with an error.") from error


@contextmanager
def open_program(name: str) -> Iterator[Program]:
    executable = build(SOURCES / f"{name}.stan")
    with scratch_folder() as folder, _quiet_cmdstanpy():
        yield Program(executable, folder)


@contextmanager
def _quiet_cmdstanpy() -> Iterator[None]:
    """Its messages name temporary files and repeat what our diagnostics say. Fits can overlap, so each has a filter."""
    logger, mute = logging.getLogger("cmdstanpy"), logging.Filter("nothing")
    logger.addFilter(mute)
    try:
        yield
    finally:
        logger.removeFilter(mute)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _write_json(path: Path, data: StanData) -> None:
    """cmdstanpy's own writer goes number by number in Python, which is 20 times slower."""
    path.write_bytes(to_json(data, fallback=lambda array: array.tolist()))


def _count_rows(output: Path) -> Iterator[int]:
    """How many draws the chains have written so far, each time that it is asked."""
    read: dict[Path, int] = {}
    rows = 0
    while True:
        for path in output.glob("*.csv"):
            with path.open("rb") as file:
                file.seek(read.get(path, 0))
                text = file.read()
            read[path] = read.get(path, 0) + len(text)
            rows += text.count(b"\n") - text.count(b"#")
        yield max(rows, 0)


def _read(fit: cmdstanpy.CmdStanMCMC, tuning: Tuning | None) -> Chains:
    table = fit.draws().transpose(1, 0, 2)
    names = np.array([column.partition("[")[0] for column in fit.column_names])
    variables = {name: table[..., names == name] for name in {*names, "tau"}}
    if tuning is None:
        metrics = fit.inv_metric
        tuning = Tuning(float(np.median(variables["stepsize__"])), None if metrics is None else metrics.mean(axis=0))
    return Chains(variables, table[:, -1, names == "z"], tuning)
