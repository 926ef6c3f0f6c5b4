"""Routes that concern single people: those in a fit, and new ones."""

from typing import Annotated, Any, Literal
from uuid import UUID

from fastapi import APIRouter, Query, Response
from pydantic import Discriminator, Field, Tag
from sqlalchemy import Engine

from api.dependencies import AnyKey, Database, Lab, refuse_dashboard
from api.finished import Reading, as_json, open_fit, require_result
from api.jobs import find_job
from api.paging import Page, PageRequest, Paging, page
from api.problems import ANY_KEY, FULL_KEY, ApiError, documented
from db import datasets, results
from db.keys import Caller
from demandpool.combined import scoring as combined
from demandpool.combined.sample import rows_of
from demandpool.combined.spec import CombinedSpec
from demandpool.data.ledger import Exclusion
from demandpool.demand.results.participants.scoring import NewPeople, Scores
from demandpool.demand.results.questions import Prices
from demandpool.errors import InputError, LimitError
from demandpool.finished import FinishedFit
from demandpool.registry import ANALYSES, union
from demandpool.report.spreadsheet import flat_rows, to_csv
from demandpool.types import TAG, Name

router = APIRouter(
    prefix="/v1/fits/{fit_id}", tags=["participants"], responses=ANY_KEY | FULL_KEY | documented(404, 409, 413)
)

MOST_WITH_CURVES = 100
Participant = union(each.participant for each in ANALYSES.values() if each.participant)
ToScore = Annotated[
    Annotated[NewPeople, Tag(f"{TAG}people")] | Annotated[combined.SubjectRows, Tag(f"{TAG}rows")],
    Discriminator(lambda given: TAG + ("people" if isinstance(given, dict) and "people" in given else "rows")),
]


class ParticipantsQuery(PageRequest, Reading):
    study: Name | None = None
    id: Name | None = None
    outlying: bool | None = None
    prices: Prices = Field([], description=f"For a demand fit: add curves, for up to {MOST_WITH_CURVES} people a page.")
    format: Literal["json", "csv"] = Field("json", description="A CSV holds everyone, in one page.")


@router.get(
    "/participants", response_model=Page.__class_getitem__(Participant), responses={200: {"content": {"text/csv": {}}}}
)
def list_estimates(lab: Lab, engine: Database, fit_id: UUID, asked: Annotated[ParticipantsQuery, Query()]) -> Response:
    """Each of the lab's own people in a demand, classic or combined fit."""
    fit = open_fit(engine, lab, fit_id, asked.allow_unconverged, ("demand", "classic", "combined"))
    demand = fit.document["kind"] == "demand"
    if demand and fit.result.loo is None:
        detail = "This fit was made by version 0.1, which estimated no participants. Run it again, or use /scores."
        raise ApiError(409, "no-result", detail)
    if asked.prices and not (demand and asked.format == "json"):
        raise InputError("Only a demand fit gives curves, and only as JSON.", field="prices")
    if asked.prices and asked.limit > MOST_WITH_CURVES:
        raise LimitError(f"With prices, a page holds at most {MOST_WITH_CURVES} people.", field="limit")
    rows = results.participant_rows(lab, fit_id, study=asked.study, own_id=asked.id, outlying=asked.outlying)
    if asked.format == "csv":
        with engine.connect() as connection:
            found = [row.document for row in connection.execute(rows.order_by("number"))]
        headers = {"Content-Disposition": f'attachment; filename="{fit_id}-participants.csv"'}
        return Response(to_csv(flat_rows(found)), media_type="text/csv", headers=headers)

    def item(row: Any) -> dict[str, Any]:
        return fit.scorer.with_curves(row.document, asked.prices) if asked.prices else row.document

    return as_json(page(engine, rows, asked, item))


@router.get("/participants/left-out")
def list_left_out(lab: Lab, engine: Database, fit_id: UUID, paging: Paging) -> Page[Exclusion]:
    """The ledger person by person: whose answers were left out, and why."""
    require_result(engine, lab, fit_id, True, ("demand", "two_step", "sensitivity", "classic"))
    return page(engine, results.exclusion_rows(lab, fit_id), paging, lambda row: Exclusion(**row._asdict()))


@router.post("/scores", response_model=Scores | combined.SubjectScores, responses=documented(400))
def score(
    caller: AnyKey, engine: Database, fit_id: UUID, asked: Annotated[Reading, Query()], sent: ToScore
) -> Response:
    """Estimates for new people, with no refit. Nothing is stored."""
    fit = open_fit(engine, caller.lab, fit_id, asked.allow_unconverged, ("demand", "combined"))
    if isinstance(sent, NewPeople) != (fit.document["kind"] == "demand"):
        raise InputError("A demand fit scores `people`, and a combined one `rows` and `future`.")
    if isinstance(sent, NewPeople):
        return as_json({"scores": fit.scorer.score(sent.people, sent.prices)})
    return as_json(combined.score(fit.stored, _with_stored_rows(engine, caller, fit_id, fit, sent)))


def _with_stored_rows(
    engine: Engine, caller: Caller, fit_id: UUID, fit: FinishedFit, sent: combined.SubjectRows
) -> combined.SubjectRows:
    """Subjects of the fit who are to be predicted, and whose rows were not sent, get their stored rows."""
    spec = CombinedSpec.model_validate(fit.document["spec"])
    if not (wanted := combined.ids_without_rows(fit.stored, sent)):
        return sent
    refuse_dashboard(caller)
    job = find_job(engine, caller.lab, fit_id)
    with engine.connect() as connection:
        kept = [each for each in job.datasets if datasets.find(connection, caller.lab, each)]
        stored = rows_of(datasets.load(connection, caller.lab, kept), spec, wanted) if kept else []
    return sent.model_copy(update={"rows": sent.rows + stored})
