"""Keep a claim on a job while working on it, and learn when it is lost."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Engine

from db import jobs
from db.connection import AWAY
from demandpool.types import Progress

BEAT_SECONDS = 0.5

log = logging.getLogger(__name__)


class ClaimLostError(Exception):
    """The job was cancelled, deleted or handed to another worker."""


@contextmanager
def heartbeat(engine: Engine, job: jobs.Job) -> Iterator[Progress]:
    """Gives the function by which work reports progress. It raises once the claim is lost."""
    latest = (job.stage, 0.0)
    done, lost = threading.Event(), threading.Event()

    def progress(stage: str, share: float) -> None:
        nonlocal latest
        latest = (stage, round(100 * share, 1))
        if lost.is_set():
            raise ClaimLostError

    def beat() -> None:
        while not done.wait(BEAT_SECONDS):
            try:
                with engine.begin() as connection:
                    if not jobs.beat(connection, job, *latest):
                        lost.set()
                        return
            except AWAY:
                log.warning("Postgres is away; the job carries on", extra={"job": job.parent_id or job.id})

    thread = threading.Thread(target=beat, daemon=True)
    thread.start()
    try:
        yield progress
    finally:
        done.set()
        thread.join()
