"""The combined model on a trial of 89 subjects: against glmmTMB and JAGS, at 100 times the rows, and its coverage."""

import json
import os
import sys
import time
import tracemalloc
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from arviz_stats.base.array import array_stats

from benchmarks.combined_simulate import simulate
from benchmarks.measure import Figure, cost, public
from demandpool.combined import job as combined
from demandpool.combined.report import maximise, report
from demandpool.combined.sample import CombinedSample, prepare
from demandpool.combined.spec import CombinedSpec
from demandpool.data.intake.mapping import Mapping
from demandpool.data.intake.plain_table import read_table
from demandpool.job import Context, Outcome
from demandpool.stan.build import SOURCES, build
from demandpool.types import Floats
from tests.reference.simulate import simulated

HERE = Path(__file__).parent
SPEC = CombinedSpec(
    family="poisson", outcome="seizures", fixed=["trt", "trt:week"], intercept=False, categorical=["trt"]
)
COPIES, REPLICATES = 100, 300
NULL_SUBJECTS, NULL_REPLICATES = 89, 150
TIMES = CombinedSpec(family="weibull", outcome="time", event="event", fixed=["drug"])


def run(folder: Path) -> Iterator[Figure]:
    counts, times = folder / "counts.csv", folder / "times.csv"
    simulated("poisson", NULL_SUBJECTS, 16, sd=1)[0].rename({"arm": "trt", "y": "seizures"}).write_csv(counts)
    renamed = {"arm": "drug", "y": "time", "ended": "event"}
    simulated("weibull", NULL_SUBJECTS, 8)[0].rename(renamed).write_csv(times)
    sources = {
        "Simulated": (counts, times),
        "Public": (public("combined/epilepsy_faught.csv"), public("combined/asthma.csv")),
    }
    for label, (counts, times) in sources.items():
        if counts and times:
            yield from (replace(each, name=f"{label}, {each.name}") for each in _figures(counts, times, folder))


def _figures(data: Path, times: Path, folder: Path) -> Iterator[Figure]:
    ours, theirs = _measured(data, "ml", 5), json.loads(cost("Rscript", HERE / "combined_glmmtmb.R", data).output)
    detail = f"{ours['cpu']:.2f} of {theirs['cpu']:.2f} CPU s"
    yield Figure("ML with all estimates: CPU over glmmTMB's", ours["cpu"] / theirs["cpu"], 1 / 4, detail)

    sample = prepare([read_table(data.read_bytes(), Mapping(), None)[0]], SPEC)
    large = _measured(_enlarged(data, folder), "ml", 1)
    for name, unit in {"cpu": "CPU s", "megabytes": "MB"}.items():
        detail = f"{large[name]:.3g} and {ours[name]:.3g} {unit}"
        yield Figure(f"{COPIES} times the rows: {unit} over the trial's", large[name] / ours[name], 120, detail)

    build(SOURCES / "combined.stan")
    bayes, jags = _measured(data, "bayes", 1), json.loads(cost("Rscript", HERE / "combined_jags.R", data).output)
    jags_ess = array_stats.ess(np.array(jags["draws"]).transpose(2, 0, 1)).min()
    ratio = (bayes["cpu"] / bayes["ess"]) / (jags["cpu"] / jags_ess)
    detail = (
        f"{1 / ratio:.0f} times as fast: least ESS {bayes['ess']:.0f} in {bayes['cpu']:.1f} CPU s, "
        f"and {jags_ess:.0f} in {jags['cpu']:.1f}"
    )
    yield Figure("Bayes: CPU per effective draw over JAGS's", ratio, 1 / 50, detail)

    corrected, plug_in = (100 * each for each in coverage(sample, REPLICATES))
    detail = (
        f"{corrected.mean():.1f}% (SE {corrected.std() / REPLICATES**0.5:.1f}) in {REPLICATES} simulations; "
        f"{plug_in.mean():.1f}% with parameters taken as known"
    )
    yield Figure("subjects' 95% intervals: points off 95", abs(corrected.mean() - 95), 2, detail)

    for family, shares in _false_alarms({data: SPEC, times: TIMES}).items():
        detail = f"{shares[0]:.0f}% flag a subject, {shares[1]:.0f}% an observation; of {NULL_REPLICATES} simulations"
        yield Figure(f"{family}: % that find an absent conjugate effect", shares[2], detail=detail)


def _false_alarms(cases: dict[Path, CombinedSpec]) -> dict[str, Floats]:
    """How often, in percent, the 5% flags and test fire on data from the normal model alone."""
    found, random = {}, np.random.default_rng(1)
    for file, spec in cases.items():
        rows = pl.read_csv(file)
        rows = rows.filter(pl.col("id").rank("dense") <= NULL_SUBJECTS)
        datasets = [read_table(rows.write_csv().encode(), Mapping(), None)[0]]
        full, plain = prepare(datasets, spec), prepare(datasets, spec.model_copy(update={"conjugate": False}))
        truth, alarms = maximise(plain, lambda *_: None).fit.point, []
        for _ in range(NULL_REPLICATES):
            drawn = replace(full, rows=simulate(plain, truth, random)[0].rows)
            maximum = maximise(drawn, lambda *_: None)
            result = report(drawn, maximum, maximum.estimates, {}, lambda: None)[0]
            alarms.append(
                [result.outliers.subjects > 0, result.outliers.observations > 0, result.tests[0].p_value < 0.05]
            )
        found[spec.family] = 100 * np.mean(alarms, axis=0)
    return found


def coverage(sample: CombinedSample, replicates: int) -> tuple[Floats, Floats]:
    """In each simulation from the sample's own estimates, the share of subjects within their interval, of two kinds."""
    truth, random, shares = maximise(sample, lambda *_: None).fit.point, np.random.default_rng(1), []
    for _ in range(replicates):
        drawn, effects = simulate(sample, truth, random)
        found = maximise(drawn, lambda *_: None).estimates.effects.normal[0].with_columns(true=effects[:, 0])
        plug_in = (pl.col("true") - pl.col("mean")).abs() < 1.96 * pl.col("se_plug_in")
        shares.append(found.select(pl.col("true").is_between("lower", "upper"), plug_in=plug_in).mean().row(0))
    corrected, uncorrected = np.array(shares).T
    return corrected, uncorrected


def _enlarged(data: Path, folder: Path) -> Path:
    """Copies of the trial, under new ids."""
    rows = pl.read_csv(data)
    copies = pl.concat(rows.with_columns(id=pl.format("{}-{}", "id", pl.lit(copy))) for copy in range(COPIES))
    copies.write_csv(folder / "enlarged.csv")
    return folder / "enlarged.csv"


def _measured(data: Path, method: str, repeats: int) -> dict[str, Any]:
    command = sys.executable, "-m", "benchmarks.combined", data, method, repeats
    return json.loads(cost(*command).output)


def _fit(data: bytes, spec: CombinedSpec) -> tuple[float, Outcome]:
    """CPU seconds from the file's bytes to the result and every subject's record."""

    def clock() -> float:
        return time.process_time() + sum(os.times()[2:4])

    start, datasets = clock(), [read_table(data, Mapping(), None)[0]]
    outcome = combined.run(Context(spec, lambda: datasets, lambda *_: None, time.time() + 900), {})
    if not outcome.converged:
        sys.exit("The fit did not converge.")
    return clock() - start, outcome


def _measure_here(data: Path, method: str, repeats: int) -> None:
    """In a process of its own, with start-up left out by first fitting a few rows."""
    content, spec = data.read_bytes(), SPEC.model_copy(update={"method": method})
    _fit(b"\n".join(content.splitlines()[:1400:6]), SPEC)
    seconds = [_fit(content, spec)[0] for _ in range(repeats)]
    tracemalloc.start()  # a small fit's growth in resident memory is lost in what the allocator already holds
    outcome = _fit(content, spec)[1]
    found = {
        "cpu": np.median(seconds),
        "megabytes": tracemalloc.get_traced_memory()[1] / 2**20,
        "ess": min(each["ess_bulk"] or 0 for each in outcome.result["parameters"]),
    }
    print(json.dumps(found))


if __name__ == "__main__":
    _measure_here(Path(sys.argv[1]), sys.argv[2], int(sys.argv[3]))
