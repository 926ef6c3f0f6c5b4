"""A job's states. Every change is one conditional UPDATE, so a repeated message or a late worker does no harm.

Transactions that touch a parent and its parts lock the parent first.
"""

import hashlib
from datetime import timedelta
from importlib.metadata import version
from typing import Any
from uuid import UUID

from sqlalchemy import (
    ColumnElement,
    Connection,
    Interval,
    Row,
    Select,
    case,
    delete,
    exists,
    func,
    insert,
    literal,
    select,
    update,
)

from db.tables import Status, datasets, jobs

Job = Row[*tuple[Any, ...]]
Problem = dict[str, Any]

STALE_AFTER = timedelta(seconds=20)
MOST_LOST_WORKERS = 3
GRACE = timedelta(minutes=10)  # after its deadline, for a job to sum up the draws that it has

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


def fingerprint(connection: Connection, spec: Any, dataset_ids: list[UUID]) -> str:
    digests = connection.scalars(select(datasets.c.digest).where(datasets.c.id.in_(dataset_ids))).all()
    parts = [version("demandpool"), spec.model_dump_json(), *sorted(digests), *map(str, dataset_ids)]
    return hashlib.sha256(" ".join(parts).encode()).hexdigest()


def identical(connection: Connection, lab_id: int, wanted: str) -> UUID | None:
    """A job with this fingerprint that has succeeded or still may. Identical requests take turns from here on."""
    connection.execute(select(func.pg_advisory_xact_lock(func.hashtextextended(wanted, lab_id))))
    usable = (_unfinished | (jobs.c.status == "succeeded")) & ~jobs.c.data_deleted
    return connection.scalar(select(jobs.c.id).filter_by(lab_id=lab_id, fingerprint=wanted).where(usable).limit(1))


def create(
    connection: Connection, lab_id: int, spec: Any, dataset_ids: list[UUID], fingerprint: str | None = None
) -> UUID:
    row = {"lab_id": lab_id, "kind": spec.kind, "spec": spec.model_dump(mode="json"), "dataset_ids": dataset_ids}
    return connection.execute(insert(jobs).returning(jobs.c.id), row | {"fingerprint": fingerprint}).scalar_one()


def count_unfinished(connection: Connection, lab_id: int) -> int:
    query = select(func.count()).select_from(jobs).filter_by(lab_id=lab_id, parent_id=None).where(_unfinished)
    return connection.execute(query).scalar_one()


def census(connection: Connection) -> tuple[dict[str, int], float]:
    """Over all labs: how many jobs are in each state, and the seconds that the oldest queued one has waited."""
    asked_for = jobs.c.parent_id.is_(None)
    counts = connection.execute(select(jobs.c.status, func.count()).where(asked_for).group_by(jobs.c.status))
    oldest = select(func.extract("epoch", func.now() - func.min(jobs.c.created_at)))
    return dict(counts.tuples().all()), float(
        connection.scalar(oldest.where(asked_for, jobs.c.status == "queued")) or 0
    )


def of_lab(lab_id: int) -> Select[*tuple[Any, ...]]:
    """The jobs that a lab asked for, each with the progress of its parts."""
    own = _parts.c.parent_id == jobs.c.id
    percent = func.coalesce(select(func.avg(_parts.c.percent)).where(own).scalar_subquery(), jobs.c.percent)
    stage = select(_parts.c.stage).where(own, _parts.c.heartbeat_at.is_not(None)).order_by(_parts.c.number).limit(1)
    return select(
        *_columns,
        case((_unfinished, func.least(percent, 99)), else_=jobs.c.percent).label("overall_percent"),
        func.coalesce(stage.scalar_subquery(), jobs.c.stage).label("overall_stage"),
    ).where(jobs.c.lab_id == lab_id, jobs.c.parent_id.is_(None))


def find(connection: Connection, lab_id: int, job_id: UUID) -> Job | None:
    return connection.execute(of_lab(lab_id).where(jobs.c.id == job_id)).first()


def _next_in_turn() -> Select[*tuple[Any, ...]]:
    """Labs take turns, and so do a lab's jobs, part by part. A job whose parts are done goes first."""
    others = jobs.alias("others")
    labs = select(jobs.c.lab_id).where(_unfinished).distinct().subquery()
    served = select(func.max(others.c.started_at)).where(others.c.lab_id == labs.c.lab_id)
    lab_turns = (
        select(labs.c.lab_id, served.scalar_subquery().label("served"))
        .add_columns(served.where(others.c.parent_id.is_(None)).scalar_subquery().label("began"))
        .cte("lab_turns")
        .prefix_with("MATERIALIZED")
    )
    job_turns = select(others.c.parent_id, func.max(others.c.started_at).label("served"))
    job_turns = job_turns.where(others.c.parent_id.is_not(None)).group_by(others.c.parent_id)
    turns = job_turns.subquery()
    joined = jobs.join(lab_turns, lab_turns.c.lab_id == jobs.c.lab_id)
    joined = joined.outerjoin(turns, turns.c.parent_id == jobs.c.parent_id)
    # A lab's waiting jobs count as one in line, or a batch of them would hold up a job whose deadline is running.
    of_part, of_whole = (
        func.coalesce(turns.c.served, jobs.c.created_at),
        func.greatest(jobs.c.created_at, lab_turns.c.began),
    )
    waiting_since = case((jobs.c.parent_id.is_(None), of_whole), else_=of_part)
    order = (
        jobs.c.status == "queued",
        lab_turns.c.served.nulls_first(),
        waiting_since,
    )
    query = select(jobs.c.id).select_from(joined).where(_claimable).order_by(*order, jobs.c.number)
    return query.limit(1).with_for_update(of=jobs, skip_locked=True, key_share=True)


def claim(connection: Connection) -> Job | None:
    """The job whose turn it is, if any is ready."""
    if (job_id := connection.scalar(_next_in_turn())) is None:
        return None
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


def add_parts(connection: Connection, job: Job, parts: list[dict[str, Any]]) -> None:
    """The parent then waits without holding a worker."""
    if release(connection, job):
        shared = {name: getattr(job, name) for name in ("lab_id", "kind", "spec", "dataset_ids", "created_at")}
        connection.execute(insert(jobs), [shared | {"parent_id": job.id, "part": part} for part in parts])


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


def using(dataset_id: UUID) -> ColumnElement[bool]:
    return jobs.c.dataset_ids.contains([dataset_id]) & jobs.c.parent_id.is_(None)


def mark_data_deleted(connection: Connection, which: ColumnElement[bool], detail: str) -> None:
    connection.execute(update(jobs).where(which).values(data_deleted=True))
    stop(connection, which, problem("data-deleted", "Data deleted", detail))


def stop(connection: Connection, which: ColumnElement[bool], why: Problem) -> None:
    _end(connection, which, "cancelled", why)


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
    """Free the jobs of workers that have gone silent, and fail those that have lost too many or are long overdue."""
    # While Postgres was away no worker could be heard, so they get time to speak again.
    if connection.scalar(select(func.now() - func.pg_postmaster_start_time() < STALE_AFTER)):
        return
    allowed = jobs.c.spec["deadline_seconds"].as_float() * literal(timedelta(seconds=1), Interval) + GRACE
    overdue = jobs.c.parent_id.is_(None) & (func.now() - jobs.c.started_at > allowed)
    late = problem("deadline", "Deadline passed", "The job ran past its deadline. Raise deadline_seconds in the spec.")
    _end(connection, overdue, "failed", late)
    stale = jobs.c.heartbeat_at < func.now() - STALE_AFTER
    hopeless = select(func.coalesce(_parts.c.parent_id, _parts.c.id)).where(
        _parts.c.heartbeat_at < func.now() - STALE_AFTER, _parts.c.lost_workers + 1 >= MOST_LOST_WORKERS
    )
    detail = f"{MOST_LOST_WORKERS} workers died while running this job. It may need more memory than they have."
    _end(connection, jobs.c.id.in_(hopeless), "failed", problem("workers-lost", "Workers lost", detail))
    freed = {"heartbeat_at": None, "stage": "waiting for a worker", "lost_workers": jobs.c.lost_workers + 1}
    connection.execute(update(jobs).where(stale).values(freed))


def any_ready(connection: Connection) -> bool:
    return connection.scalar(select(jobs.c.id).where(_claimable).limit(1)) is not None
