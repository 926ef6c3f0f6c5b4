"""Fits of the paper's case study, from file to result, against the collapsed sketch and plain Stan."""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from benchmarks.measure import DEMANDPOOL, SEEDS, Cost, Figure, cost, shared
from demandpool.stan.build import CmdStan

COVARIATES = ["young", "male", "nonwhite"]


def case_study(folder: Path) -> Path:
    cost(sys.executable, shared("baselines/simulate.py"), "case-study", folder / "case-study.csv")
    cost(DEMANDPOOL, "setup")
    return folder / "case-study.csv"


def _baseline(figure: str, script: str, *arguments: object) -> float:
    """By its own count, which leaves out its imports, its compiling and its summaries. Ours has all but compiling."""
    cmdstan = CmdStan.find()
    printed = cost(sys.executable, shared(script), *arguments, CMDSTAN=str(cmdstan.home), **cmdstan.environment).output
    return float(re.findall(rf"^{figure} (\d+)", printed, re.MULTILINE)[-1])


def _fit(data: Path, **spec: object) -> tuple[Cost, float]:
    """The cost of the middle one of several seeds, and its least bulk ESS of a population parameter."""
    costs = [cost(DEMANDPOOL, "fit", data, "--json", "--spec", json.dumps(spec | {"seed": seed})) for seed in SEEDS]
    found = sorted(costs, key=lambda each: each.cpu)[len(costs) // 2]
    return found, min(each["ess_bulk"] for each in json.loads(found.output)["parameters"] if not each["study"])


def default(folder: Path) -> Iterator[Figure]:
    data = case_study(folder)
    sketch = _baseline("CPU", "collapsed-sketch/fit.py", data, folder / "out.csv", "--model=breakpoint", "--draws=1000")
    ours, ess = _fit(data, covariates=COVARIATES)
    detail = f"{ours.cpu:.1f} of {sketch:.0f} CPU s; {ours.wall:.1f} s wall; least ESS {ess:.0f}"
    yield Figure("Case study: CPU over the sketch's", ours.cpu / sketch, 1 / 6, detail)
    yield Figure("Case study: peak memory, GB", ours.megabytes / 1000, 1)


def real_data(folder: Path) -> Iterator[Figure]:
    """The alcohol data, with gender as it is for us, and as 0 or 1 for the sketch."""
    data = shared("data/demand/apt_full_long.csv")
    male, table = (pl.col("gender") == "Male").cast(int), pl.read_csv(data, infer_schema_length=None)
    table.select(pl.lit("A").alias("study"), "id", "price", "quantity", male).write_csv(folder / "apt.csv")
    sketch = _baseline(
        "CPU", "collapsed-sketch/fit.py", folder / "apt.csv", folder / "out.csv", "--model=breakpoint", "--draws=1000"
    )
    ours, _ = _fit(data, covariates=["gender"])
    detail = f"{ours.cpu:.1f} of {sketch:.0f} CPU s; {ours.wall:.1f} s wall"
    yield Figure("Alcohol data: CPU over the sketch's", ours.cpu / sketch, 1 / 3, detail)


def _published(data: Path, against: str, most: float, *baseline: object) -> Iterator[Figure]:
    theirs = _baseline("CPU seconds per 400 effective draws:", *map(str, baseline))
    ours, ess = _fit(data, preset="published", covariates=COVARIATES)
    each = ours.cpu * 400 / ess
    detail = (
        f"{each:.1f} of {theirs:.0f} CPU s; in all {ours.cpu:.1f} CPU s, {ours.wall:.1f} s wall; least ESS {ess:.0f}"
    )
    yield Figure(f"Published: CPU per 400 effective draws over {against}", each / theirs, most, detail)


def published(folder: Path) -> Iterator[Figure]:
    data = case_study(folder)
    return _published(data, "the sketch's", 1 / 4, "collapsed-sketch/fit.py", data, folder / "out.csv", "--draws=1000")


def plain_stan(folder: Path) -> Iterator[Figure]:
    data = case_study(folder)
    return _published(data, "plain Stan's", 1 / 1000, "baselines/run.py", "stan", data, folder / "out.csv")
