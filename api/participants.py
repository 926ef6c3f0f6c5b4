"""Routes that concern single people: those in a fit, and new ones."""

from typing import Annotated, Any, Literal
from uuid import UUID

from fastapi import APIRouter, Query, Response
from pydantic import Discriminator, Field, Tag

from api.dependencies import AnyKey, Database, Lab, refuse_dashboard
from api.finished import Reading, as_json, open_fit, require_result
from api.jobs import find_job
from api.paging import Page, PageRequest, Paging, page
from api.problems import ANY_KEY, FULL_KEY, ApiError, documented
from db import datasets, results
from demandpool.data.dataset import Dataset
from demandpool.data.ledger import Exclusion
from demandpool.errors import InputError, LimitError, listing
from demandpool.finished import MOST_WITH_CURVES, PeopleChoice
from demandpool.registry import ANALYSES, union
from demandpool.report.spreadsheet import participants_csv
from demandpool.types import TAG

router = APIRouter(
    prefix="/v1/fits/{fit_id}", tags=["participants"], responses=ANY_KEY | FULL_KEY | documented(404, 409, 413)
)

Participant = union(each.participant for each in ANALYSES.values() if each.participant)
SCORINGS = [each.scoring for each in ANALYSES.values() if each.scoring]


def _likeliest_request(given: Any) -> str:
    """The one that has most of the fields sent, so that an error speaks only of the one that was meant."""
    sent = given.keys() if isinstance(given, dict) else set()
    requests = [each.request for each in reversed(SCORINGS)]
    return TAG + max(requests, key=lambda request: len(sent & request.model_fields.keys())).__name__


ToScore: Any = Annotated[
    union(Annotated[each.request, Tag(TAG + each.request.__name__)] for each in SCORINGS),
    Discriminator(_likeliest_request),
]


class ParticipantsQuery(PeopleChoice, PageRequest, Reading):
    format: Literal["json", "csv"] = Field("json", description="A CSV holds everyone, in one page.")


@router.get(
    "/participants", response_model=Page.__class_getitem__(Participant), responses={200: {"content": {"text/csv": {}}}}
)
def list_estimates(lab: Lab, engine: Database, fit_id: UUID, asked: Annotated[ParticipantsQuery, Query()]) -> Response:
    """Each of the lab's own people in a demand, classic or combined fit, once for each of their conditions."""
    fit = open_fit(engine, lab, fit_id, asked.allow_unconverged, lambda analysis: analysis.participant)
    if why := fit.why_no_people():
        raise ApiError(409, "no-result", why)
    if asked.prices and not (fit.analysis.with_curves and asked.format == "json"):
        raise InputError("Only a demand fit gives curves, and only as JSON.", field="prices")
    if asked.prices and asked.limit > MOST_WITH_CURVES:
        raise LimitError(f"With prices, a page holds at most {MOST_WITH_CURVES} people.", field="limit")
    rows = results.participant_rows(lab, fit_id, study=asked.study, own_id=asked.id, outlying=asked.outlying)
    if asked.format == "csv":
        with engine.connect() as connection:
            found = [row.document for row in connection.execute(rows.order_by("number"))]
        headers = {"Content-Disposition": f'attachment; filename="{fit_id}-participants.csv"'}
        return Response(participants_csv(found, fit.status == "succeeded"), media_type="text/csv", headers=headers)
    shown = page(engine, rows, asked, lambda row: row.document)
    if asked.prices:
        with engine.connect() as connection:
            theirs = results.tasks_with_ids(connection, lab, fit_id, {each["id"] for each in shown.items})
        shown.items = fit.with_curves(shown.items, theirs, asked.prices)
    return as_json(shown)


@router.get("/participants/left-out")
def list_left_out(lab: Lab, engine: Database, fit_id: UUID, paging: Paging) -> Page[Exclusion]:
    """The ledger task by task: whose answers were left out, and why."""
    require_result(engine, lab, fit_id, True, lambda analysis: analysis.dataset_kind == "purchase_task")
    return page(engine, results.exclusion_rows(lab, fit_id), paging, lambda row: Exclusion(**row._asdict()))


@router.post("/scores", response_model=union(each.answer for each in SCORINGS), responses=documented(400))
def score(
    caller: AnyKey, engine: Database, fit_id: UUID, asked: Annotated[Reading, Query()], sent: ToScore
) -> Response:
    """Estimates for new people, with no refit. Nothing is stored."""
    fit = open_fit(engine, caller.lab, fit_id, asked.allow_unconverged, lambda analysis: analysis.scoring)
    assert fit.analysis.scoring
    if not isinstance(sent, request := fit.analysis.scoring.request):
        raise InputError(f"A {fit.analysis.kind} fit scores a request with {listing(request.model_fields)}.")

    def own_data() -> list[Dataset]:
        refuse_dashboard(caller)
        job = find_job(engine, caller.lab, fit_id)
        with engine.connect() as connection:
            kept = [each for each in job.datasets if datasets.find(connection, caller.lab, each)]
            return datasets.load(connection, caller.lab, kept) if kept else []

    return as_json(fit.analysis.scoring.of_request(fit, sent, own_data))
