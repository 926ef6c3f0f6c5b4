"""Classic least-squares fits."""

from analysis.classic.fit import fit_classic, prepare
from analysis.kinds import Outcome
from jobs.kind import Context, Part
from jobs.versions import python_versions


def run(context: Context, part: Part) -> Outcome:
    context.progress("fitting each participant", 0)
    sample = prepare(context.datasets(), context.spec)
    result, people = fit_classic(sample, context.spec, python_versions())
    return Outcome.of(result, sample.selection, participants=people)
