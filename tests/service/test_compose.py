"""The commands of docker-compose.yml as plain processes, against a Postgres and a Redis that they did not start."""

import json
import os
import signal
import subprocess
from contextlib import ExitStack

import pytest
import redis

from demandpool.cli.private_servers import private_postgres, private_redis
from demandpool.cli.processes import free_port, running
from demandpool.stan.build import build_usual
from demandpool.stan.toolchain import fetch
from tests.service.harness import KEY, Client, chains, environment, eventually, still_running
from tests.support import DEMANDPOOL, ROOT

SECRETS = {"POSTGRES_PASSWORD": "p", "REDIS_PASSWORD": "r", "DEMANDPOOL_API_KEY": KEY}


def compose_config(**variables):
    program = fetch("compose", ["docker-compose"], "") / "bin" / "docker-compose"
    arguments = [program, "--env-file", os.devnull, "config", "--format", "json"]
    return subprocess.run(arguments, cwd=ROOT, env=variables, capture_output=True, text=True)


@pytest.fixture(scope="module")
def services():
    return json.loads(compose_config(**SECRETS).stdout)["services"]


def test_compose_has_no_default_secret_and_publishes_only_the_api(services):
    assert "set it in .env" in compose_config().stderr
    assert {name: [port["host_ip"] for port in each.get("ports", [])] for name, each in services.items()} == {
        "api": ["127.0.0.1"], "worker": [], "postgres": [], "redis": [],
    }  # fmt: skip
    assert all("healthcheck" in each for each in services.values())


def test_a_job_survives_a_lost_message_and_a_killed_worker(services, tmp_path):
    build_usual()
    port = free_port()
    local = {"0.0.0.0": "127.0.0.1", "8000": str(port), "/tmp/alive": str(tmp_path / "alive")}

    def here(text):
        for theirs, ours in local.items():
            text = text.replace(theirs, ours)
        return text

    with ExitStack() as stack:
        queue = stack.enter_context(private_redis(tmp_path))
        addresses = {
            "DEMANDPOOL_DATABASE_URL": stack.enter_context(private_postgres(tmp_path)),
            "DEMANDPOOL_REDIS_URL": queue,
        }

        def start(name):
            service = services[name]
            variables = environment(**service["environment"] | addresses, TMPDIR=str(tmp_path))
            stop = signal.Signals[service.get("stop_signal", "SIGTERM")]
            return stack.enter_context(running([*DEMANDPOOL, *map(here, service["command"][1:])], stop, env=variables))

        start("api")
        client = stack.enter_context(Client(port))
        eventually(client.is_healthy)
        job = client.submit(client.upload(), sampler={"draws": 1000})
        assert client.job(job, wait=1)["status"] == "queued"
        with redis.Redis.from_url(queue) as connection:
            connection.flushall()

        first = start("worker")
        client.wait_until_sampling(job)
        orphans = eventually(lambda: chains(first))
        first.kill()
        start("worker")
        eventually(lambda: not still_running(orphans), seconds=10)
        assert client.job(job, wait=300)["status"] == "succeeded"

        _, worker_check = services["worker"]["healthcheck"]["test"]
        _, _, *api_check = services["api"]["healthcheck"]["test"]
        subprocess.run(here(worker_check), shell=True, check=True)
        subprocess.run([DEMANDPOOL[0], *map(here, api_check)], check=True, env={})
