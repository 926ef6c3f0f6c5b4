"""A two-step analysis, with one part for the one-step fit and one for each study."""

import numpy as np

from demandpool.demand.model.sample import Sample, prepare
from demandpool.demand.model.spec import DemandSpec
from demandpool.job import Context, Outcome, Part
from demandpool.meta.refitting import refit, refits
from demandpool.meta.two_step import of_one_step, of_one_study, pool_fits
from demandpool.versions import versions


def _sample(context: Context) -> Sample:
    return prepare(context.datasets(), DemandSpec.within(context.spec))


def plan(context: Context) -> list[Part]:
    return [{}, *({"study": index} for index in range(len(_sample(context).model.studies)))]


def run(context: Context, part: Part) -> Outcome:
    sample = _sample(context)
    if not part:
        return refit(
            context, "the one-step fit", sample, np.ones(len(sample.people), bool), of_one_step, essential=True
        )
    stage = f"study {part['study'] + 1} of {len(sample.model.studies)} alone"
    return refit(context, stage, sample, sample.people.study == part["study"], of_one_study)


def combine(context: Context, outcomes: list[Outcome]) -> Outcome:
    sample, (one_step, *alone) = _sample(context), refits(outcomes)
    for study, own in zip(sample.model.studies, alone, strict=True):
        own.study = study.name
    return Outcome.of(pool_fits(context.spec, sample, one_step, alone, versions()), sample.selection)
