"""The command's main workloads, from file to result, against the same commands of the last release."""

import json
import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.fitting import COVARIATES, case_study
from benchmarks.measure import DEMANDPOOL, ROOT, Figure, cost, public
from tests.reference.simulate import simulated

LAST_RELEASE = "b84910a"  # the commit of 0.2.0
MOST_SLOWER, REPEATS = 1.1, int(os.environ.get("REPEATS", 3))
MOST_SLOWER_BY_DEFAULT = 1.5  # where the default demand model is fitted, which is a richer one than 0.2.0's
RICHER = ("Default", "Two-step", "Sensitivity", "Simulation")


def last_release() -> Path:
    """Its command: in the environment that LAST_RELEASE_VENV names, or else in one made here with its own pins."""
    if given := os.environ.get("LAST_RELEASE_VENV"):
        return Path(given, "bin/demandpool")
    venv = ROOT / f".venv-{LAST_RELEASE}"
    if not (venv / "bin/demandpool").exists():
        print(f"Installing the last release into {venv.name}", file=sys.stderr)
        cost(sys.executable, "-m", "venv", venv)
        cost("git", "-C", ROOT, "archive", "--output", venv / "source.tar", LAST_RELEASE)
        shutil.unpack_archive(venv / "source.tar", source := venv / "source")
        cost(venv / "bin/pip", "install", "--constraint", source / "constraints.txt", "--editable", source)
    return venv / "bin/demandpool"


def workloads(folder: Path) -> dict[str, list[object]]:
    """The command's arguments for each."""

    def fit(data: Path, **spec: object) -> list[object]:
        return ["fit", data, "--spec", json.dumps(spec)]

    study, example = case_study(folder), ROOT / "examples/cigarettes.csv"
    rows, combined = simulated("poisson", subjects=500, visits=12)
    rows.write_csv(counts := folder / "counts.csv")
    power = json.loads((ROOT / "examples/power.json").read_text()) | {"replicates": 4}
    found = {
        "Checking the case study": ["check", study],
        "Default fit of the case study": fit(study, covariates=COVARIATES),
        "Published fit of the case study": fit(study, covariates=COVARIATES, preset="published"),
        "Classic fits of the case study": fit(study, kind="classic"),
        "Two-step fit of the example": fit(example, kind="two_step", covariates=["male"]),
        "Sensitivity of the example": fit(example, kind="sensitivity"),
        "Combined model, ML": fit(counts, kind="combined", **combined),
        "Combined model, Bayes": fit(counts, kind="combined", method="bayes", **combined),
        "Simulation study": ["replicate", "--spec", json.dumps(power)],
    }
    if alcohol := public("demand/apt_full_long.csv"):
        found["Default fit of the alcohol data"] = fit(alcohol, covariates=["gender"])
    return found


def run(folder: Path) -> Iterator[Figure]:
    """The two take turns, and each one's quickest run counts, which leaves out compiling and most of the noise."""
    commands = DEMANDPOOL, last_release()
    for name, arguments in workloads(folder).items():
        turns = [[cost(command, *arguments, "--json") for command in commands] for _ in range(REPEATS)]
        ours, theirs = (min(costs, key=lambda each: each.cpu) for costs in zip(*turns, strict=True))
        detail = f"{ours.cpu:.1f} of {theirs.cpu:.1f} CPU s; {ours.megabytes:.0f} of {theirs.megabytes:.0f} MB"
        most = MOST_SLOWER_BY_DEFAULT if name.startswith(RICHER) else MOST_SLOWER
        yield Figure(f"{name}: CPU over the last release's", ours.cpu / theirs.cpu, most, detail)
