"""The two-step analysis: fit each study alone, pool the estimates, and set them beside the one-step fit's."""

from dataclasses import replace
from typing import Literal, get_args

import numpy as np
from pydantic import BaseModel, Field

from demandpool.data.covariates import PARTS, adds_to
from demandpool.data.descriptives import Descriptives
from demandpool.data.ledger import Ledger
from demandpool.demand.model.naming import EFFECT_NAMES, named_parameters
from demandpool.demand.model.sample import Sample
from demandpool.demand.model.spec import DemandOptions
from demandpool.demand.model.structure import SLOPES, Study
from demandpool.demand.results.posterior import Posterior
from demandpool.demand.results.schema import Level
from demandpool.demand.results.views import views
from demandpool.errors import InputError, listing
from demandpool.meta.random_effects import Coefficient, Estimator, Pooled, pool_studies
from demandpool.meta.refits import Marked, Measured, Refit, measured, measured_indices
from demandpool.summaries import Named, finite
from demandpool.types import Floats
from demandpool.verdict import Verdict


class TwoStepSpec(DemandOptions):
    """Each study alone, pooled by random-effects meta-analysis, beside the one-step fit."""

    kind: Literal["two_step"] = "two_step"
    estimator: Estimator = Field("reml", description="Of the between-study variance.")
    hartung_knapp: bool = Field(True, description="Intervals from a t distribution and the studies' own scatter.")
    deadline_seconds: float = Field(7200, ge=1, le=86_400, description="Counted from the start of the work.")


class TwoStepEstimate(Measured):
    """A study's own estimate, or with no study the pooled one."""

    level: Level
    one_step: Marked
    scale: Literal["identity", "log"] = Field(description="On which it is pooled, and of the fields below.")
    estimate: float | None = Field(None, description="With `se`: what a study brings, its posterior mean and SD.")
    se: float | None = None
    weight: float | None = Field(None, description="A study's share of the weights.")
    shrinkage: float | None = Field(None, description="How far, from 0 to 1, pooling moves it to the pooled estimate.")
    shrunken: float | None = None
    pooled: Pooled | None = None
    other_estimator: Pooled | None = None


class TwoStepResult(BaseModel):
    kind: Literal["two_step"] = "two_step"
    parameters: list[TwoStepEstimate]
    indices: list[TwoStepEstimate]
    diagnostics: Verdict = Field(description="It has converged if the one-step fit and every study's own fit have.")
    notes: list[str]
    studies: list[Study]
    ledger: Ledger
    descriptives: Descriptives | None = Field(None, description="Null in fits from 0.2.")
    spec: TwoStepSpec
    seed: int
    data_hash: str
    versions: dict[str, str]


def refuse_too_few(sample: Sample) -> None:
    if len(sample.model.studies) < 2:
        raise InputError("A two-step analysis needs two or more studies.", field="datasets")


def _moderators(sample: Sample) -> Floats:
    """(studies, terms), with 0 for the other terms."""
    first = np.unique(sample.people.study, return_index=True)[1]
    return sample.people.covariates[first] * [term.moderator for term in sample.model.terms]


def of_one_step(sample: Sample, posterior: Posterior, verdict: Verdict) -> Refit:
    """A study's values include what its moderators explain, as they do when it is fitted alone."""
    model, draws = sample.model, posterior.draws
    studies = draws.studies.copy()
    studies[..., list(model.intercepts)] += _moderators(sample) @ draws.effects
    indices = [index for view in views(posterior) if view.level != "new_study" for index, _ in measured_indices(view)]
    parameters = [
        measured(each, sample.spec.interval) for each in named_parameters(model, replace(draws, studies=studies))
    ]
    return Refit(participants=sample.people.headcount, diagnostics=verdict, parameters=parameters, indices=indices)


def of_one_study(alone: Sample, posterior: Posterior, verdict: Verdict) -> Refit:
    name, interval = alone.model.studies[0].name, alone.spec.interval
    indices, logs = zip(*measured_indices(views(posterior, "study")[0]), strict=True)
    parameters = [
        measured(each._replace(study=name), interval, _why_silent(alone, each))
        for each in named_parameters(alone.model, posterior.draws)
    ]
    return Refit(
        study=name,
        participants=alone.people.headcount,
        diagnostics=verdict,
        parameters=parameters,
        indices=indices,
        log_indices=logs,
    )


def _why_silent(alone: Sample, parameter: Named) -> str | None:
    """Where a study's design says nothing of a parameter, its posterior is only the prior, which must not be pooled."""
    model, slopes = alone.model, alone.model.families[SLOPES]
    if parameter.name in slopes:
        basis = model.stopping_basis(model.prices_asked())
        shown = adds_to(np.c_[basis, np.ones(len(basis))], slopes.index(parameter.name))
        return None if shown else "This study's prices do not show that slope."
    intercepts = [model.families[column] for column in model.intercepts]
    if parameter.name not in (names := EFFECT_NAMES if parameter.term else intercepts):
        return None
    part = PARTS[names.index(parameter.name)]
    acting = [{*(each.of or [each.name])} for each in alone.spec.covariates if part in each.on]
    terms = {term.name: at for at, term in enumerate(model.terms) if term.columns in acting and not term.moderator}
    design = np.c_[alone.people.covariates[:, list(terms.values())], np.ones(len(alone.people))]
    shown = adds_to(design, list(terms).index(parameter.term) if parameter.term else -1)
    return None if shown else "This study's people do not differ enough in their covariates to show that."


class _Pooling:
    def __init__(self, spec: TwoStepSpec, sample: Sample, one_step: Refit, alone: list[Refit]) -> None:
        self.spec, self.model, self.one_step, self.alone = spec, sample.model, one_step, alone
        self.moderators = _moderators(sample)
        self.slopes: dict[tuple[str, str | None], Coefficient] = {}

    def parameters(self) -> list[TwoStepEstimate]:
        rows, moderators = [], {term.name for term in self.model.terms if term.moderator}
        intercepts = {self.model.families[column]: effect for column, effect in self.model.intercepts.items()}
        for each in self.one_step.parameters:
            if each.study or each.name.startswith(("tau", "Sigma")):
                continue
            if each.term in moderators:
                slope = self.slopes.get(each.key)
                rows.append(_pooled_row(each, "identity", slope, None if slope else "The studies are too few."))
                continue
            effect = intercepts.get(each.name)
            terms = [] if effect is None else self.model.terms_on(PARTS[effect])
            terms = [index for index in terms if self.model.terms[index].moderator]
            rows += self._rows(each, "identity", self.moderators[:, terms])
            if effect is not None and (pooled := rows[-1].pooled):
                keys = [(EFFECT_NAMES[effect], self.model.terms[index].name) for index in terms]
                self.slopes |= dict(zip(keys, pooled.moderators, strict=True))
        return rows

    def indices(self) -> list[TwoStepEstimate]:
        """Like the one-step fit's, they are for the sample's mean of any moderator."""
        moderators = self.moderators[:, [term.moderator for term in self.model.terms]]
        centred = (
            moderators - np.average(moderators, 0, [study.tasks for study in self.model.studies])
            if moderators.size
            else moderators
        )
        return [row for each in self.one_step.indices if not each.study for row in self._rows(each, "log", centred)]

    def _rows(self, whole: Measured, scale: Literal["identity", "log"], moderators: Floats) -> list[TwoStepEstimate]:
        """One for each study, then the pooled one."""
        rows = [self._own_row(whole, scale, refit) for refit in self.alone]
        usable = np.array([bool(row.se) for row in rows])
        # Pooling an index only where it exists would select studies by its value.
        if scale == "log" and (
            lacking := [r.study for r, fit in zip(rows, self.alone, strict=True) if fit.indices and not r.se]
        ):
            why = (
                f"It has no positive estimate with an error in {listing(lacking)}, and pooling the rest would bias it."
            )
            return [*rows, _pooled_row(whole, scale, None, why)]
        design = np.c_[np.ones(len(rows)), moderators][usable]
        if usable.sum() <= design.shape[1] or np.linalg.matrix_rank(design) < design.shape[1]:
            return [*rows, _pooled_row(whole, scale, None, "Too few studies estimate it.")]
        used = [row for row in rows if row.se]
        estimates, errors = np.array([[row.estimate, row.se] for row in used]).T
        pooled, other = (
            pool_studies(
                estimates, errors**2, moderators[usable], estimator, self.spec.hartung_knapp, self.spec.interval
            )
            for estimator in sorted(get_args(Estimator), key=lambda estimator: estimator != self.spec.estimator)
        )
        weights = 1 / (errors**2 + pooled.tau2)
        expected = design @ [pooled.estimate, *(slope.estimate for slope in pooled.moderators)]
        for at, row in enumerate(used):
            row.weight, row.shrinkage = weights[at] / weights.sum(), weights[at] * errors[at] ** 2
            row.shrunken = estimates[at] + row.shrinkage * (expected[at] - estimates[at])
        more = {"pooled": pooled, "other_estimator": other, "beyond_prices": any(row.beyond_prices for row in used)}
        return [*rows, _pooled_row(whole, scale, pooled, None).model_copy(update=more)]

    def _own_row(self, whole: Measured, scale: Literal["identity", "log"], refit: Refit) -> TwoStepEstimate:
        def among(rows: list[Measured], otherwise: Measured) -> Measured:
            return next((row for row in rows if row.key == whole.key and row.study == refit.study), otherwise)

        why = "This study's people do not differ in that."
        if not refit.parameters:
            why = "This study could not be fitted alone."
        elif _is_reliability(whole):
            why = "Nobody in this study has several tasks."
        absent = Measured(name=whole.name, label=whole.label, term=whole.term, study=refit.study, reason=why)
        own = among(refit.indices if scale == "log" else refit.parameters, absent)
        brought = among(refit.log_indices, absent) if scale == "log" else own
        one_step = among(self.one_step.indices if scale == "log" else self.one_step.parameters, whole).summary()
        se = brought.sd if brought.sd and brought.sd > 1e-12 else None
        return TwoStepEstimate(**dict(own), level="study", one_step=one_step, scale=scale, estimate=brought.mean, se=se)


def _is_reliability(parameter: Measured) -> bool:
    return parameter.name.startswith("reliability_")


def _pooled_row(
    whole: Measured, scale: Literal["identity", "log"], found: Coefficient | None, reason: str | None
) -> TwoStepEstimate:
    row = TwoStepEstimate(
        **whole.model_dump(include={"name", "label", "term"}),
        level="population",
        one_step=whole.summary(),
        scale=scale,
        reason=reason,
    )
    if found:
        ends = np.array([found.estimate, found.lower, found.upper])
        if _is_reliability(whole):
            ends = ends.clip(0, 1)
        with np.errstate(over="ignore"):
            row.median, row.lower, row.upper = map(finite, np.exp(ends) if scale == "log" else ends)
        row.estimate, row.se = found.estimate, found.se
        if scale == "identity":
            row.mean, row.sd = found.estimate, found.se
    return row


def pool_fits(
    spec: TwoStepSpec, sample: Sample, one_step: Refit, alone: list[Refit], versions: dict[str, str]
) -> TwoStepResult:
    pooling = _Pooling(spec, sample, one_step, alone)
    problems = [f"In the one-step fit: {problem}" for problem in one_step.diagnostics.problems]
    notes = list(sample.notes)
    for refit in alone:
        if refit.fittable:
            problems += [f"In study {refit.study!r} alone: {problem}" for problem in refit.diagnostics.problems]
        else:
            notes.append(
                f"Study {refit.study!r} cannot be fitted alone, and is not pooled. {refit.diagnostics.problems[0]}"
            )
    return TwoStepResult(
        parameters=pooling.parameters(),
        indices=pooling.indices(),
        diagnostics=Verdict(converged=not problems, problems=problems),
        notes=notes,
        studies=sample.model.studies,
        ledger=sample.selection.ledger,
        descriptives=sample.descriptives(),
        spec=sample.spec.as_kind(spec),
        seed=spec.seed,
        data_hash=sample.data_hash,
        versions=versions,
    )
