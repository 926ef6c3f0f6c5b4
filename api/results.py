"""Routes that serve what a fit stored."""

from typing import Annotated
from uuid import UUID

import numpy as np
from fastapi import APIRouter, Query, Response
from pydantic import Field

from api.dependencies import AnyKey, Database
from api.finished import OF_RESULTS, Reading, as_json, open_fit
from db import results
from demandpool.demand.results.comparison import MOST_FITS, Candidate, Ranking, compare
from demandpool.exports import export
from demandpool.registry import ANALYSES, union

router = APIRouter(prefix="/v1", tags=["results"], responses=OF_RESULTS)

NETCDF = "application/x-netcdf"


class Comparing(Reading):
    fit: list[UUID] = Field(min_length=2, max_length=MOST_FITS, description="Once for each demand fit.")


@router.get("/fits/{fit_id}", response_model=union(each.result for each in ANALYSES.values()))
def read_fit(caller: AnyKey, engine: Database, fit_id: UUID, asked: Annotated[Reading, Query()]) -> Response:
    """Parameters, indices, checks, diagnostics, the ledger and all that is needed to repeat the fit."""
    return as_json(open_fit(engine, caller.lab, fit_id, asked.allow_unconverged).document)


@router.get("/fits/{fit_id}/draws", response_class=Response, responses={200: {"content": {NETCDF: {}}}})
def read_draws(caller: AnyKey, engine: Database, fit_id: UUID, asked: Annotated[Reading, Query()]) -> Response:
    """Every draw, as a NetCDF file that ArviZ opens."""
    fit = open_fit(engine, caller.lab, fit_id, asked.allow_unconverged, lambda analysis: analysis.draws)
    headers = {"Content-Disposition": f'attachment; filename="{fit_id}.nc"'}
    return Response(export(fit, "draws", {}), media_type=NETCDF, headers=headers)


@router.get("/comparisons")
def compare_fits(caller: AnyKey, engine: Database, asked: Annotated[Comparing, Query()]) -> Ranking:
    """Rank fits of the same answers by leave-one-participant-out cross-validation, with DIC beside it."""
    candidates = []
    for fit_id in asked.fit:
        result = open_fit(engine, caller.lab, fit_id, asked.allow_unconverged, lambda each: each.comparable).parsed
        with engine.connect() as connection:
            candidates.append(Candidate(str(fit_id), result, np.array(results.elpd_terms(connection, fit_id), float)))
    return compare(candidates)
