"""Routes that answer questions from a demand fit's stored draws."""

import json
from typing import Annotated
from uuid import UUID

from anyio.to_thread import run_sync
from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from api.dependencies import AnyKey
from api.finished import OF_RESULTS, Reading, as_json, recall_fit
from api.problems import documented
from db import results
from demandpool.demand.results import questions
from demandpool.demand.results.contrasts import Contrast
from demandpool.demand.results.heterogeneity import Forest
from demandpool.finished import FinishedFit

router = APIRouter(prefix="/v1/fits/{fit_id}", tags=["results"], responses=OF_RESULTS | documented(413))


class CurvesQuery(questions.CurvesQuestion, Reading):
    pass


class IndicesQuery(questions.IndicesQuestion, Reading):
    pass


class ForestQuery(questions.ForestQuestion, Reading):
    pass


class ContrastQuery(questions.ContrastQuestion, Reading):
    pass


class ScenariosQuery(questions.ScenariosQuestion, Reading):
    pass


async def _answer(
    request: Request,
    lab: int,
    fit_id: UUID,
    asked: CurvesQuery | IndicesQuery | ForestQuery | ContrastQuery | ScenariosQuery,
) -> Response:
    fit = await recall_fit(request, lab, fit_id, asked.allow_unconverged)
    # One at a time for each lab: many threads of small NumPy steps mostly wait for the interpreter.
    return await run_sync(lambda: as_json(asked.answer(fit)), limiter=request.app.state.turns[lab])


@router.get("/curves", response_model=questions.CurvesAnswer)
async def read_curves(
    caller: AnyKey, request: Request, fit_id: UUID, asked: Annotated[CurvesQuery, Query()]
) -> Response:
    """Demand curves with their intervals, at any prices and covariate values. By default, at every level."""
    if asked.prices or asked.curve or asked.changes_setting:
        return await _answer(request, caller.lab, fit_id, asked)
    fit = await recall_fit(request, caller.lab, fit_id, asked.allow_unconverged)
    return await run_in_threadpool(_stored_curves, request, fit_id, fit, asked)


def _stored_curves(request: Request, fit_id: UUID, fit: FinishedFit, asked: CurvesQuery) -> Response:
    with request.app.state.engine.connect() as connection:
        text = results.curves_text(connection, fit_id)
    if not (asked.level or asked.study):
        return as_json(text)
    wanted = [(view.level, view.study) for view in asked.views(fit.posterior)]
    found = [each for each in json.loads(text)["curves"] if (each["level"], each["study"]) in wanted]
    return as_json({"curves": found} if found else asked.answer(fit))


@router.get("/indices", response_model=questions.IndicesAnswer)
async def read_indices(
    caller: AnyKey, request: Request, fit_id: UUID, asked: Annotated[IndicesQuery, Query()]
) -> Response:
    """Intensity, alpha, Pmax, Omax, breakpoint and the rest, at any covariate values. By default, at every level."""
    return await _answer(request, caller.lab, fit_id, asked)


@router.get("/forest", response_model=Forest)
async def read_forest(
    caller: AnyKey, request: Request, fit_id: UUID, asked: Annotated[ForestQuery, Query()]
) -> Response:
    """One parameter or index in each study, in the population, and predicted for a new study."""
    return await _answer(request, caller.lab, fit_id, asked)


@router.get("/contrast", response_model=Contrast)
async def read_contrast(
    caller: AnyKey, request: Request, fit_id: UUID, asked: Annotated[ContrastQuery, Query()]
) -> Response:
    """The difference and the ratio of an index or a curve between two studies or covariate settings."""
    return await _answer(request, caller.lab, fit_id, asked)


@router.get("/scenarios", response_model=questions.ScenariosAnswer)
async def read_scenarios(
    caller: AnyKey, request: Request, fit_id: UUID, asked: Annotated[ScenariosQuery, Query()]
) -> Response:
    """What a change of price would do, and the price that would cut consumption by a given share."""
    return await _answer(request, caller.lab, fit_id, asked)
