"""How fragile a fit is: the same fit without each study, the people who fail screening, or the cleaning."""

from dataclasses import replace
from typing import Literal

import numpy as np
from pydantic import BaseModel, Field

from demandpool.data.covariates import term_matrix
from demandpool.data.dataset import Dataset
from demandpool.data.descriptives import Descriptives
from demandpool.data.ledger import Ledger
from demandpool.data.pooling_notes import lost_study_notes
from demandpool.demand.model.naming import family, named_parameters
from demandpool.demand.model.sample import Sample, prepare
from demandpool.demand.model.spec import DemandOptions, DemandSpec
from demandpool.demand.results.grouping import group_people
from demandpool.demand.results.posterior import Posterior
from demandpool.demand.results.views import views
from demandpool.errors import InputError
from demandpool.meta.refits import Measured, Refit, measured, measured_indices
from demandpool.summaries import Labelled, Summary
from demandpool.types import Bools
from demandpool.verdict import Verdict

Leaving = Literal["nothing", "without_study", "without_unsystematic", "with_unsystematic", "without_cleaning"]
NOTABLE_SHIFT = 1


class SensitivitySpec(DemandOptions):
    """A demand fit, and the same fit with some of its people left out."""

    kind: Literal["sensitivity"] = "sensitivity"
    leave_out: list[Literal["studies", "unsystematic", "cleaning"]] = Field(
        ["studies", "unsystematic", "cleaning"],
        min_length=1,
        max_length=3,
        description="Each study in turn; those who fail screening, who are put back if the spec excludes them; "
        "what `exclude`, `max_quantity` and `winsorize` do.",
    )
    deadline_seconds: float = Field(7200, ge=1, le=86_400, description="Counted from the start of the work.")


class Shifted(Measured):
    shift: float | None = Field(description="Of the median, in the whole fit's posterior SDs.")


class Predicted(Labelled):
    own: Summary = Field(description="In the whole fit.")
    predicted: Summary = Field(description="For a new study, from the others.")
    outside: bool = Field(description="Its own median is outside that interval.")


class Variation(BaseModel):
    change: Leaving
    study: str | None
    participants: int
    tasks: int
    diagnostics: Verdict
    parameters: list[Shifted]
    indices: list[Shifted]
    left_out_study: list[Predicted]


class SensitivityResult(BaseModel):
    kind: Literal["sensitivity"] = "sensitivity"
    parameters: list[Measured] = Field(description="The population's, in the whole fit; so too the indices.")
    indices: list[Measured]
    variations: list[Variation]
    statements: list[str]
    diagnostics: Verdict = Field(description="It has converged if every fit that could be made has.")
    notes: list[str]
    ledger: Ledger = Field(description="Before any screening.")
    descriptives: Descriptives | None = Field(None, description="Before any screening. Null in fits from 0.2.")
    spec: SensitivitySpec
    seed: int
    data_hash: str
    versions: dict[str, str]


class Variations:
    """Everyone is prepared once, so that knots, centres and priors are the same in every fit."""

    def __init__(self, datasets: list[Dataset], spec: SensitivitySpec) -> None:
        self.spec = spec
        self.everyone = prepare(datasets, DemandSpec.within(spec).model_copy(update={"screening": "flag"}))
        systematic = _systematic(self.everyone)
        usual, study = systematic | (spec.screening == "flag"), self.everyone.people.study
        self.whole = self.everyone.subset(usual)
        studies = self.everyone.roster["study"], self.whole.roster["study"]
        self.notes = self.everyone.notes + lost_study_notes(*studies, "all its people fail screening")
        self.kept: list[tuple[Leaving, str | None, Bools]] = [("nothing", None, usual)]
        if "studies" in spec.leave_out and len(self.whole.model.studies) > 1:
            names = [each.name for each in self.everyone.model.studies]
            self.kept += [("without_study", names[at], usual & (study != at)) for at in np.unique(study[usual])]
        if "unsystematic" in spec.leave_out and not systematic.all():
            flagged = spec.screening == "flag"
            self.kept.append(
                ("without_unsystematic" if flagged else "with_unsystematic", None, systematic | (not flagged))
            )
        self.uncleaned = None
        if "cleaning" in spec.leave_out and (spec.exclude or self.everyone.selection.ledger.changed):
            self.uncleaned = _uncleaned(datasets, self.everyone)
            self.kept.append(("without_cleaning", None, _systematic(self.uncleaned) | (spec.screening == "flag")))
        if len(self.kept) == 1:
            raise InputError(
                "There is nothing to leave out: that takes two or more studies, someone who fails screening, "
                "or cleaning that changes something.",
                field="spec.leave_out",
            )

    def measure(self, posterior: Posterior, verdict: Verdict) -> Refit:
        """Indices are for the whole sample's covariates and price list, so that only the estimates move."""
        model, draws, interval = posterior.model, posterior.draws, self.spec.interval
        prices = self.whole.model.market_prices()
        features = term_matrix(list(model.features().values()), self.whole.columns, len(self.whole.people))
        groups = group_people(model, draws, draws.population, features, prices)
        listed = prices.tolist() if model.stopping.depends_on_price_list else []
        (view,) = views(replace(posterior, groups=[groups]), "population", price_list=listed)
        return Refit(
            participants=sum(study.participants for study in model.studies),
            diagnostics=verdict,
            parameters=[measured(each, interval) for each in named_parameters(model, draws)],
            indices=[index for index, _ in measured_indices(view)],
            new_study=[
                measured(family(model, posterior.new_study, column), interval) for column in model.reported_varying
            ],
        )

    def compare(self, refits: list[Refit], versions: dict[str, str]) -> SensitivityResult:
        whole, *others = refits
        variations = [
            Variation(
                change=change,
                study=study,
                participants=refit.participants,
                tasks=kept.sum(),
                diagnostics=refit.diagnostics,
                parameters=_shifted(refit.parameters, whole.parameters),
                indices=_shifted(refit.indices, whole.indices),
                left_out_study=_predicted(study, refit, whole),
            )
            for (change, study, kept), refit in zip(self.kept[1:], others, strict=True)
        ]
        problems = [f"In the whole fit: {problem}" for problem in whole.diagnostics.problems]
        for each, refit in zip(variations, others, strict=True):
            problems += [f"{words(each)}: {problem}" for problem in each.diagnostics.problems if refit.fittable]
        return SensitivityResult(
            parameters=[each for each in whole.parameters if not each.study],
            indices=whole.indices,
            variations=variations,
            statements=[statement for each in variations for statement in _statements(each, whole)],
            diagnostics=Verdict(converged=not problems, problems=problems),
            notes=self.notes,
            ledger=self.everyone.selection.ledger,
            descriptives=self.everyone.descriptives(),
            spec=self.everyone.spec.as_kind(self.spec).model_copy(update={"screening": self.spec.screening}),
            seed=self.spec.seed,
            data_hash=self.everyone.data_hash,
            versions=versions,
        )


def _systematic(sample: Sample) -> Bools:
    return sample.selection.observed["systematic"].to_numpy()


def _uncleaned(datasets: list[Dataset], cleaned: Sample) -> Sample:
    """With the same knots and priors; and the same centres, unless those put back bring a level of their own."""
    sample = prepare(datasets, cleaned.spec.model_copy(update={"exclude": [], "max_quantity": None, "winsorize": None}))
    terms = cleaned.model.terms
    if [term.name for term in terms] != [term.name for term in sample.model.terms]:
        return sample
    people = replace(sample.people, covariates=term_matrix(terms, sample.columns, len(sample.people)))
    return replace(sample, model=sample.model.model_copy(update={"terms": terms}), people=people)


def _shifted(estimates: list[Measured], usual: list[Measured]) -> list[Shifted]:
    before, found = {each.key: each for each in usual if not each.study}, []
    for each in (each for each in estimates if not each.study):
        old, shift = before.get(each.key), None
        if old and old.sd and old.median is not None and each.median is not None:
            shift = (each.median - old.median) / old.sd
        found.append(Shifted(**dict(each), shift=shift))
    return found


def _predicted(study: str | None, refit: Refit, whole: Refit) -> list[Predicted]:
    own = {each.name: each for each in whole.parameters if study and each.study == study}
    return [
        Predicted(
            name=new.name,
            label=new.label,
            study=study,
            own=own[new.name].summary(),
            predicted=new.summary(),
            outside=not new.holds(own[new.name].median),
        )
        for new in refit.new_study
        if own
    ]


def words(variation: Variation) -> str:
    if variation.study is not None:
        return f"Without study {variation.study!r}"
    if variation.change == "without_cleaning":
        return "Without the cleaning"
    who = "the tasks that" if variation.tasks > variation.participants else "those who"
    return f"{'With' if variation.change == 'with_unsystematic' else 'Without'} {who} fail screening"


def _statements(variation: Variation, whole: Refit) -> list[str]:
    start = words(variation)
    if not variation.parameters:
        return [f"{start}, there is no fit. {variation.diagnostics.problems[0]}"]
    before = {each.key: each for each in [*whole.parameters, *whole.indices] if not each.study}
    effects = [each for each in variation.parameters if each.term and each.key in before]
    most = max([*variation.indices, *effects], key=lambda each: abs(each.shift or 0))
    among = "indices and effects" if effects else "indices"
    size = "moves" if abs(most.shift or 0) >= NOTABLE_SHIFT else f"moves most of the {among}, but only"
    name = most.name + (f" of {most.term}" if most.term else "")
    statements = [
        f"{start}, {name} {size} by {abs(most.shift or 0):.1f} posterior SDs: "
        f"from {before[most.key].median:.3g} to {most.median:.3g}."
    ]
    statements += [
        f"{start}, the interval for {each.name} of {each.term} {'now' if each.holds(0) else 'no longer'} holds 0."
        for each in effects
        if each.holds(0) != before[each.key].holds(0)
    ]
    if outside := [each.name for each in variation.left_out_study if each.outside]:
        statements.append(f"The other studies do not predict the {', '.join(outside)} of study {variation.study!r}.")
    return statements
