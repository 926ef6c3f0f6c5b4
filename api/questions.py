"""A route for each question of the registered analyses, answered from a fit's stored draws."""

from copy import copy
from typing import Annotated, Any, get_type_hints
from uuid import UUID

from anyio.to_thread import run_sync
from fastapi import APIRouter, Query, Request, Response
from pydantic import create_model

from api.dependencies import AnyKey
from api.finished import OF_RESULTS, Reading, as_json, recall_fit
from api.problems import documented
from demandpool.analysis import Question
from demandpool.registry import ANALYSES, union

router = APIRouter(prefix="/v1/fits/{fit_id}", tags=["results"], responses=OF_RESULTS | documented(413))


def _query_model(questions: list[type[Question]]) -> Any:
    """Every field of any of them, for the route's documentation. The fit's own question has the last word."""
    fields: dict[str, Any] = {}
    for question in questions:
        for name, field in question.model_fields.items():
            fields.setdefault(name, (field.annotation, copy(field)))
    for name, (_, field) in fields.items():
        required = [name in each.model_fields and each.model_fields[name].is_required() for each in questions]
        if field.is_required() and not all(required):
            field.default = None
    return create_model("QuestionQuery", __base__=Reading, **fields)


def _add_route(name: str) -> None:
    questions = [each.questions[name] for each in ANALYSES.values() if name in each.questions]
    model = _query_model(questions)

    async def read(caller: AnyKey, request: Request, fit_id: UUID, asked: Annotated[model, Query()]) -> Response:  # type: ignore[valid-type]
        allowed = asked.allow_unconverged  # type: ignore[attr-defined]
        fit = await recall_fit(request, caller.lab, fit_id, allowed, name)
        query = {
            key: request.query_params.getlist(key) for key in request.query_params if key not in Reading.model_fields
        }
        # One at a time for each lab: many threads of small NumPy steps mostly wait for the interpreter.
        return await run_sync(lambda: as_json(fit.answer(name, query)), limiter=request.app.state.turns[caller.lab])

    answers = union(get_type_hints(each.answer)["return"] for each in questions)
    router.get(f"/{name}", name=f"read_{name}", description=questions[0].summary, response_model=answers)(read)


for _name in dict.fromkeys(name for each in ANALYSES.values() for name in each.questions):
    _add_route(_name)
