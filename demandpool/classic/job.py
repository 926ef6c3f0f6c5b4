"""Classic least-squares fits."""

from demandpool.classic.fit import fit_classic, prepare
from demandpool.deadline import check_deadline
from demandpool.job import Context, Outcome, Part
from demandpool.versions import python_versions


def run(context: Context, part: Part) -> Outcome:
    def tick() -> None:
        context.progress("fitting each participant", 0)
        check_deadline(context.deadline, "everyone was fitted")

    sample = prepare(context.datasets(), context.spec)
    result, people = fit_classic(sample, context.spec, python_versions(), tick)
    return Outcome.of(result, sample.selection, participants=people)
