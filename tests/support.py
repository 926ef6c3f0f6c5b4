"""What many tests need: shared files, simulated data and a local fit."""

import json
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from analysis.intake.mapping import Mapping
from analysis.intake.read import read_dataset
from analysis.posterior import Posterior
from analysis.simulate import Truth
from analysis.spec import DemandSpec
from jobs.kind import Context
from jobs.registry import run_locally

ROOT = Path(__file__).parent.parent
EXAMPLE = ROOT / "examples" / "cigarettes.csv"
DEMANDPOOL = [sys.executable, "-P", "-m", "cli"]
PRICES = [0, 0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 1, 2, 3, 5]


def shared(name):
    path = ROOT.parent / "shared" / name
    if not path.exists():
        pytest.skip(f"../shared/{name} is absent")
    return path


def truth(sizes=(40, 30, 50), prices=PRICES, **changes):
    studies = [{"name": f"S{index}", "participants": size, "prices": prices} for index, size in enumerate(sizes)]
    return Truth(**json.loads((ROOT / "examples" / "truth.json").read_text()) | {"studies": studies} | changes)


def read(content, name=None, **mapping):
    """From text, bytes, a path or a data frame."""
    if isinstance(content, Path):
        content = content.read_bytes()
    elif hasattr(content, "write_csv"):
        content = content.write_csv()
    return read_dataset(content.encode() if isinstance(content, str) else content, Mapping(**mapping), name)


def dataset(content, name=None, **mapping):
    return read(content, name, **mapping)[0]


def fit(*contents, **spec):
    datasets = [dataset(content) for content in contents]
    return run_locally(Context(DemandSpec(**spec), lambda: datasets, lambda *_: None, time.time() + 900))


def posterior(outcome):
    return Posterior.from_bytes(outcome.posterior)


def find(rows, **wanted):
    (row,) = [row for row in rows if all(row[name] == value for name, value in wanted.items())]
    return row


def command(*arguments, **options):
    return subprocess.run([*DEMANDPOOL, *map(str, arguments)], capture_output=True, text=True, **options)


def repeated(parameters, count):
    """One set of parameters as `count` identical draws."""
    return type(parameters)(**{name: np.repeat(values[None], count, 0) for name, values in parameters.arrays().items()})
