"""The service under load and under faults, and its curves against a bare FastAPI route."""

import os
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import psutil
from fastapi import FastAPI, Response

from benchmarks.fitting import COVARIATES, case_study
from benchmarks.measure import DEMANDPOOL, PYTHON, Figure, cost
from benchmarks.service import hammer, service, timed_fit
from demandpool.cli.processes import free_port, running
from tests.service.faults import fault_run
from tests.service.harness import LONG_SPEC, Client, eventually

REQUESTS, ROUNDS = 100_000, 10


def bare_app() -> FastAPI:
    app, body = FastAPI(), Path(os.environ["BODY"]).read_bytes()

    @app.get("/health")
    async def route() -> Response:
        return Response(body, media_type="application/json")

    return app


def _bare_rate(folder: Path, body: bytes) -> float:
    (folder / "body").write_bytes(body)
    port = free_port()
    command = [
        sys.executable,
        "-m",
        "uvicorn",
        "--factory",
        f"{__name__}:bare_app",
        f"--port={port}",
        "--log-level=error",
    ]
    with running(command, env=os.environ | {"BODY": str(folder / "body")}), Client(port) as client:
        eventually(client.is_healthy)
        return hammer(port, lambda _: "/health", 20_000)[0]


def curves(folder: Path) -> Iterator[Figure]:
    data = case_study(folder)
    with service(folder) as (client, port, _, add_worker):
        add_worker()
        route = timed_fit(client, client.upload(data), covariates=COVARIATES)[0]["result"] + "/curves"
        cases = {
            "Stored curves": (lambda _: route, 20_000, 2),
            "Curves at new prices": (lambda n: f"{route}?level=population&prices=0,0.5,{1 + n / 1e4}", 500, 10),
            "Curves at new covariates": (
                lambda n: f"{route}?level=population&prices=0,0.5,1&covariate=male:{n / 1e4}",
                500,
                10,
            ),
            "One curve at new prices": (
                lambda n: f"{route}?level=population&curve=consumption&prices=0,0.5,{1 + n / 1e4}",
                2000,
                None,
            ),
        }
        for name, (address, count, most) in cases.items():
            ours, statuses = hammer(port, address, count)
            assert statuses == {200: count}
            bare = _bare_rate(folder, client.get(address(0)).content)
            yield Figure(
                f"{name}: a bare route's rate over ours", bare / ours, most, f"{bare:,.0f} and {ours:,.0f} a second"
            )


def start(folder: Path) -> Iterator[Figure]:
    ours, bare = (
        min(cost(*command).cpu for _ in range(10)) for command in ([DEMANDPOOL, "--help"], [PYTHON, "-c", ""])
    )
    yield Figure(
        "--help: CPU over a bare interpreter's", ours / bare, 10, f"{1000 * ours:.0f} and {1000 * bare:.0f} ms"
    )


def load(folder: Path) -> Iterator[Figure]:
    """Of every 100 requests, 20 poll a running fit and one asks for curves at a new price."""
    with service(folder) as (client, port, api, add_worker):
        add_worker()
        dataset = client.upload()
        route = timed_fit(client, dataset, covariates=["male"])[0]["result"] + "/curves"
        fits = [client.submit(dataset, seed=seed, **LONG_SPEC) for seed in range(20)]
        statuses, megabytes = Counter(), []
        for turn in range(ROUNDS):

            def address(number: int, turn: int = turn) -> str:
                if number % 5 == 0:
                    return f"/v1/jobs/{fits[number % 20]['id']}"
                return f"{route}?level=population" + f"&prices={turn + number / 1e5}" * (number % 100 == 1)

            statuses += hammer(port, address, REQUESTS // ROUNDS)[1]
            megabytes.append(psutil.Process(api.pid).memory_info().rss / 2**20)
        assert any(client.job(each)["status"] in ("queued", "running") for each in fits), "the fits ended too soon"
    yield Figure("Errors in 100,000 requests from 50 clients during a fit", REQUESTS - statuses[200], 0)
    detail = " ".join(f"{each:.0f}" for each in megabytes) + " MB"
    yield Figure("The API's memory at the end over that after 10,000", megabytes[-1] / megabytes[0], 1.05, detail)


def faults(folder: Path) -> Iterator[Figure]:
    counts, inflicted = fault_run(folder, 200, jobs_between_faults=4, pause=3)
    yield Figure("Faults inflicted on 200 jobs", inflicted.total(), detail=str(dict(inflicted)))
    yield Figure("Steps taken up again", counts.pop("taken up again"), detail=str(dict(counts.pop("statuses"))))
    for name, count in counts.items():
        yield Figure(name.capitalize(), count, 0)
