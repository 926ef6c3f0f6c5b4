"""Reading and reporting on a million answers, against `csv.reader` and the last release, and how that grows."""

import csv
import json
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.measure import DEMANDPOOL, ROOT, Figure, cost
from benchmarks.release import last_release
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
    yield from against_last_release(folder)
    yield from one_long_series(folder)
    yield from growth(folder)


def against_last_release(folder: Path) -> Iterator[Figure]:
    """The whole command, start-up included. The two take turns, and each one's quickest run counts."""
    commands = DEMANDPOOL, last_release()
    for name, answers, layout in [
        ("2,000 answers", 2_000, "long"),
        ("A million answers, long", 1_000_000, "long"),
        ("A million answers, wide", 1_000_000, "wide"),
        ("200,000 answers, xlsx", 200_000, "wide"),
    ]:
        _write(path := folder / "answers.csv", answers, layout)
        if "xlsx" in name:
            pl.read_csv(path).write_excel(path := folder / "answers.xlsx")
        turns = [[cost(command, "check", path, "--json") for command in commands] for _ in range(REPEATS)]
        ours, theirs = (min(costs, key=lambda each: each.cpu) for costs in zip(*turns, strict=True))
        detail = f"{ours.cpu:.2f} of {theirs.cpu:.2f} CPU s; {ours.megabytes:.0f} of {theirs.megabytes:.0f} MB"
        yield Figure(f"{name}: CPU over the last release's", ours.cpu / theirs.cpu, 1, detail)


def one_long_series(folder: Path) -> Iterator[Figure]:
    short = [f"{who},{price},{(20 + who % 7) // (1 + price)}" for who in range(50_000) for price in (0, 1, 2, 4, 8)]
    long = [f"50000,{step / 50},{50 - step // 11}" for step in range(500)]
    paths = folder / "short.csv", folder / "long.csv"
    for path, rows in zip(paths, (short, short + long), strict=True):
        path.write_text("\n".join(["id,price,quantity", *rows]))
    for name, arguments in {"check": ["check"], "classic fit": ["fit", "--spec", '{"kind": "classic"}']}.items():
        without, with_it = (cost(DEMANDPOOL, *arguments, path).megabytes for path in paths)
        detail = f"{with_it:.0f} of {without:.0f} MB"
        yield Figure(f"One long series among 50,000, {name}: memory", with_it / without, 2, detail)


def growth(folder: Path) -> Iterator[Figure]:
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
