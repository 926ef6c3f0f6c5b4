"""A job's states. Every change is one conditional UPDATE, so a repeated message or a late worker does no harm.

Transactions that touch a parent and its parts lock the parent first.
"""

from datetime import timedelta
from typing import Any
from uuid import UUID

from sqlalchemy import ColumnElement, Connection, Row, Select, case, delete, exists, func, insert, select, update

from analysis.kinds import Spec
from db.tables import Status, jobs

Job = Row[*tuple[Any, ...]]
Problem = dict[str, Any]

STALE_AFTER = timedelta(seconds=20)
MOST_LOST_WORKERS = 3

_parts = jobs.alias("parts")
_columns = [column for column in jobs.c if column.name != "output"]
_unfinished = jobs.c.finished_at.is_(None)
_claimable = (
    _unfinished
    & jobs.c.heartbeat_at.is_(None)
    & ~exists().where(_parts.c.parent_id == jobs.c.id, _parts.c.finished_at.is_(None))
)


def problem(kind: str, title: str, detail: str) -> Problem:
    return {"type": f"urn:demandpool:{kind}", "title": title, "detail": detail}


def _held(job: Job) -> ColumnElement[bool]:
    return (jobs.c.id == job.id) & (jobs.c.attempt == job.attempt) & jobs.c.heartbeat_at.is_not(None)


def create(connection: Connection, lab_id: int, spec: Spec, dataset_ids: list[UUID]) -> UUID:
    row = {"lab_id": lab_id, "kind": spec.kind, "spec": spec.model_dump(mode="json"), "dataset_ids": dataset_ids}
    return connection.execute(insert(jobs).returning(jobs.c.id), row).scalar_one()


def of_lab(lab_id: int) -> Select[*tuple[Any, ...]]:
    """The jobs that a lab asked for, each with the progress of its parts."""
    own = _parts.c.parent_id == jobs.c.id
    percent = select(func.avg(_parts.c.percent)).where(own).scalar_subquery()
    stage = select(_parts.c.stage).where(own, _parts.c.heartbeat_at.is_not(None)).order_by(_parts.c.number).limit(1)
    return select(
        *_columns,
        case((_unfinished, func.least(func.coalesce(percent, 0), 99)), else_=jobs.c.percent).label("overall_percent"),
        func.coalesce(stage.scalar_subquery(), jobs.c.stage).label("overall_stage"),
    ).where(jobs.c.lab_id == lab_id, jobs.c.parent_id.is_(None))


def find(connection: Connection, lab_id: int, job_id: UUID) -> Job | None:
    return connection.execute(of_lab(lab_id).where(jobs.c.id == job_id)).first()


def claim(connection: Connection, job_id: UUID) -> Job | None:
    values = {
        "status": "running",
        "stage": "starting",
        "attempt": jobs.c.attempt + 1,
        "heartbeat_at": func.now(),
        "started_at": func.coalesce(jobs.c.started_at, func.now()),
    }
    return connection.execute(
        update(jobs).where(jobs.c.id == job_id, _claimable).values(values).returning(*_columns)
    ).first()


def seconds_running(connection: Connection, job: Job) -> float:
    """Since work first began on the job, or on its parent."""
    elapsed = select(func.extract("epoch", func.now() - jobs.c.started_at)).where(
        jobs.c.id == (job.parent_id or job.id)
    )
    return float(connection.scalar(elapsed) or 0)


def beat(connection: Connection, job: Job, stage: str, percent: float) -> bool:
    """False if the job is no longer this attempt's: cancelled, deleted or handed to another worker."""
    values = {"heartbeat_at": func.now(), "stage": stage, "percent": func.greatest(jobs.c.percent, percent)}
    return bool(connection.execute(update(jobs).where(_held(job)).values(values)).rowcount)


def release(connection: Connection, job: Job) -> bool:
    released = update(jobs).where(_held(job)).values(heartbeat_at=None, stage="waiting for a worker")
    return bool(connection.execute(released).rowcount)


def add_parts(connection: Connection, job: Job, parts: list[dict[str, Any]]) -> list[UUID]:
    """The parent then waits without holding a worker."""
    if not release(connection, job):
        return []
    shared = {name: getattr(job, name) for name in ("lab_id", "kind", "spec", "dataset_ids")} | {"parent_id": job.id}
    inserted = insert(jobs).returning(jobs.c.id, sort_by_parameter_order=True)
    return list(connection.scalars(inserted, [shared | {"part": part} for part in parts]))


def part_outputs(connection: Connection, job: Job) -> list[bytes]:
    return list(connection.scalars(select(jobs.c.output).where(jobs.c.parent_id == job.id).order_by(jobs.c.number)))


def finish(
    connection: Connection, job: Job, status: Status, error: Problem | None = None, output: bytes | None = None
) -> bool:
    """False if the job is no longer this attempt's. A part that fails takes its parent with it."""
    connection.execute(select(jobs.c.id).where(jobs.c.id == job.parent_id).with_for_update())
    if not _end(connection, _held(job), status, error, output=output):
        return False
    if status == "failed":
        _end(connection, jobs.c.id == job.parent_id, status, error)
    return True


def cancel(connection: Connection, lab_id: int, job_id: UUID) -> None:
    _end(connection, (jobs.c.id == job_id) & (jobs.c.lab_id == lab_id) & jobs.c.parent_id.is_(None), "cancelled")


def forget_dataset(connection: Connection, dataset_id: UUID) -> None:
    users = jobs.c.dataset_ids.contains([dataset_id]) & jobs.c.parent_id.is_(None)
    connection.execute(update(jobs).where(users).values(data_deleted=True))
    _end(connection, users, "cancelled", problem("data-deleted", "Data deleted", f"Dataset {dataset_id} was deleted."))


def remove(connection: Connection, lab_id: int, job_id: UUID) -> bool:
    return bool(connection.execute(delete(jobs).filter_by(id=job_id, lab_id=lab_id, parent_id=None)).rowcount)


def _end(
    connection: Connection, which: ColumnElement[bool], status: Status, error: Problem | None = None, **values: Any
) -> bool:
    values |= {"status": status, "stage": status, "error": error, "finished_at": func.now(), "heartbeat_at": None}
    if status in ("succeeded", "unconverged"):
        values["percent"] = 100
    ended = connection.scalars(update(jobs).where(which, _unfinished).values(values).returning(jobs.c.id)).all()
    # Parts hold people's rows, and a worker on one stops at its next heartbeat.
    connection.execute(delete(jobs).where(jobs.c.parent_id.in_(ended)))
    return bool(ended)


def recover(connection: Connection) -> None:
    """Free the jobs of workers that have gone silent, and fail those that have lost too many."""
    stale = jobs.c.heartbeat_at < func.now() - STALE_AFTER
    hopeless = select(func.coalesce(_parts.c.parent_id, _parts.c.id)).where(
        _parts.c.heartbeat_at < func.now() - STALE_AFTER, _parts.c.lost_workers + 1 >= MOST_LOST_WORKERS
    )
    detail = f"{MOST_LOST_WORKERS} workers died while running this job. It may need more memory than they have."
    _end(connection, jobs.c.id.in_(hopeless), "failed", problem("workers-lost", "Workers lost", detail))
    freed = {"heartbeat_at": None, "stage": "waiting for a worker", "lost_workers": jobs.c.lost_workers + 1}
    connection.execute(update(jobs).where(stale).values(freed))


def waiting(connection: Connection) -> list[UUID]:
    return list(connection.scalars(select(jobs.c.id).where(_claimable).order_by(jobs.c.number)))
