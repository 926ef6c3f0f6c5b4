"""The two analyses that fit the demand model to parts of a sample."""

from demandpool.analysis import Analysis
from demandpool.data.dataset import Dataset
from demandpool.demand.analysis import allowed_sample
from demandpool.demand.borrowing import naming_no_values, refuse_filters, refuse_singling_out
from demandpool.demand.describing import DESCRIBING
from demandpool.meta.presentation import SENSITIVITY_PRESENTATION, TWO_STEP_PRESENTATION
from demandpool.meta.sensitivity import SensitivityResult, SensitivitySpec, Variations
from demandpool.meta.two_step import TwoStepResult, TwoStepSpec, refuse_too_few


def _refuse_two_step(datasets: list[Dataset], spec: TwoStepSpec) -> None:
    sample = allowed_sample(datasets, spec)
    refuse_too_few(sample)
    for study in range(len(sample.model.studies)):
        refuse_singling_out(datasets, sample, sample.people.study == study)


def _refuse_sensitivity(datasets: list[Dataset], spec: SensitivitySpec) -> None:
    refuse_filters(datasets, list(spec.where))
    with naming_no_values(datasets):
        variations = Variations(datasets, spec)
    if variations.uncleaned:
        refuse_singling_out(datasets, variations.uncleaned, variations.kept[-1][2])
    fits = [kept for change, _, kept in variations.kept if change != "without_cleaning"]
    differences = [fits[0] ^ each for each in fits[1:]]
    for kept in fits + differences:
        refuse_singling_out(datasets, variations.everyone, kept)


TWO_STEP = Analysis(
    spec=TwoStepSpec,
    result=TwoStepResult,
    job="demandpool.meta.two_step_job",
    refuse=_refuse_two_step,
    presentation=TWO_STEP_PRESENTATION,
    takes_borrowed=True,
    questions=DESCRIBING,
    samples_demand=True,
)
SENSITIVITY = Analysis(
    spec=SensitivitySpec,
    result=SensitivityResult,
    job="demandpool.meta.sensitivity_job",
    refuse=_refuse_sensitivity,
    presentation=SENSITIVITY_PRESENTATION,
    takes_borrowed=True,
    questions=DESCRIBING,
    samples_demand=True,
)
