"""An analysis: one object with all that the library, the command and the service know of a kind of fit."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, ClassVar, NamedTuple

from pydantic import BaseModel

from demandpool.data.dataset import Dataset, DatasetKind
from demandpool.data.pooling import pool
from demandpool.finished import Fit
from demandpool.job import Context, Outcome, Part
from demandpool.report.presentation import Presentation
from demandpool.types import Strict
from demandpool_client.errors import Json


class Question(Strict):
    """Its fields are the keywords in Python, the query in HTTP and the FIELD=VALUE pairs of `demandpool ask`.

    Where several analyses have a question of one name, a field that they share must take the same values in each.
    """

    summary: ClassVar[str]  # documents its route

    def answer(self, fit: Fit) -> BaseModel:
        """The return annotation documents the route. The answer's `rows`, or else its last list, make the frame."""
        raise NotImplementedError


class Scoring(NamedTuple):
    """Estimates for new people, with no refit."""

    request: type[Strict]
    answer: type[BaseModel]
    # The last argument loads the fit's own data, if the caller may see them.
    of_request: Callable[[Fit, Any, Callable[[], list[Dataset]]], Any]
    of_dataset: Callable[[Fit, Dataset, Sequence[float]], Any]  # with each person's curves at these prices
    takes_request_file: bool = False  # whether `demandpool score` reads a .json file as a request, not as data


@dataclass(frozen=True, kw_only=True)
class Analysis:
    """A kind of fit.

    Attributes
    ----------
    spec, result
        Both have the field `kind`. A spec has `seed` and `deadline_seconds`; a result has `spec`, `versions`, and
        `diagnostics` with `converged` and `problems`.
    job
        The name of the module with `run(context, part)`, and for a job of several parts `plan(context)` and
        `combine(context, outcomes)`. It is imported only to run a job, so the API never loads Stan.
    refuse
        Raises an InputError, before anything is queued, if the job could only fail or may not be run.
    presentation
        Its tables, figures and words.
    dataset_kind
        None if it takes no data.
    takes_borrowed
        Whether it may use another lab's dataset. Its `refuse` must then see that no result singles a person out.
    samples_demand
        Whether the demand model's Stan program should be compiled before the deadline's clock starts.
    data_hash
        What the result's `data_hash` would be, to check a bundle's files before they are fitted.
    posterior, draws
        Open the stored bytes; and give the draws as a NetCDF file.
    participant, with_curves
        The model of one person's row; and some such rows with their curves, as `Fit.with_curves` gives them.
    scorer
        Makes what `fit.scorer` keeps between requests.
    comparable
        Whether its result has `loo`, and its participants `elpd`.
    """

    spec: type[BaseModel]
    result: type[BaseModel]
    job: str
    refuse: Callable[[list[Dataset], Any], object]
    presentation: Presentation = Presentation("Analysis")  # noqa: RUF009 (it is frozen)
    dataset_kind: DatasetKind | None = "purchase_task"
    takes_borrowed: bool = False
    samples_demand: bool = False
    data_hash: Callable[[list[Dataset], Any], str] = lambda datasets, _: pool(datasets).data_hash
    posterior: Callable[[bytes], Any] = bytes
    draws: Callable[[Fit], bytes] | None = None
    questions: Mapping[str, type[Question]] = field(default_factory=dict)
    participant: type[BaseModel] | None = None
    with_curves: Callable[[Fit, list[Json], Sequence[Json], Sequence[float]], list[Json]] | None = None
    scoring: Scoring | None = None
    scorer: Callable[[Fit], Any] = lambda fit: None
    comparable: bool = False

    @property
    def kind(self) -> str:
        return self.spec.model_fields["kind"].default

    def plan(self, context: Context) -> list[Part]:
        job = import_module(self.job)
        return job.plan(context) if hasattr(job, "plan") else [{}]

    def run(self, context: Context, part: Part) -> Outcome:
        return import_module(self.job).run(context, part)

    def combine(self, context: Context, outcomes: list[Outcome]) -> Outcome:
        job = import_module(self.job)
        return job.combine(context, outcomes) if hasattr(job, "plan") else outcomes[0]
