"""`demandpool api`, `worker` and `setup`: the parts of the service, one at a time."""

import os
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy.exc import OperationalError

from analysis.errors import UserError
from db.connection import connect, migrate
from db.keys import ensure_first_key


@contextmanager
def _needing_postgres() -> Iterator[None]:
    try:
        yield
    except OperationalError as error:
        raise UserError(f"Could not use the Postgres at DEMANDPOOL_DATABASE_URL: {error.orig}") from None


def prepare_database(url: str | None = None) -> str | None:
    """Migrate, and see that there is a key. Returns one that was just made."""
    engine = connect(url)
    try:
        with _needing_postgres():
            migrate(engine)
            with engine.begin() as connection:
                return ensure_first_key(connection, os.environ.get("DEMANDPOOL_API_KEY", "").strip())
    finally:
        engine.dispose()


def announce_key(key: str | None) -> None:
    if key:
        print(f"Your API key, shown only this once: {key}", flush=True)


def api(arguments: Namespace) -> None:
    import uvicorn

    from api.app import create_app

    announce_key(prepare_database())
    # No access log: a query can hold a study's name or a mapping.
    uvicorn.run(
        create_app(), host=arguments.host, port=arguments.port, log_level="warning", timeout_graceful_shutdown=3
    )


def worker(arguments: Namespace) -> None:
    from models_stan.program import cores
    from worker.app import run_worker

    with _needing_postgres():
        run_worker(max(arguments.slots or max(cores() // 4, 2), 1), arguments.alive_file)


def setup(arguments: Namespace) -> None:
    from models_stan.build import build_all

    build_all()
