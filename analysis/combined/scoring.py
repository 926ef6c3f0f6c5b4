"""Estimates and predictions for any subjects, from a stored fit."""

from typing import Annotated

from pydantic import BaseModel, Field

from analysis.combined.results import Forecast, MarginalMoments, SubjectEstimate
from analysis.combined.spec import Profiles, Record
from analysis.types import Strict

MOST_ROWS, MOST_FUTURE = 5000, 500


class SubjectRows(Strict):
    """Rows have the columns of the fitted table. Where none names a subject, all are of one."""

    rows: list[Record] = Field([], max_length=MOST_ROWS, description="Observed rows, of one subject or many.")
    future: list[Record] = Field([], max_length=MOST_FUTURE, description="Rows to predict; they need no outcome.")
    at: list[Annotated[float, Field(ge=0, le=1e12)]] | None = Field(
        None, max_length=30, description="Outcomes whose probabilities are wanted; by default 0, and none for times."
    )
    profiles: Profiles = Field([], description="For marginal moments: each is the rows of one imagined subject.")


class SubjectScores(BaseModel):
    subjects: list[SubjectEstimate]
    predictions: list[Forecast]
    moments: list[MarginalMoments]
    notes: list[str]
