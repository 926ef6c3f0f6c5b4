"""A sensitivity analysis, with one part for the whole fit and one for each variation."""

from demandpool.job import Context, Outcome, Part
from demandpool.meta.refitting import refit, refits
from demandpool.meta.sensitivity import Variations
from demandpool.versions import versions


def plan(context: Context) -> list[Part]:
    return [{"fit": index} for index in range(len(Variations(context.datasets(), context.spec).kept))]


def run(context: Context, part: Part) -> Outcome:
    variations = Variations(context.datasets(), context.spec)
    stage, (change, _, kept) = f"fit {part['fit'] + 1} of {len(variations.kept)}", variations.kept[part["fit"]]
    whole = variations.uncleaned if change == "without_cleaning" else variations.everyone
    assert whole
    return refit(context, stage, whole, kept, lambda _, *fitted: variations.measure(*fitted), part["fit"] == 0)


def combine(context: Context, outcomes: list[Outcome]) -> Outcome:
    variations = Variations(context.datasets(), context.spec)
    return Outcome.of(variations.compare(refits(outcomes), versions()), variations.everyone.selection)
