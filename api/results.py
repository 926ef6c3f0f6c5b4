"""Routes that read a finished fit."""

import json
from functools import lru_cache
from typing import Annotated, Any
from uuid import UUID

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field, field_validator
from sqlalchemy import Engine

from analysis.curves import curves, default_prices
from analysis.errors import LimitError
from analysis.indices import indices
from analysis.kinds import Result
from analysis.ledger import Exclusion
from analysis.netcdf import to_netcdf
from analysis.posterior import Posterior
from analysis.results import Curves, IndexEstimate, Level
from analysis.types import Name, Price, Strict
from analysis.views import View, covariate_pairs, views
from api.dependencies import Database, Lab
from api.jobs import find_job
from api.paging import Page, Paging, page
from api.problems import ApiError, documented
from db import results
from db.tables import UNFINISHED

router = APIRouter(prefix="/v1/fits/{fit_id}", tags=["results"], responses=documented(401, 404, 409, 422, 503))

MOST_PRICES, MOST_POINTS = 500, 5000
NETCDF = "application/x-netcdf"


class Reading(Strict):
    allow_unconverged: bool = Field(False, description="Serve the estimates of a fit that did not converge.")


class Looking(Reading):
    level: Level | None = Field(None, description="By default, every level.")
    study: Name | None = Field(None, description="By default, every study.")
    covariate: list[Name] = Field(
        [], max_length=30, description="`name:value`, once for each covariate to fix.", examples=[["male:1"]]
    )
    price_list: list[Price] = Field(
        [],
        max_length=MOST_PRICES,
        description="Under the hazard form: the questionnaire, by commas. By default the study's, or the commonest.",
    )

    @field_validator("prices", "price_list", mode="before", check_fields=False)
    @classmethod
    def _split(cls, given: list[str]) -> list[str]:
        return [price for text in given if text for price in text.split(",")]

    @property
    def changes_setting(self) -> bool:
        return bool(self.covariate or self.price_list)

    @field_validator("level", "study", mode="before")
    @classmethod
    def _blank_is_absent(cls, given: Any) -> Any:
        return given or None


class LookingAtPrices(Looking):
    prices: list[Price] = Field(
        [], max_length=MOST_PRICES, description="Separated by commas. By default, those asked.", examples=[[0, 0.5, 1]]
    )


class CurvesAnswer(BaseModel):
    curves: list[Curves]


class IndicesAnswer(BaseModel):
    indices: list[IndexEstimate]


def _require_result(
    engine: Engine, lab: int, fit_id: UUID, allow_unconverged: bool, kind: str | None = "demand"
) -> None:
    job = find_job(engine, lab, fit_id)
    if kind not in (None, job.kind):
        raise ApiError(
            404, "not-found", f"A {job.kind} job has no such thing. All of its result is at /v1/fits/{fit_id}."
        )
    if job.status in UNFINISHED:
        detail = f"The fit is {job.status}. Follow it at /v1/jobs/{fit_id}."
        raise ApiError(409, "result-not-ready", detail, {"Retry-After": "1"})
    if job.result is None:
        raise ApiError(
            409, "no-result", f"The fit ended as {job.status}. {job.error.detail if job.error else ''}".strip()
        )
    if job.status == "unconverged" and not allow_unconverged:
        with engine.connect() as connection:
            diagnostics = results.document_field(connection, fit_id, "diagnostics")
        advice = "Its estimates may be wrong, and are served only with allow_unconverged=true."
        detail = " ".join(["The fit did not converge.", *diagnostics["problems"], advice])
        raise ApiError(409, "unconverged", detail, diagnostics=diagnostics)


@lru_cache(maxsize=8)
def _posterior(engine: Engine, fit_id: UUID) -> Posterior:
    """A published result never changes. Callers check first that it still exists and is the lab's."""
    with engine.connect() as connection:
        return Posterior.from_bytes(results.posterior(connection, fit_id))


def _views(engine: Engine, fit_id: UUID, asked: Looking) -> list[View]:
    posterior = _posterior(engine, fit_id)
    return views(
        posterior, asked.level, asked.study, covariate_pairs(posterior.model, asked.covariate), asked.price_list
    )


def _among(stored: list[dict[str, Any]], view: View) -> list[dict[str, Any]]:
    return [each for each in stored if (each["level"], each["study"]) == (view.level, view.study)]


def _json(text: str) -> Response:
    return Response(text, media_type="application/json")


@router.get("", response_model=Result)
def read_fit(lab: Lab, engine: Database, fit_id: UUID, asked: Annotated[Reading, Query()]) -> Response:
    """Parameters, indices, diagnostics, the ledger and all that is needed to repeat the fit."""
    _require_result(engine, lab, fit_id, asked.allow_unconverged, kind=None)
    with engine.connect() as connection:
        return _json(results.document_text(connection, fit_id))


@router.get("/curves", response_model=CurvesAnswer, responses=documented(413))
def read_curves(lab: Lab, engine: Database, fit_id: UUID, asked: Annotated[LookingAtPrices, Query()]) -> Response:
    """Demand curves with their intervals, at any prices and covariate values."""
    _require_result(engine, lab, fit_id, asked.allow_unconverged)
    if asked.prices or asked.changes_setting:
        chosen = _views(engine, fit_id, asked)
        if sum(len(asked.prices or default_prices(view)) for view in chosen) > MOST_POINTS:
            raise LimitError(f"Curves times prices may be at most {MOST_POINTS:,}. Ask for one level or study.")
        return _json(CurvesAnswer(curves=[curves(view, asked.prices or None) for view in chosen]).model_dump_json())
    with engine.connect() as connection:
        text = results.curves_text(connection, fit_id)
    if not (asked.level or asked.study):
        return _json(text)
    stored, chosen = json.loads(text)["curves"], _views(engine, fit_id, asked)
    found = [each for view in chosen for each in _among(stored, view) or [curves(view).model_dump()]]
    return _json(json.dumps({"curves": found}))


@router.get("/indices")
def read_indices(lab: Lab, engine: Database, fit_id: UUID, asked: Annotated[Looking, Query()]) -> IndicesAnswer:
    """Intensity, alpha, Pmax, Omax, breakpoint and the rest, at any covariate values."""
    _require_result(engine, lab, fit_id, asked.allow_unconverged)
    with engine.connect() as connection:
        stored = [] if asked.changes_setting else results.document_field(connection, fit_id, "indices")
    found = [each for view in _views(engine, fit_id, asked) for each in _among(stored, view) or indices(view)]
    return IndicesAnswer(indices=found)


@router.get("/draws", response_class=Response, responses={200: {"content": {NETCDF: {}}}})
def read_draws(lab: Lab, engine: Database, fit_id: UUID, asked: Annotated[Reading, Query()]) -> Response:
    """Every draw, as a NetCDF file that ArviZ opens."""
    _require_result(engine, lab, fit_id, asked.allow_unconverged)
    headers = {"Content-Disposition": f'attachment; filename="{fit_id}.nc"'}
    return Response(to_netcdf(_posterior(engine, fit_id)), media_type=NETCDF, headers=headers)


@router.get("/participants/left-out")
def list_left_out(lab: Lab, engine: Database, fit_id: UUID, paging: Paging) -> Page[Exclusion]:
    """The ledger person by person: whose answers were left out, and why."""
    _require_result(engine, lab, fit_id, allow_unconverged=True)
    return page(engine, results.exclusion_rows(fit_id), paging, lambda row: Exclusion(**row._asdict()))
