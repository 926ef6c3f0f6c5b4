"""What the kinds of job that refit part of a sample keep of each fit."""

from collections.abc import Iterator

import numpy as np
from pydantic import BaseModel, Field

from demandpool.demand.results.indices import LABELS, beyond_prices, index_draws, why_undefined
from demandpool.demand.results.views import View
from demandpool.summaries import Labelled, Named, Summary, summarise_defined
from demandpool.verdict import Verdict


class Marked(Summary):
    beyond_prices: bool = Field(False, description="The estimate rests on prices that were not asked.")


class Measured(Marked, Labelled):
    term: str | None = None
    reason: str | None = Field(None, description="Why the estimate is null.")

    @property
    def key(self) -> tuple[str, str | None]:
        return self.name, self.term

    def holds(self, value: float | None) -> bool:
        """Whether its interval does."""
        return self.lower is not None and self.upper is not None and self.lower <= (value or 0) <= self.upper

    def summary(self) -> Marked:
        return Marked(**self.model_dump(include={*Marked.model_fields}))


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
    draws = index_draws(view)
    for name, values in draws.items():
        named = Named(name, LABELS[name], values, view.study)
        with np.errstate(divide="ignore", invalid="ignore"):
            index, logged = (
                measured(named, view.interval),
                measured(named._replace(values=np.log(values)), view.interval),
            )
        index.beyond_prices = beyond_prices(view, name, draws)
        if index.median is None:
            index.reason = why_undefined(view, name, values)
        yield index, logged
