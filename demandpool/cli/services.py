"""`demandpool api`, `worker` and `setup`: the parts of the service, one at a time."""

import os
from argparse import Namespace

from db.keys import ensure_first_key
from demandpool.cli.database import needing_postgres, transaction
from demandpool.cli.logs import log_as_json


def prepare_database(url: str | None = None) -> str | None:
    """Migrate, and see that there is a key. Returns one that was just made."""
    with transaction(url) as connection:
        return ensure_first_key(connection, os.environ.get("DEMANDPOOL_API_KEY", "").strip())


def announce_key(key: str | None) -> None:
    if key:
        print(f"Your API key, shown only this once: {key}", flush=True)


def api(arguments: Namespace) -> None:
    import uvicorn

    from api.app import create_app

    log_as_json()
    app = create_app()
    announce_key(prepare_database())
    uvicorn.run(
        app, host=arguments.host, port=arguments.port, log_config=None, access_log=False, timeout_graceful_shutdown=3
    )


def worker(arguments: Namespace) -> None:
    from demandpool.stan.program import cores
    from worker.app import run_worker

    log_as_json()
    with needing_postgres():
        run_worker(max(arguments.slots or max(cores() // 4, 2), 1), arguments.alive_file)


def setup(arguments: Namespace) -> None:
    from demandpool.stan.build import build_all

    build_all()
