"""Fit some of a sample's people, as one part of a larger job."""

from collections.abc import Callable

from demandpool.demand.model.sample import Sample
from demandpool.demand.results.posterior import Posterior
from demandpool.demand.sampler.sampling import sample_posterior
from demandpool.errors import FitError, InputError
from demandpool.job import Context, Outcome
from demandpool.meta.refits import Refit
from demandpool.types import Bools
from demandpool.verdict import Verdict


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
        found = Refit(
            participants=whole.people[kept].headcount, diagnostics=verdict, fittable=isinstance(error, FitError)
        )
    else:
        verdict = Verdict(converged=sampled.diagnostics.converged, problems=sampled.diagnostics.problems)
        found = measure(sample, sampled.posterior(sample), verdict)
    return Outcome(converged=found.diagnostics.converged, result=found.model_dump())


def refits(outcomes: list[Outcome]) -> list[Refit]:
    return [Refit.model_validate(outcome.result) for outcome in outcomes]
