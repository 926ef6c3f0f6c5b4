"""What routes need of a request: the database, the queue, and the caller's lab if their key allows the route."""

import hashlib
import time
from collections import Counter
from typing import Annotated

from celery import Celery
from fastapi import Depends, Header, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from sqlalchemy import Engine

from api.problems import ApiError
from db import keys
from db.receipts import Receipt


async def _engine(request: Request) -> Engine:
    return request.app.state.engine


async def _queue(request: Request) -> Celery:
    return request.app.state.queue


Database = Annotated[Engine, Depends(_engine)]
Queue = Annotated[Celery, Depends(_queue)]
Credentials = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]
IdempotencyKey = Annotated[
    str | None,
    Header(pattern=r"^[!-~]{1,200}$", description="Any text of your own. A retry with the same one makes nothing new."),
]


class RateLimit:
    """Counts each key's requests to this process, minute by minute."""

    def __init__(self, what: str, most: int) -> None:
        self._what, self._most, self._minute, self._counts = what, most, 0.0, Counter[str]()

    def count(self, key: str) -> None:
        minute, second = divmod(time.monotonic(), 60)
        if minute != self._minute:
            self._minute, self._counts = minute, Counter()
        self._counts[key] += 1
        if self._counts[key] > self._most:
            detail = f"A key may make {self._most:,} {self._what} a minute."
            raise ApiError(429, "too-many-requests", detail, {"Retry-After": str(60 - int(second))})


def _unauthorized(detail: str) -> ApiError:
    return ApiError(401, "unauthorized", detail, {"WWW-Authenticate": "Bearer"})


async def _caller(request: Request, credentials: Credentials) -> keys.Caller:
    if not credentials:
        raise _unauthorized("Send your key in the header Authorization: Bearer KEY.")
    state, key = request.app.state, credentials.credentials

    def read() -> keys.Caller:
        with state.engine.connect() as connection:
            if caller := keys.caller(connection, key):
                return caller
        raise _unauthorized("This key is not known, or has been revoked.")

    caller = await state.memory.recall(("key", key), lambda: run_in_threadpool(read))
    reads = request.method == "GET" or request.scope["path"].endswith("/scores")
    (state.reads if reads else state.writes).count(key)
    return caller


AnyKey = Annotated[keys.Caller, Depends(_caller)]


def refuse_dashboard(caller: keys.Caller) -> None:
    if caller.role != "full":
        raise ApiError(403, "forbidden", "A dashboard key changes nothing, and reads no participant's rows.")


async def _full_lab(caller: AnyKey) -> int:
    refuse_dashboard(caller)
    return caller.lab


Lab = Annotated[int, Depends(_full_lab)]  # for routes that only a full key may call


def receipt(lab: int, key: str | None, *request: str | bytes) -> Receipt:
    digest = hashlib.sha256()
    for part in request if key else ():
        digest.update(hashlib.sha256(part.encode() if isinstance(part, str) else part).digest())
    return Receipt(lab, key, digest.hexdigest())
