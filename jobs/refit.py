"""Fit some of a sample's people, as one part of a larger job."""

from collections.abc import Callable

from analysis.errors import FitError, InputError
from analysis.kinds import Outcome
from analysis.meta.refits import Refit
from analysis.posterior import Posterior
from analysis.results import Verdict
from analysis.sample import Sample
from analysis.types import Bools
from jobs.kind import Context
from models_stan.sampler import sample_posterior


def refit(
    context: Context,
    stage: str,
    whole: Sample,
    kept: Bools,
    measure: Callable[[Sample, Posterior, Verdict], Refit],
    essential: bool = False,
) -> Outcome:
    """One that gives no draws, unless it is essential, gives an empty result with the cause and stops no other."""
    try:
        sample = whole.subset(kept)
        sampled = sample_posterior(sample, lambda _, share: context.progress(stage, share), context.deadline)
    except (InputError, FitError) as error:
        if essential:
            raise
        verdict = Verdict(converged=False, problems=[str(error)])
        found = Refit(participants=kept.sum(), diagnostics=verdict, fittable=isinstance(error, FitError))
    else:
        verdict = Verdict(converged=sampled.diagnostics.converged, problems=sampled.diagnostics.problems)
        found = measure(sample, Posterior.of(sample, sampled.draws, sampled.statistics), verdict)
    return Outcome(converged=found.diagnostics.converged, result=found.model_dump())


def refits(outcomes: list[Outcome]) -> list[Refit]:
    return [Refit.model_validate(outcome.result) for outcome in outcomes]
