"""A real service, started as users start it."""

import os
import signal
import subprocess
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx
import psutil

from demandpool.cli.processes import free_port
from tests.support import DEMANDPOOL, EXAMPLE

KEY = "a-key-for-tests"
LONG_SPEC = {"sampler": {"draws": 10_000, "chains": 16}}


def eventually(condition, seconds=60):
    until = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < until, "waited in vain"
        time.sleep(0.1)
    return found


def environment(**variables):
    inherited = {
        name: value for name, value in os.environ.items() if not name.startswith("DEMANDPOOL_") or "CACHE" in name
    }
    return inherited | variables


class Client(httpx.Client):
    def __init__(self, port, key=KEY):
        headers = {"Authorization": f"Bearer {key}"}
        super().__init__(base_url=f"http://127.0.0.1:{port}", headers=headers, timeout=700, trust_env=False)

    def is_healthy(self):
        try:
            return self.get("/health").is_success
        except httpx.TransportError:
            return False

    def upload(self, content=EXAMPLE, **params):
        body = content.read_bytes() if isinstance(content, Path) else content
        return self.post("/v1/datasets", content=body, params=params).raise_for_status().json()["id"]

    def submit(self, dataset, wait=0, **spec):
        headers = {"Prefer": f"wait={wait}"} if wait else {}
        return (
            self.post("/v1/fits", json={"datasets": [dataset], "spec": spec}, headers=headers).raise_for_status().json()
        )

    def read(self, address):
        """Even of a fit that did not converge."""
        of_fit = address.startswith("/v1/fits/") and "left-out" not in address
        url = httpx.URL(address).copy_merge_params({"allow_unconverged": True} if of_fit else {})
        return self.get(url).raise_for_status().json()

    def key(self, role):
        return self.post("/v1/keys", json={"name": "a test's", "role": role}).raise_for_status().json()

    def job(self, job, wait=0):
        return self.get(f"/v1/jobs/{job['id']}", headers={"Prefer": f"wait={wait}"}).raise_for_status().json()

    def wait_until_sampling(self, job):
        eventually(lambda: self.job(job)["progress"]["stage"] == "sampling")


@dataclass
class Service:
    process: subprocess.Popen
    port: int
    log: Path

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)


def chains(process):
    return [each for each in still_running(psutil.Process(process.pid).children(True)) if _name(each) == "collapsed"]


def _name(process):
    with suppress(psutil.NoSuchProcess):
        return None if process.status() == psutil.STATUS_ZOMBIE else process.name()


def still_running(processes):
    return [each for each in processes if _name(each)]


@contextmanager
def serving(data_dir, demandpool=DEMANDPOOL, **variables):
    port, log = free_port(), data_dir.with_suffix(".log")
    command = [*demandpool, "serve", "--port", str(port), "--data-dir", str(data_dir)]
    with log.open("w") as output:
        process = subprocess.Popen(
            command, stdout=output, stderr=output, env=environment(**variables), cwd=data_dir.parent
        )
    try:
        eventually(lambda: "is ready" in log.read_text() or process.poll() is not None, seconds=1200)
        assert process.poll() is None, log.read_text()
        yield Service(process, port, log)
    finally:
        process.send_signal(signal.SIGINT)
        process.wait(60)
