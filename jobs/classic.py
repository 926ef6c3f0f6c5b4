"""Classic least-squares fits."""

import time

from analysis.classic.fit import fit_classic, prepare
from analysis.errors import FitError
from analysis.kinds import Outcome
from jobs.kind import Context, Part
from jobs.versions import python_versions


def run(context: Context, part: Part) -> Outcome:
    def tick() -> None:
        context.progress("fitting each participant", 0)
        if time.time() > context.deadline:
            raise FitError("The deadline passed before everyone was fitted. Raise deadline_seconds in the spec.")

    sample = prepare(context.datasets(), context.spec)
    result, people = fit_classic(sample, context.spec, python_versions(), tick)
    return Outcome.of(result, sample.selection, participants=people)
