"""The combined model for counts, proportions and times, as an analysis."""

from collections.abc import Callable, Sequence

import polars as pl

from demandpool.analysis import Analysis, Scoring
from demandpool.combined.presentation import PRESENTATION
from demandpool.combined.results import CombinedResult, SubjectEstimate
from demandpool.combined.sample import prepare, rows_of
from demandpool.combined.scoring import SubjectRows, SubjectScores, ids_without_rows, score
from demandpool.combined.selection import choose_rows
from demandpool.combined.spec import CombinedSpec
from demandpool.combined.stored import FittedModel
from demandpool.data.dataset import Dataset
from demandpool.errors import InputError, validated
from demandpool.finished import Fit


def _score_request(fit: Fit, sent: SubjectRows, own_data: Callable[[], list[Dataset]]) -> SubjectScores:
    """Subjects of the fit who are to be predicted, and whose rows were not sent, get their stored rows."""
    if (wanted := ids_without_rows(fit.posterior, sent)) and (datasets := own_data()):
        sent = sent.model_copy(update={"rows": sent.rows + rows_of(datasets, fit.parsed.spec, wanted)})
    return score(fit.posterior, sent)


def _score_dataset(fit: Fit, table: Dataset, prices: Sequence[float]) -> SubjectScores:
    if prices:
        raise InputError("Only a demand fit gives curves at prices.", field="prices")
    return score(fit.posterior, validated(SubjectRows, {"rows": pl.DataFrame(table.covariates).to_dicts()}))


COMBINED = Analysis(
    spec=CombinedSpec,
    result=CombinedResult,
    job="demandpool.combined.job",
    refuse=prepare,
    presentation=PRESENTATION,
    dataset_kind="table",
    data_hash=lambda datasets, spec: choose_rows(datasets, spec).data_hash,
    posterior=FittedModel.from_bytes,
    participant=SubjectEstimate,
    scoring=Scoring(SubjectRows, SubjectScores, _score_request, _score_dataset, takes_request_file=True),
)
