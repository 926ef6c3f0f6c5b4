"""Fit some of a sample's people, as one part of a larger job."""

from collections.abc import Callable

from analysis.errors import InputError
from analysis.kinds import Outcome
from analysis.meta.refits import Refit
from analysis.posterior import Posterior
from analysis.results import Verdict
from analysis.sample import Sample
from analysis.types import Bools
from jobs.kind import Context
from models_stan.sampler import sample_posterior


def refit(
    context: Context, stage: str, whole: Sample, kept: Bools, measure: Callable[[Sample, Posterior, Verdict], Refit]
) -> Outcome:
    """People who cannot be fitted by themselves give an empty result with the cause, and stop no other part."""
    try:
        sample = whole.subset(kept)
    except InputError as error:
        found = Refit(participants=kept.sum(), diagnostics=Verdict(converged=False, problems=[str(error)]))
    else:
        sampled = sample_posterior(sample, lambda _, share: context.progress(stage, share), context.deadline)
        verdict = Verdict(converged=sampled.diagnostics.converged, problems=sampled.diagnostics.problems)
        found = measure(sample, Posterior.of(sample, sampled.draws, sampled.statistics), verdict)
    return Outcome(converged=found.diagnostics.converged, result=found.model_dump())


def refits(outcomes: list[Outcome]) -> list[Refit]:
    return [Refit.model_validate(outcome.result) for outcome in outcomes]
