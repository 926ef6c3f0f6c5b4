"""Scoring against /health, everyone's estimates against the fit, and classic fits against a loop over curve_fit."""

import time
import warnings
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.optimize import curve_fit

from benchmarks.fitting import COVARIATES, case_study
from benchmarks.measure import Figure, public
from benchmarks.service import latency, service, timed_fit
from demandpool.classic import fit as classic
from demandpool.classic.curves import fit_curves, series_of
from demandpool.classic.spec import ClassicSpec
from demandpool.demand.model.sample import prepare
from demandpool.demand.model.spec import DemandSpec
from demandpool.demand.results.participants.estimates import Estimator
from demandpool.demand.results.participants.scoring import price_ranges
from demandpool.stan.program import cores
from tests.reference.simulate import purchases
from tests.support import dataset, fit, posterior

PERSON = {
    "prices": [0, 0.01, 0.05, 0.13, 0.25, 0.5, 1, 2, 3, 4, 5],
    "quantities": [20, 20, 20, 18, 15, 12, 6, 3, 0, 0, 0],
    "covariates": {"young": 0, "male": 1, "nonwhite": 0},
}


def estimates(folder: Path) -> Iterator[Figure]:
    data = case_study(folder)
    with service(folder) as (client, _, _, add_worker):
        add_worker()
        job, fitting = timed_fit(client, client.upload(data), covariates=COVARIATES)
        health = latency(lambda _: client.get("/health").raise_for_status(), 200)
        for name, study in {"a known study": "A", "a new study": None}.items():
            body = {"people": [PERSON | {"study": study}]}
            seconds = latency(
                lambda _, body=body: client.post(f"{job['result']}/scores", json=body).raise_for_status(), 100
            )
            detail = f"{1000 * seconds:.1f} and {1000 * health:.1f} ms"
            yield Figure(f"Scoring one person of {name}: wait over /health's", seconds / health, 10, detail)

    sample = prepare([dataset(data)], DemandSpec(covariates=COVARIATES))
    estimator = Estimator(posterior(fit(data, covariates=COVARIATES)))
    ranges = price_ranges(sample.model, sample.people)
    with ThreadPoolExecutor(cores()) as threads:
        seconds = latency(lambda _: estimator.estimate(sample.people, ranges, in_fit=True, threads=threads), 1)
    detail = f"{seconds:.2f} of {fitting:.1f} s wall"
    yield Figure("3,863 people's estimates: time over the fit's", seconds / fitting, 1 / 5, detail)


def _exponentiated(prices: np.ndarray, q0: float, alpha: float) -> np.ndarray:
    return q0 * 10 ** (2 * np.expm1(-alpha * q0 * prices))


def _loop(series: list[tuple[np.ndarray, np.ndarray]], starts: list[float]) -> np.ndarray:
    """Each person's least sum of squares, from these starts for alpha times Q0."""
    best = np.full(len(series), np.inf)
    with warnings.catch_warnings(action="ignore"):
        for index, (prices, answers) in enumerate(series):
            for rate in starts:
                with suppress(RuntimeError):
                    found, _ = curve_fit(_exponentiated, prices, answers, [q0 := answers.max() + 0.01, rate / q0])
                    best[index] = min(best[index], ((answers - _exponentiated(prices, *found)) ** 2).sum())
    return best


def classic_fits(folder: Path) -> Iterator[Figure]:
    yield from _classic_fits(purchases(1100, erratic=False), "Simulated")
    if alcohol := public("demand/apt_full_long.csv"):
        yield from _classic_fits(alcohol, "Alcohol")


def _classic_fits(content: object, label: str) -> Iterator[Figure]:
    data, spec = dataset(content), ClassicSpec()
    sample = classic.prepare([data], spec)
    people = classic.fit_classic(sample, spec, {}, lambda: None)[1]
    whole = latency(lambda _: classic.fit_classic(replace(sample), spec, {}, lambda: None), 9)
    ours = latency(lambda _: fit_curves(series_of(sample.answers, len(people), spec.equation), 2, spec.interval), 9)
    squares = np.array([each["residual_squares"] for each in people], float)
    series = [tuple(map(np.array, row)) for row in data.series.select("prices", "quantities").rows()]
    # The loop gets no more starts than it needs to reach every optimum that we do.
    for starts in ([0.05], [0.05, 0.5], [0.05, 0.5, 0.005], [0.05, 0.5, 0.005, 5]):
        start, theirs = time.perf_counter(), _loop(series, starts)
        seconds, short = time.perf_counter() - start, (theirs > squares * (1 + 1e-6) + 1e-9).sum()
        if not short:
            break
    detail = f"{ours:.3f} and {seconds:.2f} s; from {len(starts)} starts the loop falls short for {short} people"
    yield Figure(f"{label}, 1,100 classic fits: time over a curve_fit loop's", ours / seconds, 1 / 10, detail)
    yield Figure("The same, with group curves and persistence", whole / seconds, detail=f"{whole:.3f} s")
    yield Figure("People for whom the loop finds a better curve", (theirs < squares * (1 - 1e-6) - 1e-9).sum(), 0)
