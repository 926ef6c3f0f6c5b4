"""A simulation study, with one part for each replicate."""

import time

from demandpool.deadline import check_deadline
from demandpool.demand.sampler.sampling import sample_posterior
from demandpool.errors import FitError, InputError
from demandpool.job import Context, Outcome, Part
from demandpool.simulation.replicate import Replicate, compare, draw_replicate
from demandpool.simulation.summary import summarise_replicates
from demandpool.versions import versions


def plan(context: Context) -> list[Part]:
    return [{"replicate": number + 1} for number in range(context.spec.replicates)]


def run(context: Context, part: Part) -> Outcome:
    try:
        replicate = _fit(context, part["replicate"])
    except (FitError, InputError) as error:
        replicate = Replicate(number=part["replicate"], status="failed", problems=[str(error)])
    return Outcome(converged=replicate.status == "converged", result=replicate.model_dump())


def _fit(context: Context, number: int) -> Replicate:
    check_deadline(context.deadline, "this replicate began")
    sample, true = draw_replicate(context.spec, number)
    stage = f"replicate {number:,} of {context.spec.replicates:,}"
    deadline = min(context.deadline, time.time() + context.spec.replicate_seconds)
    sampled = sample_posterior(sample, lambda _, share: context.progress(stage, share), deadline)
    found = sampled.diagnostics
    return Replicate(
        number=number,
        status="converged" if found.converged else "unconverged",
        problems=found.problems,
        method=found.method,
        comparisons=compare(sampled.posterior(sample), true, sample.spec.seed),
    )


def combine(context: Context, outcomes: list[Outcome]) -> Outcome:
    replicates = [Replicate.model_validate(outcome.result) for outcome in outcomes]
    result = summarise_replicates(context.spec, replicates, versions())
    if not result.performance:
        raise FitError(f"Fewer than two replicates gave any draws. {result.setbacks[-1].problems[0]}")
    return Outcome(converged=result.diagnostics.converged, result=result.model_dump(mode="json"))
