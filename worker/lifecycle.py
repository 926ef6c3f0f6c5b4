"""A job's life: plan its parts, run each, combine their outcomes and publish."""

import logging
import time
from collections.abc import Callable
from typing import Any, TypeVar

from sqlalchemy import Connection, Engine
from tenacity import Retrying, retry_if_exception_type, stop_after_delay, wait_fixed

from db import datasets, jobs, results
from db.connection import AWAY
from db.tables import Status
from demandpool.errors import UserError
from demandpool.job import Context, Outcome
from demandpool.registry import ANALYSES
from demandpool.stan.toolchain import SetupError
from demandpool.types import Progress
from worker.heartbeat import ClaimLostError, heartbeat

PATIENCE_SECONDS = 120
Found = TypeVar("Found")

log = logging.getLogger(__name__)


def advance(engine: Engine, announce: Callable[[], None]) -> None:
    """Take the next step of whichever job's turn it is, and wake other workers for what is ready."""

    def pass_on() -> None:
        if _patiently(engine, jobs.any_ready):
            announce()

    try:
        with engine.begin() as connection:
            job = jobs.claim(connection)
        if job:
            pass_on()
            log.info("Job claimed", extra=_about(job))
            _attempt(engine, job)
            pass_on()
    except AWAY:
        log.warning("Postgres is away; any job in hand will be recovered")


def _about(job: jobs.Job) -> dict[str, object]:
    return {"job": job.parent_id or job.id, "part": job.part, "kind": job.kind, "attempt": job.attempt}


def _patiently(engine: Engine, transaction: Callable[[Connection], Found]) -> Found:
    """Work of many minutes should outlast a restart of Postgres. Every transaction here is safe to repeat."""

    def once() -> Found:
        with engine.begin() as connection:
            return transaction(connection)

    patience, when = stop_after_delay(PATIENCE_SECONDS), retry_if_exception_type(AWAY)
    return Retrying(stop=patience, wait=wait_fixed(0.5), retry=when, reraise=True)(once)


def _attempt(engine: Engine, job: jobs.Job) -> None:
    try:
        with heartbeat(engine, job) as progress:
            _step(engine, job, progress)
    except ClaimLostError:
        log.info("The job is no longer this worker's", extra=_about(job))
    except AWAY:
        raise
    except Exception as error:
        log.error("Job failed", exc_info=True, extra=_about(job))
        detail = "The worker met an unexpected error. Its log has more, under this job's id."
        if isinstance(error, SetupError):  # which names paths
            detail = "The worker could not build a Stan program. Run `demandpool setup` on its machine to see why."
        elif isinstance(error, UserError):
            detail = str(error)
        failure = jobs.problem("job-failed", "The job failed", detail)
        _patiently(engine, lambda connection: jobs.finish(connection, job, "failed", failure))
    except BaseException:  # the worker is being stopped
        with engine.begin() as connection:
            jobs.release(connection, job)
        raise


def _step(engine: Engine, job: jobs.Job, progress: Progress) -> None:
    analysis = ANALYSES[job.kind]
    spec: Any = analysis.spec.model_validate(job.spec)
    elapsed = _patiently(engine, lambda connection: jobs.seconds_running(connection, job))
    context = Context(
        spec,
        lambda: _patiently(engine, lambda connection: datasets.load(connection, job.lab_id, job.dataset_ids)),
        progress,
        time.time() + spec.deadline_seconds - elapsed,
    )
    if job.parent_id:
        outcome = analysis.run(context, job.part)
        output = outcome.model_dump_json().encode()
        _patiently(engine, lambda connection: jobs.finish(connection, job, _status(outcome), output=output))
        return
    outcomes = list(map(Outcome.model_validate_json, _patiently(engine, lambda c: jobs.part_outputs(c, job))))
    if not outcomes:
        parts = analysis.plan(context)
        if len(parts) > 1:
            _patiently(engine, lambda connection: jobs.add_parts(connection, job, parts))
            return
        outcomes = [analysis.run(context, parts[0])]  # a lone part need not go through the queue
    whole = analysis.combine(context, outcomes)

    def publish(connection: Connection) -> None:
        if jobs.finish(connection, job, _status(whole)):
            results.store(connection, job, whole)
            log.info("Job %s", _status(whole), extra=_about(job))

    _patiently(engine, publish)


def _status(outcome: Outcome) -> Status:
    return "succeeded" if outcome.converged else "unconverged"
