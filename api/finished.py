"""Open a finished fit for a route, if it is the caller's and has estimates to serve."""

import threading
from collections.abc import Collection
from uuid import UUID

from cachetools import LRUCache, cached
from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import Field
from pydantic_core import to_json
from sqlalchemy import Engine

from api.jobs import Job, find_job
from api.problems import ANY_KEY, ApiError, documented
from db import results
from db.tables import UNFINISHED
from demandpool.finished import FinishedFit
from demandpool.types import Strict

MOST_CACHED_BYTES, LEAST_BYTES = 200 * 2**20, 4 * 2**20
OF_RESULTS = ANY_KEY | documented(404, 409) | {304: {"description": "If-None-Match held this answer's ETag"}}


class Reading(Strict):
    allow_unconverged: bool = Field(False, description="Serve the estimates of a fit that did not converge.")


def require_result(engine: Engine, lab: int, fit_id: UUID, allow_unconverged: bool, kinds: Collection[str] = ()) -> Job:
    """With no `kinds`, a job of any kind serves."""
    job = find_job(engine, lab, fit_id)
    if kinds and job.kind not in kinds:
        raise ApiError(404, "not-found", f"A {job.kind} job has no such thing. Its result is at /v1/fits/{fit_id}.")
    if job.status in UNFINISHED:
        detail = f"The fit is {job.status}. Follow it at /v1/jobs/{fit_id}."
        raise ApiError(409, "result-not-ready", detail, {"Retry-After": "1"})
    if job.result is None:
        raise ApiError(
            409, "no-result", f"The fit ended as {job.status}. {job.error.detail if job.error else ''}".strip()
        )
    if job.status == "unconverged" and not allow_unconverged:
        with engine.connect() as connection:
            diagnostics = results.document_field(connection, fit_id, "diagnostics")
        advice = "Its estimates may be wrong, and are served only with allow_unconverged=true."
        detail = " ".join(["The fit did not converge.", *diagnostics["problems"], advice])
        raise ApiError(409, "unconverged", detail, diagnostics=diagnostics)
    return job


def open_fit(
    engine: Engine, lab: int, fit_id: UUID, allow_unconverged: bool, kinds: Collection[str] = ("demand",)
) -> FinishedFit:
    require_result(engine, lab, fit_id, allow_unconverged, kinds)
    return _load(engine, fit_id)


async def recall_fit(request: Request, lab: int, fit_id: UUID, allow_unconverged: bool) -> FinishedFit:
    """A demand fit, without asking Postgres if that was done a moment ago."""
    state, asked = request.app.state, (lab, fit_id, allow_unconverged)
    return await state.memory.recall(asked, lambda: run_in_threadpool(open_fit, state.engine, *asked))


@cached(LRUCache(MOST_CACHED_BYTES, getsizeof=lambda fit: LEAST_BYTES + 3 * len(fit.stored)), lock=threading.Lock())
def _load(engine: Engine, fit_id: UUID) -> FinishedFit:
    """A published result never changes."""
    with engine.connect() as connection:
        return results.finished_fit(connection, fit_id)


def as_json(answer: object) -> Response:
    """Text is taken as JSON already. FastAPI would check the answer against its model once more."""
    body = answer if isinstance(answer, str) else to_json(answer, inf_nan_mode="null")
    return Response(body, media_type="application/json")
