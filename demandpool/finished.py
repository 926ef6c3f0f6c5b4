"""A finished fit. Notebooks, the command line and the routes all ask it their questions."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from pydantic import BaseModel, Field
from pydantic_core import from_json, to_json

from demandpool.data.dataset import Dataset
from demandpool.data.ledger import Exclusion
from demandpool.errors import AbsentError, InputError, from_query, listing, one_of, validated
from demandpool.inputs import Data, read, show_notes
from demandpool.job import Outcome
from demandpool.types import Name, Prices, Strict
from demandpool.upgrades import made_by_0_1, upgrade_curves, upgrade_result
from demandpool_client.asking import Askable
from demandpool_client.errors import Json, UnconvergedError
from demandpool_client.frames import FilePath, Frame, frame_of, is_frame

if TYPE_CHECKING:
    from demandpool.analysis import Analysis, Scoring

Derived = TypeVar("Derived")
MOST_WITH_CURVES = 100


class PeopleChoice(Strict):
    study: Name | None = None
    id: Name | None = None
    outlying: bool | None = None
    prices: Prices = Field([], description=f"For a demand fit: add curves, for up to {MOST_WITH_CURVES} people a page.")


class ScoredCurves(Strict):
    prices: Prices = Field([])


def is_outlying(person: Json) -> bool:
    return bool(person.get("outlying") or person.get("outlier"))


@dataclass(eq=False, repr=False)
class Fit(Askable):
    """A fit of any kind, from `demandpool.fit` or `demandpool.load`. It has the client's methods, and `save`.

    Its attributes are for demandpool's own use, and do not withhold an unconverged fit's estimates. The service gives
    it no people, exclusions or datasets, and so may keep it in memory for every caller.
    """

    document: Json  # the result
    stored: bytes = b""  # the draws, in the analysis's own format
    stored_curves: bytes = b""  # as JSON
    people: Sequence[Json] = ()
    exclusions: Sequence[Exclusion] = ()
    sources: Sequence[Any] = ()  # how each file was read, for the bundle
    datasets: Sequence[Dataset] = ()
    data_files: Sequence[Path] = ()  # which `save` must never replace
    allow_unconverged: bool = False
    _derived: dict[Any, Any] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        self.stored_curves = upgrade_curves(self.stored_curves, self.document)
        self.document = upgrade_result(self.document)

    @classmethod
    def of(cls, outcome: Outcome, **more: Any) -> Self:
        """The fit that a job has just produced."""
        people = [{name: value for name, value in each.items() if name != "key"} for each in outcome.participants]
        curves = to_json({"curves": outcome.curves}, indent=1) if outcome.curves else b""
        exclusions = [Exclusion(**each.model_dump(exclude={"key"})) for each in outcome.exclusions]
        return cls(outcome.result, outcome.posterior or b"", curves, people, exclusions, **more)

    def __repr__(self) -> str:
        presentation = self.analysis.presentation
        return f"<{presentation.title} ({self.status}): {presentation.summary(self)}>"

    def __getstate__(self) -> Json:
        """Without all that it has cached."""
        return {name: getattr(self, name) for name in self.__dataclass_fields__} | {"_derived": {}}

    @property
    def analysis(self) -> "Analysis":
        from demandpool.registry import ANALYSES  # whose analyses take a fit

        return one_of(ANALYSES, self.document["kind"], "This demandpool has no such kind of fit.")

    @property
    def converged(self) -> bool:
        return self.document["diagnostics"]["converged"]

    @property
    def status(self) -> str:
        """`succeeded` or `unconverged`."""
        return "succeeded" if self.converged else "unconverged"

    @cached_property
    def parsed(self) -> Any:
        """The result, as its analysis's own model."""
        return self.analysis.result.model_validate(self.document)

    @cached_property
    def posterior(self) -> Any:
        return self.analysis.posterior(self.stored)

    @cached_property
    def scorer(self) -> Any:
        return self.analysis.scorer(self)

    def derived(self, make: Callable[["Fit"], Derived]) -> Derived:
        """`make(self)`, computed once."""
        if make not in self._derived:
            self._derived[make] = make(self)
        return self._derived[make]

    def answer(self, question: str, query: Mapping[str, Any]) -> BaseModel:
        """One of its analysis's questions, with the fields as a query string has them."""
        if (asked := self.analysis.questions.get(question)) is None:
            known = listing(self.analysis.questions)
            raise self.absent(f"such question. Its estimates are in its tables and its result, and it answers {known}")
        return from_query(asked, query).answer(self)

    def absent(self, what: str) -> AbsentError:
        return AbsentError(f"A {self.analysis.kind} fit has no {what}.")

    def scoring(self) -> "Scoring":
        if not self.analysis.scoring:
            raise self.absent("scores for new people")
        return self.analysis.scoring

    def why_no_people(self) -> str | None:
        if made_by_0_1(self.document["versions"]):
            return "This fit was made by version 0.1, which estimated no participants. Run it again, or score them."
        return None if self.analysis.participant else str(self.absent("participants' estimates"))

    def with_curves(self, chosen: list[Json], among: Sequence[Json], prices: Sequence[float]) -> list[Json]:
        """The chosen rows of participants. `among` holds at least every row of the same people."""
        if not prices:
            return chosen
        if not self.analysis.with_curves:
            raise InputError(f"A {self.analysis.kind} fit gives no curves of a person.", field="prices")
        return self.analysis.with_curves(self, chosen, among, prices)

    def save(self, folder: FilePath) -> Path:
        """Write all that `demandpool fit --out` writes, for `demandpool.load` and the command to read.

        Parameters
        ----------
        folder
            It is made if need be. An earlier fit's files there are replaced, and any others are refused. Those named
            `participants` and `left_out` hold people's data.
        """
        from demandpool.folder import write_folder  # which draws on the report, whose parts take a fit

        self._permitted(self._query())
        write_folder(self, path := Path(folder).expanduser())
        return path

    def score(self, people: Any = None, **request: Any) -> Frame:
        """Estimates for new people, with no refit.

        Parameters
        ----------
        people
            What `demandpool.read` takes or gives. Or, for a demand fit, a list of dictionaries, each with `prices`,
            `quantities` and any `covariates`; a person's several tasks share an `id`, and each has its `condition`.
        **request
            For a demand fit, `prices` adds their curves. A combined fit takes `rows` and `future`, which may be frames.
        """
        a_row_each = is_frame(people) and {"prices", "quantities"} <= set(people.columns)
        if a_row_each or not (is_frame(people) or isinstance(people, Data | str | PathLike)):
            return super().score(people, **request)
        prices = from_query(ScoredCurves, self._permitted(self._query(**request))).prices
        scoring = self.scoring()
        data = people if isinstance(people, Data) else read(people, kind=self.analysis.dataset_kind or "purchase_task")
        show_notes([data])
        return frame_of(from_json(to_json(scoring.of_dataset(self, data.dataset, prices), inf_nan_mode="null")))

    def _permitted(self, query: Json) -> Json:
        if not self.converged and not query.get("allow_unconverged"):
            diagnostics = self.document["diagnostics"]
            advice = "Its estimates may be wrong, and are given only with allow_unconverged=True."
            message = " ".join(["The fit did not converge.", *diagnostics["problems"], advice])
            raise UnconvergedError(message, {"diagnostics": diagnostics})
        return {name: value for name, value in query.items() if name != "allow_unconverged"}

    def _json(self, route: str, query: Json, body: Json | None = None) -> Any:
        """Through JSON text, so that the answer is the caller's own and is exactly what a service would send."""
        asked = self._permitted(query)
        if route.startswith("figures/") or route == "tables":
            return from_json(self._bytes(route, query))
        if not route:
            found: object = self.document
        elif route == "participants":
            found = self._chosen_people(from_query(PeopleChoice, asked))
        elif body is not None:
            scoring = self.scoring()
            found = scoring.of_request(self, validated(scoring.request, body), lambda: list(self.datasets))
        else:
            found = self.answer(route, asked)
        return from_json(to_json(found, inf_nan_mode="null"))

    def _bytes(self, route: str, query: Json) -> bytes:
        from demandpool.exports import export  # as in `save`

        return export(self, route, self._permitted(query))

    def _chosen_people(self, asked: PeopleChoice) -> list[Json]:
        if why := self.why_no_people():
            raise AbsentError(why)
        chosen = [
            person
            for person in self.people
            if asked.study in (None, person["study"])
            and asked.id in (None, person["id"])
            and asked.outlying in (None, is_outlying(person))
        ]
        return self.with_curves(chosen, self.people, asked.prices)
