"""The Celery worker: one task, and a sweep that repairs what the queue loses."""

import logging
import threading
import time
import warnings
from functools import cache, partial
from pathlib import Path
from uuid import UUID

from celery import Celery, signals
from celery.exceptions import SecurityWarning
from redis import RedisError
from sqlalchemy import Engine
from sqlalchemy.exc import OperationalError

from db import broker, jobs
from db.connection import connect, migrate
from models_stan.build import build_usual
from worker.lifecycle import advance

SWEEP_SECONDS = 5

log = logging.getLogger(__name__)


@cache
def _own_engine() -> Engine:
    """First called after the fork, so that no two processes share a connection."""
    return connect()


def sweep(engine: Engine, app: Celery) -> None:
    with engine.begin() as connection:
        jobs.recover(connection)
        waiting = jobs.waiting(connection)
    # While the queue holds anything, the workers are busy and most waiting jobs are in it.
    if not broker.queue_length():
        broker.announce(app, waiting)


def _sweep_forever(engine: Engine, app: Celery, alive_file: Path | None) -> None:
    while True:
        try:
            sweep(engine, app)
            if alive_file:
                alive_file.touch()
        except (OperationalError, RedisError):
            log.warning("Postgres or Redis is away; the sweep will try again")
        time.sleep(SWEEP_SECONDS)


def run_worker(slots: int, alive_file: Path | None) -> None:
    app, engine = broker.celery_app(), connect()
    migrate(engine)
    engine.dispose()
    build_usual()

    def task(job_id: str) -> None:
        advance(_own_engine(), UUID(job_id), partial(broker.announce, app))

    # The danger that Celery sees in running as root is pickled messages, which this app does not accept.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    app.task(task, name=broker.TASK)
    sweeper = threading.Thread(target=_sweep_forever, args=(engine, broker.celery_app(), alive_file), daemon=True)
    signals.worker_ready.connect(lambda **_: sweeper.start(), weak=False)
    quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat", "--loglevel=WARNING"]
    app.start(["--quiet", "worker", f"--concurrency={slots}", *quiet])
