"""A job's life: plan its parts, run each, combine their outcomes and publish."""

import logging
import time
from collections.abc import Callable
from uuid import UUID

from pydantic import TypeAdapter
from sqlalchemy import Engine
from sqlalchemy.exc import OperationalError

from analysis.dataset import Dataset
from analysis.errors import UserError
from analysis.kinds import Outcome, Spec
from db import datasets, jobs, results
from db.tables import Status
from jobs.kind import Context
from jobs.registry import KINDS
from models_stan.sampler import Progress
from models_stan.toolchain import SetupError
from worker.heartbeat import ClaimLostError, heartbeat

log = logging.getLogger(__name__)


def advance(engine: Engine, job_id: UUID, announce: Callable[[list[UUID]], None]) -> None:
    """Take the job's next step. Of the steps that this makes ready, take one too and announce the rest."""
    ready = [job_id]
    while ready:
        announce(ready[1:])
        with engine.begin() as connection:
            job = jobs.claim(connection, ready[0])
        ready = _attempt(engine, job) if job else []


def _attempt(engine: Engine, job: jobs.Job) -> list[UUID]:
    try:
        with heartbeat(engine, job) as progress:
            return _step(engine, job, progress)
    except ClaimLostError:
        log.info("Job %s is no longer this worker's", job.id)
    except OperationalError:
        log.warning("Postgres is away; job %s will be recovered", job.id)
    except Exception as error:
        # A set-up error is the operator's to read: it names paths.
        told = isinstance(error, UserError) and not isinstance(error, SetupError)
        log.error("Job %s failed", job.id, exc_info=not told)
        detail = str(error) if told else "The worker met an unexpected error. Its log has more, under this job's id."
        with engine.begin() as connection:
            jobs.finish(connection, job, "failed", jobs.problem("job-failed", "The job failed", detail))
    except BaseException:  # the worker is being stopped
        with engine.begin() as connection:
            jobs.release(connection, job)
        raise
    return []


def _step(engine: Engine, job: jobs.Job, progress: Progress) -> list[UUID]:
    def load() -> list[Dataset]:
        with engine.begin() as connection:
            return datasets.load(connection, job.lab_id, job.dataset_ids)

    kind, spec = KINDS[job.kind], TypeAdapter(Spec).validate_python(job.spec)
    with engine.begin() as connection:
        deadline = time.time() + spec.deadline_seconds - jobs.seconds_running(connection, job)
        outputs = jobs.part_outputs(connection, job)
    context = Context(spec, load, progress, deadline)

    if job.parent_id:
        outcome = kind.run(context, job.part)
        with engine.begin() as connection:
            jobs.finish(connection, job, _status(outcome), output=outcome.model_dump_json().encode())
        return [job.parent_id]  # which only the last part to finish can claim
    if not outputs:
        parts = kind.plan(context)
        with engine.begin() as connection:
            return jobs.add_parts(connection, job, parts)
    outcome = kind.combine(context, [Outcome.model_validate_json(output) for output in outputs])
    with engine.begin() as connection:
        if jobs.finish(connection, job, _status(outcome)):
            results.store(connection, job, outcome)
    return []


def _status(outcome: Outcome) -> Status:
    return "succeeded" if outcome.converged else "unconverged"
