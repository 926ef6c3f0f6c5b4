"""What a user waits for as the data grow: on the command line, and over HTTP from upload to curves."""

import json
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.convergence import simulated
from benchmarks.measure import DEMANDPOOL, SEEDS, Figure, cost
from benchmarks.service import service
from tests.service.harness import Client

# People, studies, prices, covariates and the share of blanks.
SHAPES = {
    "10 people": (10, 1, 5, 0, 0),
    "300 people": (300, 6, 15, 2, 0.05),
    "4,000 people": (4000, 6, 15, 2, 0.05),
    "40,000 people": (40_000, 6, 15, 2, 0.05),
    "5 studies": (4000, 5, 15, 0, 0),
    "50 studies": (4000, 50, 15, 0, 0),
    "70 prices and 10 covariates": (1000, 1, 70, 10, 0.05),
}
IN_STAN = ("finding the posterior", "warming up", "refining the integration", "sampling", "sampling more")


def _write(folder: Path, name: str) -> tuple[Path, dict]:
    table, covariates = simulated(np.random.default_rng(7), *SHAPES[name])
    table.write_csv(folder / "data.csv")
    return folder / "data.csv", {"covariates": covariates}


def run(folder: Path) -> Iterator[Figure]:
    costs = {}
    for name in SHAPES:
        data, spec = _write(folder, name)
        costs[name] = found = cost(DEMANDPOOL, "fit", data, "--spec", json.dumps(spec))
        yield Figure(f"{name}: seconds", found.wall, detail=f"{found.cpu:.1f} CPU s, {found.megabytes:.0f} MB")
    for small, large in [("4,000 people", "40,000 people"), ("5 studies", "50 studies")]:
        yield Figure(f"From {small} to {large}: CPU", costs[large].cpu / costs[small].cpu, 12)
        yield Figure(f"From {small} to {large}: memory", costs[large].megabytes / costs[small].megabytes, 12)
    yield Figure("40,000 people: peak memory, GB", costs["40,000 people"].megabytes / 1000, 2)


def _upload_to_curves(client: Client, data: Path, spec: dict, seed: int) -> tuple[float, float]:
    """The whole wait, and the part that a job reports as Stan's, to within its heartbeat of half a second."""
    start = time.perf_counter()
    job, in_stan, last = client.submit(client.upload(data), seed=seed, **spec), 0.0, time.perf_counter()
    while not job["finished_at"]:
        time.sleep(0.05)
        job, now = client.job(job), time.perf_counter()
        in_stan, last = in_stan + (now - last) * (job["progress"]["stage"] in IN_STAN), now
    client.get(f"{job['result']}/curves").raise_for_status()
    return time.perf_counter() - start, in_stan


def waiting(folder: Path) -> Iterator[Figure]:
    with service(folder) as (client, _, _, add_worker):
        add_worker()
        for name in ("10 people", "300 people", "4,000 people"):
            case = _write(folder, name)
            seconds, in_stan = np.mean([_upload_to_curves(client, *case, seed) for seed in SEEDS], axis=0)
            most = None if name == "10 people" else 1 / 4
            yield Figure(f"{name}: share of the wait outside Stan", 1 - in_stan / seconds, most, f"of {seconds:.1f} s")
