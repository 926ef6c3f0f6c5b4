"""A fit of the combined model, by maximum likelihood or full Bayes."""

from typing import Any

from demandpool.combined.bayes import estimate_from_draws
from demandpool.combined.notes import fit_problems
from demandpool.combined.report import Estimates, Maximum, maximise, report
from demandpool.combined.results import CombinedDiagnostics
from demandpool.combined.sample import CombinedSample, prepare
from demandpool.combined.sampler import sample_combined
from demandpool.deadline import check_deadline
from demandpool.job import Context, Outcome, Part
from demandpool.verdict import ChainCheck
from demandpool.versions import versions


def run(context: Context, part: Part) -> Outcome:
    context.progress("reading the data", 0)
    sample = prepare(context.datasets(), context.spec)
    bayes = sample.spec.method == "bayes"

    def maximising(stage: str, share: float) -> None:
        context.progress(stage, share * (0.1 if bayes else 1))
        check_deadline(context.deadline, "the likelihood was maximised")

    maximum = maximise(sample, maximising)
    estimates, changes = _full_bayes(context, sample, maximum) if bayes else (maximum.estimates, {})
    result, subjects = report(
        sample, maximum, estimates, versions(), lambda: context.progress("looking for outliers", 0.95)
    )
    if bayes:
        notes = result.notes + [f"Of maximum likelihood: {problem}" for problem in fit_problems(sample, maximum.fit)]
        result = result.model_copy(update=changes | {"ml_parameters": result.parameters, "notes": notes})
    return Outcome(
        converged=result.diagnostics.converged,
        result=result.model_dump(mode="json"),
        posterior=estimates.fitted.to_bytes(),
        participants=subjects,
    )


def _full_bayes(context: Context, sample: CombinedSample, maximum: Maximum) -> tuple[Estimates, dict[str, Any]]:
    """The estimates, and the fields of the result in which they replace those of maximum likelihood."""
    sampled = sample_combined(
        sample, maximum.fit, lambda stage, share: context.progress(stage, 0.1 + 0.8 * share), context.deadline
    )
    estimates, comparison = estimate_from_draws(
        sample, sampled.draws, maximum.estimates.effects, lambda: context.progress("estimating the effects", 0.9)
    )
    found = sampled.diagnostics
    diagnostics = CombinedDiagnostics(
        converged=found.converged,
        problems=found.problems,
        quadrature=maximum.fit.quadrature if maximum.fit.model.effects else None,
        sampler=ChainCheck(**found.model_dump()),
    )
    return estimates, {"parameters": sampled.estimates, "comparison": comparison, "diagnostics": diagnostics}
