"""Liveness, readiness and metrics, and an id and a line of log for each request."""

import logging
import secrets
import time
from http import HTTPMethod
from typing import get_args

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_LATEST, Gauge, Histogram, generate_latest
from sqlalchemy import select
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from api.dependencies import AnyKey, Database
from api.problems import ANY_KEY, documented, response_to
from db import broker, jobs
from db.tables import Status

REQUESTS = Histogram("demandpool_request_seconds", "Time to answer", ["method", "route", "status"])
JOBS = Gauge("demandpool_jobs", "Jobs of all labs", ["status"])
OLDEST = Gauge("demandpool_oldest_queued_seconds", "How long the oldest job not yet started has waited")

router = APIRouter(tags=["service"])
log = logging.getLogger(__name__)


@router.get("/health", responses=documented(503))
def health(engine: Database) -> dict[str, str]:
    """Readiness: 200 once fits can be accepted. Needs no key."""
    with engine.connect() as connection:
        connection.execute(select(1))
    broker.queue_length()
    return {"status": "ok"}


@router.get("/health/live")
async def live() -> dict[str, str]:
    """Liveness: 200 while this process answers, whatever Postgres and Redis do. Needs no key."""
    return {"status": "ok"}


@router.get("/metrics", response_class=Response, responses=ANY_KEY | {200: {"content": {"text/plain": {}}}})
def metrics(_: AnyKey, engine: Database) -> Response:
    """For Prometheus. They name no lab."""
    with engine.connect() as connection:
        counts, waited = jobs.census(connection)
    for status in get_args(Status):
        JOBS.labels(status).set(counts.get(status, 0))
    OLDEST.set(waited)
    return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)


def observe_requests(app: ASGIApp) -> ASGIApp:
    async def observed(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await app(scope, receive, send)
            return
        request_id, start, status, job = secrets.token_hex(8), time.perf_counter(), 0, None

        async def stamped(message: Message) -> None:
            nonlocal status, job
            if message["type"] == "http.response.start":
                status = message["status"]
                if status == 202:
                    job = dict(message["headers"])[b"location"].decode().rpartition("/")[2]
                message["headers"] += [(b"x-request-id", request_id.encode()), (b"x-content-type-options", b"nosniff")]
            await send(message)

        try:
            await app(scope, receive, stamped)
        except Exception as error:
            log.exception("Unexpected error", extra={"request": request_id})
            if not status:
                await response_to(error)(scope, receive, stamped)
        # Only the route's pattern: a path or a query can hold a participant's id or a study's name.
        route, seconds = getattr(scope.get("route"), "path", "other"), time.perf_counter() - start
        method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
        REQUESTS.labels(method, route, status).observe(seconds)
        about = {"request": request_id, "method": method, "route": route, "status": status, "job": job}
        log.info("Answered", extra=about | {"seconds": round(seconds, 4)})

    return observed
