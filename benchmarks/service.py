"""A real service for benchmarks, and clients light enough not to be what is measured."""

import asyncio
import os
import re
import signal
import statistics
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from subprocess import DEVNULL
from typing import NamedTuple

from benchmarks.measure import DEMANDPOOL
from demandpool.cli.private_servers import private_postgres, private_redis
from demandpool.cli.processes import Process, free_port, running
from tests.service.harness import KEY, Client, environment, eventually

UNLIMITED = {"DEMANDPOOL_READS_PER_MINUTE": "100000000", "DEMANDPOOL_LOG_LEVEL": "WARNING"}


class Service(NamedTuple):
    client: Client
    port: int
    api: Process
    add_worker: Callable[..., None]


@contextmanager
def service(folder: Path) -> Iterator[Service]:
    """With no worker yet. One that is added can be held to a core."""
    with ExitStack() as stack:
        variables = environment(
            DEMANDPOOL_DATABASE_URL=stack.enter_context(private_postgres(folder)),
            DEMANDPOOL_REDIS_URL=stack.enter_context(private_redis(folder)),
            DEMANDPOOL_API_KEY=KEY,
            **UNLIMITED,
        )
        port = free_port()
        api = stack.enter_context(running([str(DEMANDPOOL), "api", f"--port={port}"], env=variables))
        client = stack.enter_context(Client(port))
        eventually(client.is_healthy)

        def add_worker(core: int | None = None) -> None:
            held = [] if core is None else ["taskset", "-c", str(sorted(os.sched_getaffinity(0))[core])]
            alive = folder / f"alive-{core}"
            command = [*held, str(DEMANDPOOL), "worker", "--slots=1", f"--alive-file={alive}"]
            stack.enter_context(running(command, signal.SIGQUIT, env=variables, stdout=DEVNULL, stderr=DEVNULL))
            eventually(alive.exists, seconds=600)

        yield Service(client, port, api, add_worker)


def timed_fit(client: Client, dataset: str, **spec: object) -> tuple[dict, float]:
    start, job = time.perf_counter(), client.submit(dataset, wait=600, **spec)
    assert job["status"] == "succeeded", job
    return job, time.perf_counter() - start


def latency(request: Callable[[int], object], times: int) -> float:
    """The median, in seconds. The request gets a number, so that no two need be the same."""

    def once(number: int) -> float:
        start = time.perf_counter()
        request(number)
        return time.perf_counter() - start

    return statistics.median(map(once, range(times)))


def hammer(port: int, address: Callable[[int], str], requests: int, clients: int = 50) -> tuple[float, Counter]:
    """Requests a second, and how many got each status."""
    numbers, statuses = iter(range(requests)), Counter()

    async def client() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        for number in numbers:
            writer.write(
                f"GET {address(number)} HTTP/1.1\r\nHost: local\r\nAuthorization: Bearer {KEY}\r\n\r\n".encode()
            )
            head = await reader.readuntil(b"\r\n\r\n")
            await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
            statuses[int(head[9:12])] += 1
        writer.close()

    async def together() -> None:
        await asyncio.gather(*(client() for _ in range(clients)))

    start = time.perf_counter()
    asyncio.run(together())
    return requests / (time.perf_counter() - start), statuses
