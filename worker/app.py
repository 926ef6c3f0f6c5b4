"""The Celery worker: one task, and a sweep that repairs what the queue loses."""

import logging
import threading
import time
import warnings
from functools import cache, partial
from pathlib import Path

from celery import Celery, signals
from celery.exceptions import SecurityWarning
from redis import RedisError
from sqlalchemy import Engine

from db import broker, jobs, receipts
from db.connection import AWAY, connect, migrate
from demandpool.stan.build import build_usual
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
        receipts.expire(connection)
        ready = jobs.any_ready(connection)
    if ready and not broker.queue_length():
        broker.announce(app)


def _sweep_forever(engine: Engine, app: Celery, alive_file: Path | None) -> None:
    while True:
        try:
            sweep(engine, app)
            if alive_file:
                alive_file.touch()
        except (*AWAY, RedisError):
            log.warning("Postgres or Redis is away; the sweep will try again")
        except Exception:  # without the sweep no lost job would ever be recovered
            log.exception("The sweep failed, and will try again")
        time.sleep(SWEEP_SECONDS)


def run_worker(slots: int, alive_file: Path | None) -> None:
    app, engine = broker.celery_app(), connect()
    migrate(engine)
    engine.dispose()
    build_usual()

    def task() -> None:
        advance(_own_engine(), partial(broker.announce, app))

    # The danger that Celery sees in running as root is pickled messages, which this app does not accept.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    app.task(task, name=broker.TASK)
    sweeper = threading.Thread(target=_sweep_forever, args=(engine, broker.celery_app(), alive_file), daemon=True)
    signals.worker_ready.connect(lambda **_: sweeper.start(), weak=False)
    signals.setup_logging.connect(lambda **_: None, weak=False)  # or Celery would replace our handlers
    quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.start(["--quiet", "worker", f"--concurrency={slots}", *quiet])
