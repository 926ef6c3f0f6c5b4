"""Run a job in this process."""

import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import replace

from demandpool.job import Context, Outcome
from demandpool.registry import ANALYSES
from demandpool.stan.toolchain import result_of


def run_locally(context: Context) -> Outcome:
    """What the workers do between them, in this process. Parts spend their time in Stan, so threads serve."""
    analysis = ANALYSES[context.spec.kind]
    parts = analysis.plan(context)
    shares, stopping = [0.0] * len(parts), threading.Event()

    def run(index: int) -> Outcome:
        def progress(stage: str, share: float) -> None:
            if stopping.is_set():
                raise CancelledError
            shares[index] = max(share, shares[index])
            context.progress(stage, sum(shares) / len(shares))

        outcome = analysis.run(replace(context, progress=progress), parts[index])
        shares[index] = 1
        return outcome

    if len(parts) == 1:
        return analysis.combine(context, [run(0)])
    from demandpool.stan.program import cores  # and with it cmdstanpy, which questions never need

    with ThreadPoolExecutor(cores()) as threads:
        try:
            running = [threads.submit(run, index) for index in range(len(parts))]
            return analysis.combine(context, [result_of(each) for each in running])
        finally:
            stopping.set()
            threads.shutdown(cancel_futures=True)
