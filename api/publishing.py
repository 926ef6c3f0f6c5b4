"""Routes that give a fit as figures, tables, a report and a bundle."""

from collections.abc import Callable
from typing import Annotated, Any, Literal
from uuid import UUID

from fastapi import APIRouter, Path, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from api.dependencies import AnyKey, Database, Lab
from api.finished import OF_RESULTS, Reading, as_json, open_fit
from api.jobs import find_job
from api.problems import ANY_KEY, FULL_KEY, documented, not_found
from db import datasets, results
from demandpool.bundle import Source, write_bundle
from demandpool.demand.report import observed
from demandpool.errors import one_of
from demandpool.exports import Drawn, DrawnFigure, export, named_figure, named_table
from demandpool.report.figures import render
from demandpool.report.figures.catalogue import FigureInfo, list_figures
from demandpool.report.figures.options import Layout, PersonOptions
from demandpool.report.figures.people import person_spec
from demandpool.report.figures.style import Chart, finish
from demandpool.report.outline import Outline, outline
from demandpool.report.page import POLICY, report_page
from demandpool.report.table import TableText, workbook
from demandpool.types import Name

router = APIRouter(prefix="/v1", tags=["figures and reports"], responses=ANY_KEY | documented(404))

MEDIA_TYPES = render.MEDIA_TYPES | {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "html": "text/html",
    "zip": "application/zip",
}
FigureName = Annotated[str, Path(max_length=100, examples=["consumption"])]


class FigureQuery(DrawnFigure, Reading):
    pass


class PersonQuery(PersonOptions, Drawn, Reading):
    pass


class ObservedQuery(Layout, Drawn):
    study: Name | None = Field(None, description="One to pick out from the others.")


class TableQuery(Reading):
    format: Literal["csv", "xlsx", "json"] = Field("csv", description="`json` is rounded, as in the report.")


class TablesQuery(Reading):
    format: Literal["json", "xlsx"] = "json"


class ReportQuery(Reading):
    format: Literal["html", "json"] = Field(
        "html", description="`json` has its words and tables, and names its figures."
    )


class Figures(BaseModel):
    figures: list[FigureInfo]


class Tables(BaseModel):
    tables: list[TableText]


def _giving(*formats: str) -> dict[int | str, dict[str, Any]]:
    return {200: {"content": {MEDIA_TYPES[each]: {} for each in formats}}}


PICTURES = _giving(*render.MEDIA_TYPES) | documented(413)


def _file(content: bytes, name: str, ending: str) -> Response:
    """`name` is always one of ours, never a user's text."""
    disposition = "inline" if ending in ("html", "svg", "png") else "attachment"
    headers = {"Content-Disposition": f'{disposition}; filename="{name}.{ending}"', "Content-Security-Policy": POLICY}
    return Response(content, media_type=MEDIA_TYPES[ending], headers=headers)


async def _figure(request: Request, name: str, asked: Drawn, make_spec: Callable[[], Chart]) -> Response:
    spec = await run_in_threadpool(make_spec)
    if asked.format == "json":
        return as_json(spec)
    return _file(await request.app.state.renderer.run(render.render, spec, asked.format, asked.dpi), name, asked.format)


@router.get("/fits/{fit_id}/figures", responses=OF_RESULTS)
def read_figures(caller: AnyKey, engine: Database, fit_id: UUID, asked: Annotated[Reading, Query()]) -> Figures:
    """The figures that this fit has, and the options that each takes."""
    return Figures(figures=list_figures(open_fit(engine, caller.lab, fit_id, asked.allow_unconverged)))


@router.get("/fits/{fit_id}/figures/{figure}", response_model=Chart, responses=OF_RESULTS | PICTURES)
async def read_figure(
    caller: AnyKey,
    engine: Database,
    request: Request,
    fit_id: UUID,
    figure: FigureName,
    asked: Annotated[FigureQuery, Query()],
) -> Response:
    """A figure: as a Vega-Lite spec that holds its own data, or as a file."""

    def spec() -> Chart:
        return named_figure(open_fit(engine, caller.lab, fit_id, asked.allow_unconverged), figure, asked)

    return await _figure(request, figure, asked, spec)


@router.get(
    "/fits/{fit_id}/participants/figures/{figure}",
    response_model=Chart,
    responses=FULL_KEY | documented(409) | PICTURES,
)
async def read_participants_figure(
    lab: Lab,
    engine: Database,
    request: Request,
    fit_id: UUID,
    figure: FigureName,
    asked: Annotated[PersonQuery, Query()],
) -> Response:
    """A figure of the lab's own people.

    A demand fit has `consumption` and `expenditure` for one person, and `estimates` and `shrinkage` for all. A combined
    fit has `estimates`, `conjugate` and `residuals`, and a classic one `estimates`.
    """

    def spec() -> Chart:
        fit = open_fit(engine, lab, fit_id, asked.allow_unconverged, lambda each: each.presentation.person_figures)
        wanted = one_of(
            fit.analysis.presentation.person_figures, figure, "This fit has no such figure of participants."
        )
        rows = results.participant_rows(lab, fit_id, study=asked.study, own_id=asked.id).order_by("number")
        with engine.connect() as connection:
            people = [row.document for row in connection.execute(rows)]
        if not people:
            raise not_found("participant of this lab's own with estimates in this fit")
        return person_spec(fit, wanted, people, asked)

    return await _figure(request, f"participants-{figure}", asked, spec)


@router.get("/datasets/{dataset_id}/observed", response_model=Chart, responses=PICTURES)
async def read_observed(
    caller: AnyKey, engine: Database, request: Request, dataset_id: UUID, asked: Annotated[ObservedQuery, Query()]
) -> Response:
    """A figure of each study's observed demand, before any fit."""

    def spec() -> Chart:
        with engine.connect() as connection:
            found = datasets.find(connection, caller.lab, dataset_id)
            if not found or found.lent_by or found.kind != "purchase_task":
                raise not_found("purchase task of this lab's own")
            (dataset,) = datasets.load(connection, caller.lab, [dataset_id])
        units = dataset.units.model_dump(exclude_none=True)
        drawing = observed.draw_observed(observed.observed_in(dataset), units, asked.width, asked.study)
        return finish(drawing, observed.TITLE, observed.CAPTION, asked.width, asked.notes)

    return await _figure(request, "observed", asked, spec)


@router.get("/fits/{fit_id}/tables", response_model=Tables, responses=OF_RESULTS | _giving("xlsx"))
def read_tables(caller: AnyKey, engine: Database, fit_id: UUID, asked: Annotated[TablesQuery, Query()]) -> Response:
    """All of this fit's tables: as the report prints them, or as one workbook."""
    fit = open_fit(engine, caller.lab, fit_id, asked.allow_unconverged)
    content = export(fit, "tables", {"format": asked.format})
    return (
        _file(content, "tables", "xlsx") if asked.format == "xlsx" else Response(content, media_type="application/json")
    )


@router.get("/fits/{fit_id}/tables/{table}", response_model=TableText, responses=OF_RESULTS | _giving("csv", "xlsx"))
def read_table(
    caller: AnyKey,
    engine: Database,
    fit_id: UUID,
    table: Annotated[str, Path(max_length=100, examples=["indices"])],
    asked: Annotated[TableQuery, Query()],
) -> Response:
    """One table. As CSV or xlsx, its numbers are not rounded."""
    fit = open_fit(engine, caller.lab, fit_id, asked.allow_unconverged)
    found = named_table(fit, table)
    if asked.format == "json":
        return as_json(found.text(table))
    return _file(found.csv() if asked.format == "csv" else workbook({table: found}), table, asked.format)


@router.get("/fits/{fit_id}/report", response_model=Outline, responses=OF_RESULTS | _giving("html"))
async def read_report(
    caller: AnyKey, engine: Database, request: Request, fit_id: UUID, asked: Annotated[ReportQuery, Query()]
) -> Response:
    """One self-contained page: the sample, tables, figures, diagnostics in plain words and a methods paragraph."""
    fit = await run_in_threadpool(open_fit, engine, caller.lab, fit_id, asked.allow_unconverged)
    if asked.format == "json":
        return as_json(await run_in_threadpool(outline, fit))
    return _file(await request.app.state.renderer.run(report_page, fit), "report", "html")


@router.get("/fits/{fit_id}/bundle", response_class=Response, responses=OF_RESULTS | _giving("zip"))
def read_bundle(caller: AnyKey, engine: Database, fit_id: UUID, asked: Annotated[Reading, Query()]) -> Response:
    """The spec, data hash, seed, versions and draws. `demandpool fit FILE --spec bundle.zip` repeats the fit."""
    fit, job = open_fit(engine, caller.lab, fit_id, asked.allow_unconverged), find_job(engine, caller.lab, fit_id)
    with engine.connect() as connection:
        kept = [row for each in job.datasets if (row := datasets.find(connection, caller.lab, each))]
    sources = [
        Source(digest=row.digest, name=row.report["read"]["name"], mapping=row.report["read"]["mapping"])
        for row in kept
    ]
    return _file(write_bundle(fit, sources), "bundle", "zip")
