"""Each subject's estimates, gathered as JSON."""

from typing import Any

import numpy as np
import polars as pl

from demandpool.combined.effects import EffectEstimates
from demandpool.combined.outliers import OutlierTests
from demandpool.combined.results import ConjugateEffect, ObservationEstimate, SubjectEffect, SubjectEstimate
from demandpool.combined.rows import Rows


def _records(frame: pl.DataFrame, fields: list[str]) -> list[dict[str, Any]]:
    """With null for an absent column, and for what JSON has no number for."""
    floats = pl.col(pl.Float64)
    frame = frame.with_columns(pl.when(floats.is_finite()).then(floats).name.keep())
    return frame.select(name if name in frame else pl.lit(None).alias(name) for name in fields).to_dicts()


def subject_records(
    labels: pl.DataFrame, places: list[int], rows: Rows, timed: bool, effects: EffectEstimates, outliers: OutlierTests
) -> list[dict[str, Any]]:
    """Each has the fields of SubjectEstimate, and any other column of `labels`."""
    outcome = np.exp(rows.outcomes.log_time) if timed else rows.outcomes.count.astype(float)
    frame = effects.fitted.hstack(outliers.observations).with_columns(
        row=pl.Series(places), outcome=pl.Series(outcome).round_sig_figs(12)
    )
    observations = _records(frame, list(ObservationEstimate.model_fields))
    if effects.theta is not None:
        thetas = _records(effects.theta, list(ConjugateEffect.model_fields))
        for observation, theta in zip(observations, thetas, strict=True):
            observation["theta"] = theta
    normal = [_records(each, list(SubjectEffect.model_fields)) for each in effects.normal]
    frame = labels.hstack(outliers.subjects).with_columns(log_likelihood=effects.log_likelihood)
    subjects = _records(frame, list(dict.fromkeys([*SubjectEstimate.model_fields, *labels.columns])))
    for index, (subject, first, size) in enumerate(zip(subjects, rows.first, rows.sizes, strict=True)):
        subject["effects"] = [each[index] for each in normal]
        subject["observations"] = observations[first : first + size]
    return subjects
