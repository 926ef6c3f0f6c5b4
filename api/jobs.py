"""Routes that follow and cancel jobs."""

import asyncio
import re
import time
from datetime import datetime
from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Header, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field
from sqlalchemy import Engine

from api.dependencies import AnyKey, Database, Lab
from api.problems import ANY_KEY, FULL_KEY, Problem, documented, not_found
from db import jobs
from db.tables import UNFINISHED, Status

router = APIRouter(prefix="/v1/jobs", tags=["jobs"], responses=ANY_KEY | documented(404))

USUAL_WAIT, LONGEST_WAIT, POLL_SECONDS = 60, 600, 0.1

Prefer = Annotated[
    str | None,
    Header(
        description=f"`wait=N` holds the answer until the job ends, for up to N seconds (at most {LONGEST_WAIT}).",
        examples=["wait=120"],
    ),
]


class JobProgress(BaseModel):
    stage: str
    percent: float


class Job(BaseModel):
    id: UUID
    status: Status
    progress: JobProgress
    error: Problem | None
    kind: str
    datasets: list[UUID]
    data_deleted: bool = Field(description="One of its datasets, or a participant in one, has since been deleted.")
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None
    result: str | None = Field(description="Where the result is, once there is one.")


def as_job(row: jobs.Job) -> Job:
    derived = {
        "progress": JobProgress(stage=row.overall_stage, percent=round(row.overall_percent, 1)),
        "datasets": row.dataset_ids,
        "result": f"/v1/fits/{row.id}" if row.status in ("succeeded", "unconverged") else None,
    }
    return Job.model_validate(row._asdict() | derived)


def find_job(engine: Engine, lab: int, job_id: UUID) -> Job:
    with engine.connect() as connection:
        if row := jobs.find(connection, lab, job_id):
            return as_job(row)
    raise not_found("job")


@router.get("/{job_id}")
async def read_job(caller: AnyKey, engine: Database, job_id: UUID, response: Response, prefer: Prefer = None) -> Job:
    """A job's status, stage and percent."""
    seconds = 0
    if wait := re.search(r'\bwait\b(?:\s*=\s*"?(\d{1,9}))?', prefer or "", re.IGNORECASE):
        seconds = min(int(wait[1] or USUAL_WAIT), LONGEST_WAIT)
        response.headers["Preference-Applied"] = f"wait={seconds}"
    until = time.monotonic() + seconds
    while (job := await run_in_threadpool(find_job, engine, caller.lab, job_id)).status in UNFINISHED:
        if time.monotonic() >= until:
            response.headers["Retry-After"] = "1"
            break
        await asyncio.sleep(POLL_SECONDS)
    return job


@router.post("/{job_id}/cancel", responses=FULL_KEY)
def cancel_job(lab: Lab, engine: Database, job_id: UUID) -> Job:
    """Stop a job. One that has already ended stays as it is."""
    with engine.begin() as connection:
        jobs.cancel(connection, lab, job_id)
    return find_job(engine, lab, job_id)
