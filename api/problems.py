"""Every error as an RFC 9457 problem."""

import logging
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field
from redis import RedisError
from sqlalchemy.exc import NoResultFound
from starlette.exceptions import HTTPException

from db.connection import AWAY
from db.jobs import problem
from demandpool.errors import AbsentError, InputError, LimitError, invalid_fields
from demandpool.verdict import Diagnostics, Verdict

MEDIA_TYPE = "application/problem+json"

log = logging.getLogger(__name__)


class Problem(BaseModel):
    type: str
    title: str
    detail: str
    status: int | None = None
    row: int | None = Field(None, description="As the file numbers it.")
    column: str | None = None
    field: str | None = Field(None, description="A path into the request, such as spec.covariates.0.")
    diagnostics: Diagnostics | Verdict | None = Field(None, description="For a fit that did not converge.")


class ApiError(Exception):
    def __init__(self, status: int, kind: str, detail: str, headers: dict[str, str] | None = None, **more: Any) -> None:
        self.status, self.headers = status, headers
        self.body = problem(kind, kind.replace("-", " ").capitalize(), detail) | {"status": status} | more


def not_found(what: str) -> ApiError:
    return ApiError(404, "not-found", f"There is no such {what}.")


def documented(*statuses: int) -> dict[int | str, dict[str, Any]]:
    content = {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
    return {status: {"description": HTTPStatus(status).phrase, "content": content} for status in statuses}


ANY_KEY = documented(401, 422, 429, 503)
FULL_KEY = documented(403)


def _translate(error: Exception) -> ApiError:
    match error:
        case ApiError():
            return error
        case RequestValidationError():
            if error.errors()[0]["type"] == "json_invalid" or isinstance(error.body, bytes):
                return ApiError(
                    422, "invalid-input", "The body must be JSON, sent with Content-Type: application/json."
                )
            # The first step of a location only says body, query or path.
            return _translate(invalid_fields(each | {"loc": each["loc"][1:] or each["loc"]} for each in error.errors()))
        case AbsentError():
            return ApiError(404, "not-found", str(error))
        case LimitError():
            return ApiError(413, "too-large", str(error), None, **error.place)
        case InputError():
            return ApiError(422, "invalid-input", str(error), None, **error.place)
        case HTTPException():
            kind = "too-large" if error.status_code == 413 else HTTPStatus(error.status_code).phrase
            return ApiError(error.status_code, kind.lower().replace(" ", "-"), error.detail, dict(error.headers or {}))
        case NoResultFound():  # deleted while it was being read
            return not_found("thing any more")
        case _ if isinstance(error, (*AWAY, RedisError)):
            log.warning("Postgres or Redis is away or busy")
            return ApiError(503, "unavailable", "The database or the queue is away. Try again.", {"Retry-After": "5"})
    return ApiError(
        500, "internal-error", "The service met an unexpected error. Its log has more, under the X-Request-ID."
    )


def response_to(error: Exception) -> JSONResponse:
    found = _translate(error)
    return JSONResponse(found.body, found.status, found.headers, MEDIA_TYPE)


def answer_with_problems(app: FastAPI) -> None:
    async def respond(request: Request, error: Exception) -> JSONResponse:
        return response_to(error)

    expected = (ApiError, RequestValidationError, InputError, HTTPException, NoResultFound)
    for kind in (*expected, *AWAY, RedisError):
        app.add_exception_handler(kind, respond)
