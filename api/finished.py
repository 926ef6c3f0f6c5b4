"""Open a finished fit for a route, if it is the caller's and has estimates to serve."""

import threading
from collections.abc import Callable
from functools import partial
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
from demandpool.analysis import Analysis
from demandpool.finished import Fit
from demandpool.registry import ANALYSES
from demandpool.types import Strict

MOST_CACHED_BYTES, LEAST_BYTES = 200 * 2**20, 4 * 2**20
OF_RESULTS = ANY_KEY | documented(404, 409) | {304: {"description": "If-None-Match held this answer's ETag"}}


Needs = Callable[[Analysis], object]  # whether an analysis has what a route serves


class Reading(Strict):
    allow_unconverged: bool = Field(False, description="Serve the estimates of a fit that did not converge.")


def require_result(engine: Engine, lab: int, fit_id: UUID, allow_unconverged: bool, needs: Needs = bool) -> Job:
    job = find_job(engine, lab, fit_id)
    if not needs(ANALYSES[job.kind]):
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
            diagnostics = results.diagnostics(connection, fit_id)
        advice = "Its estimates may be wrong, and are served only with allow_unconverged=true."
        detail = " ".join(["The fit did not converge.", *diagnostics["problems"], advice])
        raise ApiError(409, "unconverged", detail, diagnostics=diagnostics)
    return job


def open_fit(engine: Engine, lab: int, fit_id: UUID, allow_unconverged: bool, needs: Needs = bool) -> Fit:
    require_result(engine, lab, fit_id, allow_unconverged, needs)
    return _load(engine, fit_id)


async def recall_fit(request: Request, lab: int, fit_id: UUID, allow_unconverged: bool, question: str) -> Fit:
    """One that answers this question, without asking Postgres if that was done a moment ago."""
    state, asked = request.app.state, (lab, fit_id, allow_unconverged)
    read = partial(run_in_threadpool, open_fit, state.engine, *asked, lambda analysis: question in analysis.questions)
    return await state.memory.recall((*asked, question), read)


def _size(fit: Fit) -> int:
    return LEAST_BYTES + 4 * len(fit.stored) + 5 * len(fit.stored_curves)


@cached(LRUCache(MOST_CACHED_BYTES, getsizeof=_size), lock=threading.Lock())
def _load(engine: Engine, fit_id: UUID) -> Fit:
    """A published result never changes."""
    with engine.connect() as connection:
        return results.finished_fit(connection, fit_id)


def as_json(answer: object) -> Response:
    """FastAPI would check the answer against its model once more."""
    return Response(to_json(answer, inf_nan_mode="null"), media_type="application/json")
