"""`demandpool serve`: the whole service on one machine."""

import os
import shlex
import signal
import sys
import tempfile
import time
from argparse import Namespace
from contextlib import ExitStack

import httpx

from demandpool.cli.database import data_folder, sole_use_of
from demandpool.cli.private_servers import private_postgres, private_redis
from demandpool.cli.processes import free_port, running, wait_until_ready
from demandpool.cli.services import announce_key, prepare_database
from demandpool.locations import EXAMPLES
from demandpool.stan.build import build_usual
from demandpool.stan.toolchain import SetupError

PRIVATE_SERVERS = {"DEMANDPOOL_DATABASE_URL": private_postgres, "DEMANDPOOL_REDIS_URL": private_redis}
WILDCARDS = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def serve(arguments: Namespace) -> None:
    port, host = free_port(arguments.host, arguments.port), WILDCARDS.get(arguments.host, arguments.host)
    data_dir = data_folder(arguments.data_dir)
    with ExitStack() as stack:
        environment = {"DEMANDPOOL_LOG_LEVEL": "WARNING"} | dict(os.environ)
        if missing := [name for name in PRIVATE_SERVERS if not environment.get(name)]:
            stack.enter_context(sole_use_of(data_dir))
        build_usual()
        environment |= {name: stack.enter_context(PRIVATE_SERVERS[name](data_dir)) for name in missing}
        new_key = prepare_database(environment["DEMANDPOOL_DATABASE_URL"])
        announce_key(new_key)

        environment["TMPDIR"] = stack.enter_context(tempfile.TemporaryDirectory(prefix="demandpool-"))
        ours = [sys.executable, "-P", "-m", "demandpool.cli"]
        slots = [f"--slots={arguments.slots}"] if arguments.slots else []
        # SIGQUIT makes Celery hand its jobs back, where SIGTERM would wait for them.
        worker = stack.enter_context(running([*ours, "worker", *slots], signal.SIGQUIT, env=environment))
        api = stack.enter_context(
            running([*ours, "api", f"--host={arguments.host}", f"--port={port}"], env=environment)
        )
        address = f"http://{f'[{host}]' if ':' in host else host}:{port}"
        with httpx.Client(base_url=address, trust_env=False) as direct:  # never through a proxy
            wait_until_ready(api, "The API", lambda: direct.get("/health").raise_for_status(), httpx.HTTPError)
        where = f", with its data in {data_dir}" if "DEMANDPOOL_DATABASE_URL" in missing else ""
        print(f"demandpool is ready at {address}{where}. Ctrl-C stops it.\n{example(address, new_key)}", flush=True)
        try:
            while api.poll() is None and worker.poll() is None:
                time.sleep(0.3)
        except KeyboardInterrupt:
            return
        finally:
            signal.signal(signal.SIGINT, signal.SIG_IGN)  # a second Ctrl-C must not cut the stopping short
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
        raise SetupError(f"The {'worker' if api.poll() is None else 'API'} stopped unexpectedly.")


def example(address: str, new_key: str | None) -> str:
    """Shell lines that upload the example, fit it and read a curve."""
    first = "" if new_key else " with your key in DEMANDPOOL_API_KEY"
    return f"""
Try it in another terminal{first}:

AUTH="Authorization: Bearer {new_key or "$DEMANDPOOL_API_KEY"}"
DATASET=$(curl -sS -H "$AUTH" --data-binary @{shlex.quote(str(EXAMPLES / "cigarettes.csv"))} \\
  {address}/v1/datasets | cut -d'"' -f4)
FIT=$(curl -sS -H "$AUTH" -H 'Content-Type: application/json' -H 'Prefer: wait=300' \\
  -d '{{"datasets": ["'$DATASET'"], "spec": {{"covariates": ["male"]}}}}' {address}/v1/fits | cut -d'"' -f4)
curl -sS -H "$AUTH" "{address}/v1/fits/$FIT/curves?level=population&prices=0,0.5,1"
"""
