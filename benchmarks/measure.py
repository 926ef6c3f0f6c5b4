"""Run a command and see what it cost."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

ROOT = Path(__file__).parent.parent
PYTHON, DEMANDPOOL = ROOT / ".venv/bin/python", ROOT / ".venv/bin/demandpool"
SEEDS = (1, 2, 3)  # a fit's cost depends on its luck


def public(name: str) -> Path | None:
    """A file of third-party data, if it is there. docs/validation.md says where each comes from."""
    path = ROOT.parent / "shared/data" / name
    return path if path.exists() else None


@dataclass(frozen=True)
class Cost:
    cpu: float  # seconds, of the command and all that it started
    wall: float
    megabytes: float  # the most that they held at once
    output: str


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    most: float | None = None
    detail: str = ""

    @property
    def met(self) -> bool:
        return self.most is None or self.value <= self.most

    def __str__(self) -> str:
        target = "" if self.most is None else f"{'within' if self.met else 'MISSES'} {self.most:.3g}"
        return f"{self.name:<64} {self.value:>8.3g}  {target:<13} {self.detail}"


def cost(*command: object, **environment: str) -> Cost:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start, peak = time.perf_counter(), 0
        process = subprocess.Popen([*map(str, command)], stdout=output, stderr=errors, env=os.environ | environment)
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            with suppress(psutil.NoSuchProcess):
                family = [parent := psutil.Process(process.pid), *parent.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.1)
        wall, (_, process.returncode, usage) = time.perf_counter() - start, ended
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            sys.exit(f"{command} failed:\n{errors.read()}")
        return Cost(usage.ru_utime + usage.ru_stime, wall, peak / 2**20, output.read())
