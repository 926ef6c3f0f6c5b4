"""Routes that start, list and delete fits."""

from typing import Any
from uuid import UUID

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import ConfigDict, Field
from sqlalchemy import Connection

from api.dependencies import AnyKey, Database, IdempotencyKey, Lab, Queue, receipt
from api.jobs import Job, Prefer, as_job, read_job
from api.paging import Page, Paging, page
from api.problems import ANY_KEY, FULL_KEY, ApiError, documented, not_found
from db import broker, datasets, jobs
from demandpool.data.named import without_ids
from demandpool.registry import DEFAULT, any_spec, refuse_early
from demandpool.types import Strict

router = APIRouter(prefix="/v1/fits", tags=["fits"], responses=ANY_KEY)

EXAMPLE: dict[str, Any] = {
    "datasets": ["3fa85f64-5717-4562-b3fc-2c963f66afa6"],
    "spec": {"covariates": ["male"], "max_price": 5},
}


class FitRequest(Strict):
    model_config = ConfigDict(json_schema_extra={"examples": [EXAMPLE]})

    datasets: list[UUID] = Field([], max_length=200, description="None for a simulation study.")
    spec: any_spec() = Field(default_factory=DEFAULT.spec)  # type: ignore[valid-type]


@router.post("", status_code=202, responses=FULL_KEY | documented(400, 404, 413))
async def create_fit(
    lab: Lab,
    caller: AnyKey,
    engine: Database,
    queue: Queue,
    wanted: FitRequest,
    request: Request,
    response: Response,
    prefer: Prefer = None,
    idempotency_key: IdempotencyKey = None,
) -> Job:
    """Queue a job of any kind, or find an identical one. What could only fail is refused at once."""
    asked = receipt(lab, idempotency_key, "fit", wanted.model_dump_json())

    def submit() -> UUID:
        with engine.begin() as connection:
            if job_id := asked.earlier(connection):
                return job_id
            job_id = _find_or_queue(connection, lab, wanted, request.app.state.settings.queued_jobs)
            asked.record(connection, job_id)
        broker.announce(queue)
        return job_id

    job_id = await run_in_threadpool(submit)
    response.headers["Location"] = f"/v1/jobs/{job_id}"
    return await read_job(caller, engine, job_id, response, prefer)


def _find_or_queue(connection: Connection, lab: int, wanted: FitRequest, most_queued: int) -> UUID:
    fingerprint = jobs.fingerprint(connection, wanted.spec, wanted.datasets)
    if job_id := jobs.identical(connection, lab, fingerprint):
        return job_id
    if jobs.count_unfinished(connection, lab) >= most_queued:
        detail = f"A lab may have {most_queued:,} unfinished jobs. Wait for some, or cancel them."
        raise ApiError(429, "too-many-jobs", detail, {"Retry-After": "10"})
    data = datasets.load(connection, lab, wanted.datasets)
    refuse_early(wanted.spec, data)
    return jobs.create(connection, lab, without_ids(wanted.spec, data), wanted.datasets, fingerprint)


@router.get("")
def list_fits(caller: AnyKey, engine: Database, paging: Paging) -> Page[Job]:
    """The lab's fits in every state, newest first."""
    return page(engine, jobs.of_lab(caller.lab), paging, as_job, newest_first=True)


@router.delete("/{fit_id}", status_code=204, responses=FULL_KEY | documented(404))
def delete_fit(lab: Lab, engine: Database, fit_id: UUID) -> None:
    """Delete a fit and its results, stopping it if it is running."""
    with engine.begin() as connection:
        if not jobs.remove(connection, lab, fit_id):
            raise not_found("fit")
