"""The hierarchical demand model, as an analysis."""

from collections.abc import Sequence

from demandpool.analysis import Analysis, Scoring
from demandpool.data.dataset import Dataset
from demandpool.demand.borrowing import naming_no_values, refuse_filters, refuse_singling_out
from demandpool.demand.describing import DESCRIBING
from demandpool.demand.model.sample import Sample, prepare
from demandpool.demand.model.spec import DemandOptions, DemandSpec
from demandpool.demand.presentation import PRESENTATION
from demandpool.demand.results.netcdf import to_netcdf
from demandpool.demand.results.participants import scoring
from demandpool.demand.results.participants.results import PersonEstimate
from demandpool.demand.results.posterior import Posterior
from demandpool.demand.results.questions import QUESTIONS
from demandpool.demand.results.schema import DemandResult
from demandpool.finished import Fit


def allowed_sample(datasets: list[Dataset], spec: DemandOptions) -> Sample:
    """Raises an InputError unless the data can be fitted, and borrowed people cannot be singled out."""
    refuse_filters(datasets, list(spec.where))
    with naming_no_values(datasets):
        sample = prepare(datasets, DemandSpec.within(spec))
    refuse_singling_out(datasets, sample, True)
    return sample


def _score_dataset(fit: Fit, dataset: Dataset, prices: Sequence[float]) -> scoring.Scores:
    return scoring.Scores(scores=fit.scorer.score_dataset(dataset, prices))


DEMAND = Analysis(
    spec=DemandSpec,
    result=DemandResult,
    job="demandpool.demand.job",
    refuse=allowed_sample,
    presentation=PRESENTATION,
    takes_borrowed=True,
    samples_demand=True,
    posterior=Posterior.from_bytes,
    draws=lambda fit: to_netcdf(fit.posterior),
    questions=QUESTIONS | DESCRIBING,
    participant=PersonEstimate,
    with_curves=lambda fit, chosen, among, prices: fit.scorer.with_curves(chosen, among, prices),
    scoring=Scoring(
        scoring.NewPeople,
        scoring.Scores,
        lambda fit, sent, _: {"scores": fit.scorer.score(sent.people, sent.prices)},
        _score_dataset,
    ),
    scorer=lambda fit: scoring.Scorer(fit.posterior, fit.parsed.spec),
    comparable=True,
)
