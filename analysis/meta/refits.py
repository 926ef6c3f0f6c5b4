"""What the kinds of job that refit part of a sample keep of each fit."""

from collections.abc import Iterator

import numpy as np
from pydantic import BaseModel, Field

from analysis.indices import LABELS, index_draws, why_undefined
from analysis.naming import Named
from analysis.results import Labelled, Summary, Verdict
from analysis.summaries import summarise_defined
from analysis.views import View


class Measured(Summary, Labelled):
    term: str | None = None
    reason: str | None = Field(None, description="Why the estimate is null.")

    @property
    def key(self) -> tuple[str, str | None]:
        return self.name, self.term

    def holds(self, value: float | None) -> bool:
        """Whether its interval does."""
        return self.lower is not None and self.upper is not None and self.lower <= (value or 0) <= self.upper

    def summary(self) -> Summary:
        return Summary(**self.model_dump(include={*Summary.model_fields}))


class Refit(BaseModel):
    """With no estimates where it gave no draws."""

    study: str | None = None
    participants: int
    diagnostics: Verdict
    fittable: bool = True  # if not, no run could give draws, and the job has not failed to converge
    parameters: list[Measured] = []
    indices: list[Measured] = []
    log_indices: list[Measured] = []
    new_study: list[Measured] = []


def measured(named: Named, interval: float, reason: str | None = None) -> Measured:
    summary = Summary() if reason else summarise_defined(named.values, interval)
    return Measured(
        name=named.name, label=named.label, study=named.study, term=named.term, reason=reason, **summary.model_dump()
    )


def measured_indices(view: View) -> Iterator[tuple[Measured, Measured]]:
    """Each index, and its logarithm."""
    for name, values in index_draws(view).items():
        named = Named(name, LABELS[name], values, view.study)
        with np.errstate(divide="ignore", invalid="ignore"):
            index, logged = (
                measured(named, view.interval),
                measured(named._replace(values=np.log(values)), view.interval),
            )
        if index.median is None:
            index.reason = why_undefined(view, name, values)
        yield index, logged
