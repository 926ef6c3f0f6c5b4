"""What routes need of a request: the database, the queue and the caller's lab."""

from typing import Annotated

from celery import Celery
from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from sqlalchemy import Engine

from api.problems import ApiError
from db import keys


async def _engine(request: Request) -> Engine:
    return request.app.state.engine


async def _queue(request: Request) -> Celery:
    return request.app.state.queue


Database = Annotated[Engine, Depends(_engine)]
Queue = Annotated[Celery, Depends(_queue)]
Credentials = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


def _lab(engine: Database, credentials: Credentials) -> int:
    if credentials:
        with engine.connect() as connection:
            if (lab_id := keys.lab_of(connection, credentials.credentials)) is not None:
                return lab_id
    detail = "This key is not known." if credentials else "Send your key in the header Authorization: Bearer KEY."
    raise ApiError(401, "unauthorized", detail, {"WWW-Authenticate": "Bearer"})


Lab = Annotated[int, Depends(_lab)]
