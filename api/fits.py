"""Routes that start, list and delete fits."""

from typing import Any
from uuid import UUID

from fastapi import APIRouter, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import ConfigDict, Field

from analysis.kinds import Spec, refuse_early
from analysis.spec import DemandSpec
from analysis.types import Strict
from api.dependencies import Database, Lab, Queue
from api.jobs import Job, Prefer, as_job, read_job
from api.paging import Page, Paging, page
from api.problems import documented, not_found
from db import broker, datasets, jobs

router = APIRouter(prefix="/v1/fits", tags=["fits"], responses=documented(401, 422, 503))

EXAMPLE: dict[str, Any] = {
    "datasets": ["3fa85f64-5717-4562-b3fc-2c963f66afa6"],
    "spec": {"covariates": ["male"], "max_price": 5},
}


class FitRequest(Strict):
    model_config = ConfigDict(json_schema_extra={"examples": [EXAMPLE]})

    datasets: list[UUID] = Field([], max_length=200, description="None for a simulation study.")
    spec: Spec = Field(default_factory=DemandSpec)


@router.post("", status_code=202, responses=documented(400, 413))
async def create_fit(
    lab: Lab, engine: Database, queue: Queue, wanted: FitRequest, response: Response, prefer: Prefer = None
) -> Job:
    """Queue a fit of one or more datasets, or a simulation study. What could only fail is refused at once."""

    def submit() -> UUID:
        with engine.begin() as connection:
            refuse_early(wanted.spec, datasets.load(connection, lab, wanted.datasets))
            job_id = jobs.create(connection, lab, wanted.spec, wanted.datasets)
        broker.announce(queue, [job_id])
        return job_id

    job_id = await run_in_threadpool(submit)
    response.headers["Location"] = f"/v1/jobs/{job_id}"
    return await read_job(lab, engine, job_id, response, prefer)


@router.get("")
def list_fits(lab: Lab, engine: Database, paging: Paging) -> Page[Job]:
    """The lab's fits in every state, newest first."""
    return page(engine, jobs.of_lab(lab), paging, as_job, newest_first=True)


@router.delete("/{fit_id}", status_code=204, responses=documented(404))
def delete_fit(lab: Lab, engine: Database, fit_id: UUID) -> None:
    """Delete a fit and its results, stopping it if it is running."""
    with engine.begin() as connection:
        if not jobs.remove(connection, lab, fit_id):
            raise not_found("fit")
