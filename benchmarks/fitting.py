"""A converged default fit of the paper's case study, from file to result, against the collapsed sketch."""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import DEMANDPOOL, Figure, cost, shared
from models_stan.build import CmdStan


def run(folder: Path) -> Iterator[Figure]:
    data = folder / "case-study.csv"
    cost(sys.executable, shared("baselines/simulate.py"), "case-study", data)
    cost(DEMANDPOOL, "setup")
    cmdstan = CmdStan.find()
    sketch = [sys.executable, shared("collapsed-sketch/fit.py"), data, folder / "sketch.csv"]
    printed = cost(
        *sketch, "--model=breakpoint", "--draws=1000", CMDSTAN=str(cmdstan.home), **cmdstan.environment
    ).output
    # By its own count, which leaves out its imports, its compiling and its summaries. Ours has all but compiling.
    baseline = float(re.findall(r"^CPU (\d+) s", printed, re.MULTILINE)[-1])

    for covariates in (["young", "male", "nonwhite"], []):
        ours = cost(DEMANDPOOL, "fit", data, "--json", "--spec", json.dumps({"covariates": covariates}))
        found = json.loads(ours.output)["diagnostics"]
        name = f"Case study, {len(covariates)} covariates"
        detail = (
            f"{ours.cpu:.1f} of {baseline:.0f} CPU s; {ours.wall:.1f} s wall; least ESS {found['min_ess_bulk']:.0f}"
        )
        yield Figure(f"{name}: CPU, as a share of the sketch's", ours.cpu / baseline, 1 / 3, detail)
        yield Figure(f"{name}: peak memory, GB", ours.megabytes / 1000, 1)
