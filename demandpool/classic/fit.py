"""Classic fits of a pool of datasets: its people, and its groups."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from demandpool.classic.curves import by_length, fit_curves, fittable, series_of
from demandpool.classic.groups import group_curves
from demandpool.classic.least_squares import AnswerSeries, shared_k
from demandpool.classic.spec import (
    LEAST_K,
    MOST_K,
    ClassicResult,
    ClassicSpec,
    Unfitted,
)
from demandpool.data.covariates import MOST_LEVELS
from demandpool.data.dataset import Dataset
from demandpool.data.descriptives import descriptives, own_records
from demandpool.data.ledger import Selection, select, tasks_of
from demandpool.data.observed import observe, with_implied_zeros
from demandpool.data.plausibility import refuse_implausible
from demandpool.data.pooling import Pool, pool
from demandpool.data.pooling_notes import lost_study_notes, pooling_notes
from demandpool.errors import InputError
from demandpool.labels import as_labels
from demandpool.verdict import Verdict

INDEPENDENCE = (
    "The tests of a shared alpha or Q0 take all points as independent and equally variable. They ignore that a person "
    "gives many answers, in one curve or several, so their p-values can be far off. A demand fit allows for that."
)


@dataclass(frozen=True)
class ClassicSample:
    pool: Pool
    selection: Selection
    roster: pl.DataFrame  # each task's study, id, condition, key, group, and the condition that its group is `under`
    answers: pl.DataFrame  # whose series are rows of the roster

    @cached_property
    def completed(self) -> pl.DataFrame:
        price_list = self.roster.select("study", "condition").to_struct().rank("dense")
        return with_implied_zeros(self.answers, price_list)


def prepare(datasets: list[Dataset], spec: ClassicSpec) -> ClassicSample:
    pooled = pool(datasets)
    group = as_labels(pooled.column(spec.group_by or "study", "spec.group_by"))
    if group.name != "study" and group.n_unique() > MOST_LEVELS:
        raise InputError(f"Column {group.name!r} has more than {MOST_LEVELS} levels.", field="spec.group_by")
    selection = select(pooled, spec, None, {})
    selection.refuse_empty()
    if not selection.answers["quantity"].max():
        raise InputError("Nobody buys anything, so there is no demand to fit.", field="datasets")
    refuse_implausible(pooled, selection.answers, [group.name, *spec.where])
    members = selection.answers["series"].unique(maintain_order=True)
    roster = tasks_of(pooled).select("study", "id", "condition", "key", group=group)[members]
    varied = [name for name in pooled.conditions if pooled.covariates[name].gather(members).drop_nulls().n_unique() > 1]
    roster = roster.with_columns(
        under=tasks_of(pooled, [name for name in varied if name != group.name])["condition"].gather(members)
    )
    return ClassicSample(pooled, selection, roster, selection.answers.with_columns(pl.col("series").rle_id()))


def fit_classic(
    sample: ClassicSample, spec: ClassicSpec, versions: dict[str, str], tick: Callable[[], None]
) -> tuple[ClassicResult, list[dict[str, Any]]]:
    """The result, and each task's row."""
    order, parts = by_length(sample.answers)
    batches = [replace(series_of(part, part["series"].n_unique(), spec.equation), tick=tick) for part in parts]
    k = _common_k(sample, batches, spec)
    curves = pl.concat(fit_curves(series, k, spec.interval) for series in batches)
    people = sample.roster.drop("group", "under").hstack(curves[order])
    people = people.hstack(_amplitude_and_persistence(sample.answers, people, spec))
    unfitted = people.filter(~pl.col("converged")).group_by("reason")
    reasons = unfitted.agg(participants=pl.struct("study", "id").n_unique(), tasks=pl.len()).sort("reason")
    notes = pooling_notes(sample.pool.series, sample.pool.covariates)
    notes += lost_study_notes(sample.pool.series["study"], sample.roster["study"])
    notes.append("Pooled fits treat a person's answers as independent, so their standard errors are too small.")
    if implied := len(sample.completed) - len(sample.answers):
        notes.append(f"Group curves count as zeros the {implied:,} answers that were skipped once people had stopped.")
    groups, tests, of_groups = group_curves(sample.roster, sample.completed, spec, k, tick)
    if tests:
        notes.append(INDEPENDENCE)
    result = ClassicResult(
        k=None if spec.equation == "simplified" else k,
        groups=groups,
        tests=tests,
        fitted=people["converged"].sum(),
        unfitted=[Unfitted(**row) for row in reasons.to_dicts()],
        diagnostics=Verdict(converged=True, problems=[]),
        notes=notes + of_groups,
        units=sample.pool.units,
        ledger=sample.selection.ledger,
        descriptives=descriptives(sample.selection, {spec.group_by: sample.roster["group"]} if spec.group_by else {}),
        spec=spec,
        data_hash=sample.pool.data_hash,
        versions=versions,
    )
    return result, [each | own for each, own in zip(people.to_dicts(), own_records(sample.selection), strict=True)]


def _common_k(sample: ClassicSample, batches: list[AnswerSeries], spec: ClassicSpec) -> float | None:
    if spec.equation == "simplified":
        return 1
    if not isinstance(spec.k, str):
        return spec.k
    if spec.k == "fitted":
        return None
    if spec.k == "range":
        means = sample.completed.group_by("price").agg(pl.col("quantity").sort().mean())["quantity"].to_numpy()
        return np.log10(means.max() / means[means > 0].min()) + 0.5
    best = shared_k([series[~fittable(series, 2).astype(bool)] for series in batches])
    if not best.inside[0]:
        raise InputError(f"No shared k between {LEAST_K} and {MOST_K} fits best. Give k as a number.", field="spec.k")
    return np.exp(best.at[0])


def _amplitude_and_persistence(answers: pl.DataFrame, people: pl.DataFrame, spec: ClassicSpec) -> pl.DataFrame:
    def score(name: str) -> pl.Expr:
        return ((pl.col(name) - pl.mean(name)) / pl.std(name)).fill_nan(None)

    lists = answers.group_by("series", maintain_order=True).agg(prices="price", quantities="quantity")
    observed = observe(people.select("study", "id").hstack(lists)).with_columns(alpha=1 / people["alpha"])
    parts = [score(name) for name in dict.fromkeys(spec.persistence)]
    enough = pl.sum_horizontal(part.is_not_null() for part in parts) >= 2
    return observed.select(amplitude=score("intensity"), persistence=pl.when(enough).then(pl.mean_horizontal(parts)))
