"""Reading and reporting on a million answers, against `csv.reader`, and how that grows."""

import csv
import json
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.measure import ROOT, Figure, cost
from demandpool.data.intake.read import read_dataset
from demandpool.data.intake.report import describe
from demandpool.demand.model.simulate import simulate
from demandpool.demand.model.truth import Truth

PRICES = [0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1, 1.5, 2, 2.5, 3, 4, 5, 7.5, 10]
REPEATS = 3


def _write(path: Path, answers: int, layout: str) -> None:
    studies = [{"name": f"S{n}", "participants": answers // len(PRICES) // 5, "prices": PRICES} for n in range(5)]
    design = json.loads((ROOT / "examples/truth.json").read_text()) | {"studies": studies, "whole_numbers": True}
    person = pl.col("id")
    table = simulate(Truth(**design))[0].with_columns(
        age=18 + person % 53, arm=pl.lit(pl.Series(["control", "patch", "gum"])).gather(person % 3)
    )
    (table if layout == "long" else table.pivot("price", values="consumption")).write_csv(path)


def run(folder: Path) -> Iterator[Figure]:
    for layout in ("long", "wide"):
        found = []
        for answers in (500_000, 1_000_000, 5_000_000):
            _write(folder / "answers.csv", answers, layout)
            found.append(json.loads(cost(sys.executable, "-m", "benchmarks.intake", folder / "answers.csv").output))
        small, million, large = found
        for how in ("keeping", "discarding"):
            name = f"A million answers, {layout}: over csv.reader {how} rows"
            yield Figure(name, million["ours"] / million[how], 10, f"{million['ours']:.2f} s of {million[how]:.3f} s")
        for measure, name, unit in (("ours", "time", "s"), ("megabytes", "memory", "MB")):
            detail = f"{small[measure]:.3g} {unit} to {large[measure]:.4g} {unit}"
            yield Figure(
                f"From 0.5 to 5 million answers, {layout}: {name}", large[measure] / small[measure], 12, detail
            )


def _median_seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return float(np.median(times))


def _measure(path: Path) -> dict[str, float]:
    def ours() -> object:
        report, people = describe(*read_dataset(path.read_bytes()))
        return report.model_dump_json(), people.write_json()

    def baseline(consume: Callable[[Iterable[list[str]]], object]) -> object:
        with path.open(newline="") as file:
            return consume(csv.reader(file))

    before = _peak_megabytes()
    ours()
    megabytes = _peak_megabytes() - before
    return {
        "ours": _median_seconds(ours),
        "megabytes": megabytes,
        "keeping": _median_seconds(lambda: baseline(list)),
        "discarding": _median_seconds(lambda: baseline(lambda rows: deque(rows, 0))),
    }


def _peak_megabytes() -> float:
    """Not from getrusage, whose peak starts at the parent's."""
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


if __name__ == "__main__":
    print(json.dumps(_measure(Path(sys.argv[1]))))
