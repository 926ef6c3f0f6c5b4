"""What many tests need: shared files, simulated data and a local fit."""

import json
import re
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from demandpool.data.intake.mapping import Mapping
from demandpool.data.intake.read import read_dataset
from demandpool.demand.model.parameters import Regressions
from demandpool.demand.model.truth import COVARIANCES, Truth
from demandpool.demand.results.grouping import group_people
from demandpool.demand.results.posterior import Posterior, PosteriorHeader
from demandpool.errors import validated
from demandpool.finished import Fit
from demandpool.job import Context
from demandpool.registry import any_spec
from demandpool.running import run_locally

ROOT = Path(__file__).parent.parent
EXAMPLE = ROOT / "examples" / "cigarettes.csv"
DEMANDPOOL = [sys.executable, "-P", "-m", "demandpool.cli"]
PRICES = [0, 0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 1, 2, 3, 5]
SHARED, THIRD_PARTY = ROOT.parent / "shared", "Needs third-party data"


def shared(name):
    """Third-party data, or numbers computed from them: the only reason for which a test may skip."""
    path = SHARED / name
    if not path.exists():
        pytest.skip(f"{THIRD_PARTY}: ../shared/{name} is absent. docs/validation.md says where they come from.")
    return path


def _truth(base, sizes, prices, values, changes):
    """A value of None takes that value out."""
    studies = [{"name": f"S{index}", "participants": size, "prices": prices} for index, size in enumerate(sizes)]
    values = {name: value for name, value in (base["values"] | (values or {})).items() if value is not None}
    return Truth(**base | {"studies": studies, "values": values} | changes)


def truth(sizes=(40, 30, 50), prices=PRICES, values=None, **changes):
    return _truth(json.loads((ROOT / "examples" / "truth.json").read_text()), sizes, prices, values, changes)


def published_truth(sizes=(10,), prices=PRICES, values=None, **changes):
    """The posterior means of the paper's Table 3."""
    table = {"beta0": -2.1, "beta10": 2.86, "beta11": -2.03, "log_q0": 2.99, "alpha0": 0.5, "delta": 3.2, "sigma": 0.25}
    table |= dict(zip(COVARIANCES, [1.32, -0.04, 0.21, 0.33, 0.07, 0.15], strict=True))
    return _truth({"preset": "published", "values": table}, sizes, prices, values, changes)


def from_chain(sd_c=0.6, sd_b=0.5, b_on_c=0.1, a_on_c=0.6, a_on_b=-0.3):
    """The breakpoint form's values of Sigma."""
    matrix = Regressions(*np.array([sd_c**2, b_on_c, sd_b**2, a_on_c, a_on_b, 1])).covariance()
    return {name: matrix[place] for name, place in COVARIANCES.items() if name != "Sigma[1,1]"}


def known_posterior(design, covariates, draws=None):
    """One whose draws all hold the true values."""
    model, parameters = design.model(), design.draw_studies(np.random.default_rng(0))
    draws = draws or repeated(parameters, 4)
    groups = group_people(model, draws, draws.population, covariates, model.market_prices())
    header = PosteriorHeader(model=model, chains=2, interval=0.95)
    return Posterior(header, draws, draws.population, [groups] * (len(model.studies) + 1), {}), parameters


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
    wanted = validated(any_spec(), spec)
    return run_locally(Context(wanted, lambda: datasets, lambda *_: None, time.time() + wanted.deadline_seconds))


def posterior(outcome):
    return Posterior.from_bytes(outcome.posterior)


def finished(outcome):
    return Fit.of(outcome)


def find(rows, **wanted):
    (row,) = [row for row in rows if all(row[name] == value for name, value in wanted.items())]
    return row


def command(*arguments, **options):
    return subprocess.run([*DEMANDPOOL, *map(str, arguments)], capture_output=True, text=True, **options)


def repeated(parameters, count):
    """One set of parameters as `count` identical draws."""
    return type(parameters)(**{name: np.repeat(values[None], count, 0) for name, values in parameters.arrays().items()})


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
