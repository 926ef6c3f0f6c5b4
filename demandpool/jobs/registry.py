"""Every kind of job, by the `kind` of its spec."""

import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import replace

from demandpool.jobs import classic, combined, demand, sensitivity, simulation, two_step
from demandpool.jobs.kind import Context, Kind
from demandpool.kinds import Outcome
from demandpool.stan.program import cores

KINDS = {
    "demand": Kind.in_one_part(demand.run),
    "two_step": Kind(two_step.plan, two_step.run, two_step.combine),
    "sensitivity": Kind(sensitivity.plan, sensitivity.run, sensitivity.combine),
    "classic": Kind.in_one_part(classic.run),
    "combined": Kind.in_one_part(combined.run),
    "simulation": Kind(simulation.plan, simulation.run, simulation.combine),
}


def run_locally(context: Context) -> Outcome:
    """What the workers do between them, in this process. Parts spend their time in Stan, so threads serve."""
    kind = KINDS[context.spec.kind]
    parts = kind.plan(context)
    shares, stopping = [0.0] * len(parts), threading.Event()

    def run(index: int) -> Outcome:
        def progress(stage: str, share: float) -> None:
            if stopping.is_set():
                raise CancelledError
            shares[index] = max(share, shares[index])
            context.progress(stage, sum(shares) / len(shares))

        outcome = kind.run(replace(context, progress=progress), parts[index])
        shares[index] = 1
        return outcome

    if len(parts) == 1:
        return kind.combine(context, [run(0)])
    with ThreadPoolExecutor(cores()) as threads:
        try:
            return kind.combine(context, list(threads.map(run, range(len(parts)))))
        finally:
            stopping.set()
