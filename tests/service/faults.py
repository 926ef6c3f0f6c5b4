"""Run jobs on two workers while everything is killed, flushed, restarted, repeated and cancelled at random."""

import json
import random
import signal
import time
from collections import Counter
from contextlib import ExitStack, suppress
from itertools import cycle

import httpx
import polars as pl
import psutil
import redis
from sqlalchemy import text

from db.connection import connect
from demandpool.cli.private_servers import private_postgres, private_redis
from demandpool.cli.processes import free_port, running
from tests.service.harness import KEY, Client, chains, environment, eventually, still_running
from tests.support import DEMANDPOOL, EXAMPLE

DATA = pl.read_csv(EXAMPLE).filter(pl.col("study").is_in(["clinic", "online"]))
QUICK = {"knots": [], "sampler": {"chains": 2, "draws": 200, "max_draws": 200}}
SPECS = [
    QUICK,
    {"kind": "classic"},
    {"kind": "classic", "k": "range"},
    QUICK | {"kind": "two_step"},
    {"kind": "classic"},
]
WORKERS = ("worker 1", "worker 2")
FAULTS = ["pool child", "redis flush", "api", "repeat", "worker", "cancel", "postgres", "redis", "cancel"]


class Cluster:
    """Every process that it kills is one that it started, or a child of one."""

    def __init__(self, folder):
        self.folder, self.scratch, self.log = folder, folder / "scratch", folder / "service.log"
        self.scratch.mkdir()
        self.ports = {name: free_port() for name in ("postgres", "redis", "api")}
        self.variables = environment(DEMANDPOOL_API_KEY=KEY, TMPDIR=str(self.scratch))
        self.parts, self.processes, self.seen = {}, {}, set()

    def start(self, name):
        stack = self.parts[name] = ExitStack()
        if name == "postgres":
            self.variables["DEMANDPOOL_DATABASE_URL"] = stack.enter_context(
                private_postgres(self.folder, self.ports[name])
            )
        elif name == "redis":
            self.variables["DEMANDPOOL_REDIS_URL"] = stack.enter_context(
                private_redis(self.folder, self.ports[name], "a" * 20)
            )
        else:
            arguments = ["api", f"--port={self.ports['api']}"] if name == "api" else ["worker", "--slots=1"]
            output = stack.enter_context(self.log.open("a"))
            started = running(
                [*DEMANDPOOL, *arguments], signal.SIGQUIT, env=self.variables, stdout=output, stderr=output
            )
            self.processes[name] = stack.enter_context(started)

    def restart(self, name, away=0):
        self.parts[name].close()
        time.sleep(away)
        self.start(name)

    def family(self, name):
        with suppress(psutil.NoSuchProcess):
            self.seen.update(found := psutil.Process(self.processes[name].pid).children(recursive=True))
            return found
        return []

    def kill(self, name):
        """Only the process itself, so that what it started must end by the product's own means."""
        family = self.family(name)
        self.processes[name].kill()
        self.processes[name].wait()
        eventually(lambda: not still_running(family), seconds=30)
        self.restart(name)

    def close(self):
        for stack in reversed(self.parts.values()):
            stack.close()


def inflict(fault, cluster, client, jobs, choose):
    if fault in ("pool child", "worker"):  # killing an idle one would show nothing
        worker = choose(eventually(lambda: [each for each in WORKERS if chains(cluster.processes[each])]))
    if fault == "pool child":
        for child in cluster.family(worker):
            with suppress(psutil.NoSuchProcess):
                if child.ppid() == cluster.processes[worker].pid:
                    child.kill()
    elif fault in ("worker", "api"):
        cluster.kill(worker if fault == "worker" else "api")
    elif fault in ("postgres", "redis"):
        cluster.restart(fault, away=2)
    elif fault == "cancel":
        unfinished = [job["id"] for job in listed(client) if not job["finished_at"]]
        persistently(client.post, f"/v1/jobs/{choose(unfinished[-4:] or jobs)}/cancel")
    else:
        with redis.Redis.from_url(cluster.variables["DEMANDPOOL_REDIS_URL"]) as queue:
            if fault == "redis flush":
                queue.flushall()
            elif messages := queue.lrange("demandpool", 0, 20):
                queue.lpush("demandpool", *messages * 3)


def persistently(request, *arguments, **options):
    """As a careful client would. Any failure but a 503 is the service's."""

    def once():
        with suppress(httpx.TransportError):
            answer = request(*arguments, **options)
            return answer.status_code != 503 and answer.raise_for_status()

    return eventually(once, seconds=120).json()


def listed(client):
    return persistently(client.get, "/v1/fits?limit=1000")["items"]


def fault_run(folder, count, jobs_between_faults, pause, seed=0):
    """The counts that the promise is about, and the faults inflicted."""
    cluster, choose, faults, inflicted, jobs = Cluster(folder), random.Random(seed).choice, cycle(FAULTS), Counter(), []
    with ExitStack() as stack:
        stack.callback(cluster.close)
        for name in ("postgres", "redis", "api", *WORKERS):
            cluster.start(name)
        client = stack.enter_context(Client(cluster.ports["api"]))
        dataset = persistently(client.post, "/v1/datasets", content=DATA.write_csv())["id"]
        for number in range(count):
            wanted = {"datasets": [dataset], "spec": SPECS[number % len(SPECS)] | {"seed": number}}
            jobs.append(
                persistently(client.post, "/v1/fits", json=wanted, headers={"Idempotency-Key": str(number)})["id"]
            )
            if (number + 1) % jobs_between_faults == 0:
                inflict(fault := next(faults), cluster, client, jobs, choose)
                time.sleep(pause)
                inflicted[fault] += 1
        with suppress(AssertionError):  # counted below
            eventually(
                lambda: time.sleep(1) or all(job["finished_at"] for job in listed(client)), seconds=120 + 2 * count
            )
        return _count(cluster, jobs, {job["id"]: job for job in listed(client)}), inflicted


def _count(cluster, accepted, found):
    engine = connect(cluster.variables["DEMANDPOOL_DATABASE_URL"])
    with engine.connect() as connection:
        published = Counter(map(str, connection.scalars(text("SELECT job_id FROM results"))))
        people = dict(
            connection.execute(text("SELECT job_id::text, count(*) FROM participant_estimates GROUP BY 1")).all()
        )
    engine.dispose()
    with_result = [job for job in found.values() if job["result"]]
    lines = [json.loads(line) for line in cluster.log.read_text().splitlines() if line.startswith("{")]

    def strays():
        idle = {child for name in WORKERS for child in psutil.Process(cluster.processes[name].pid).children()}
        writers = [
            each
            for each in psutil.process_iter(["cmdline"])
            if str(cluster.scratch) in " ".join(each.info["cmdline"] or [])
        ]
        return still_running({*writers, *cluster.seen} - idle), [*cluster.scratch.glob("demandpool*")]

    with suppress(AssertionError):
        eventually(lambda: not any(strays()), seconds=10)
    return {
        "lost": sum(job not in found or not found[job]["finished_at"] for job in accepted),
        "made twice": len(found) - len(accepted),
        "published twice": sum(people.get(job["id"], 0) > 160 or published[job["id"]] > 1 for job in with_result),
        "published in part": sum(
            not published[job["id"]] or people.get(job["id"], 160 * (job["kind"] == "two_step")) < 160
            for job in with_result
        ),
        "unexpected errors": sum(line["message"] in ("Unexpected error", "Job failed") for line in lines),
        "stray processes": len(strays()[0]),
        "stray folders": len(strays()[1]),
        "statuses": Counter(job["status"] for job in found.values()),
        "taken up again": sum(
            line["attempt"] > 1 + (line["kind"] == "two_step" and "part" not in line)  # a parent is claimed twice
            for line in lines
            if line["message"] == "Job claimed"
        ),
    }
