"""Classic least-squares fits."""

import time

from demandpool.classic.fit import fit_classic, prepare
from demandpool.errors import FitError
from demandpool.job import Context, Outcome, Part
from demandpool.versions import python_versions


def run(context: Context, part: Part) -> Outcome:
    def tick() -> None:
        context.progress("fitting each participant", 0)
        if time.time() > context.deadline:
            raise FitError("The deadline passed before everyone was fitted. Raise deadline_seconds in the spec.")

    sample = prepare(context.datasets(), context.spec)
    result, people = fit_classic(sample, context.spec, python_versions(), tick)
    return Outcome.of(result, sample.selection, participants=people)
