"""Classic fits of a pool of datasets: its people, and its groups."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
import polars as pl

from demandpool.classic.curves import TOO_FEW, by_length, fit_curves, fittable, series_of
from demandpool.classic.least_squares import AnswerSeries, shared_k
from demandpool.classic.spec import (
    FEWEST_IN_A_GROUP,
    LEAST_K,
    MOST_K,
    ClassicGroup,
    ClassicResult,
    ClassicSpec,
    Unfitted,
)
from demandpool.data.covariates import MOST_LEVELS
from demandpool.data.dataset import Dataset
from demandpool.data.descriptives import descriptives, own_records
from demandpool.data.ledger import Selection, refuse_unmodelled_conditions, select
from demandpool.data.observed import observe, with_implied_zeros
from demandpool.data.plausibility import refuse_implausible
from demandpool.data.pooling import Pool, pool
from demandpool.data.pooling_notes import lost_study_notes, pooling_notes
from demandpool.errors import InputError
from demandpool.labels import as_label, as_labels, counted
from demandpool.verdict import Verdict

FEW_SHARED_PRICES = "The studies share too few prices"


@dataclass(frozen=True)
class ClassicSample:
    pool: Pool
    selection: Selection
    roster: pl.DataFrame  # each person's study, id, key and group
    answers: pl.DataFrame  # whose series are rows of the roster

    @cached_property
    def completed(self) -> pl.DataFrame:
        return with_implied_zeros(self.answers, self.roster["study"])


def prepare(datasets: list[Dataset], spec: ClassicSpec) -> ClassicSample:
    pooled = pool(datasets)
    group = as_labels(pooled.column(spec.group_by or "study", "spec.group_by"))
    if group.name != "study" and group.n_unique() > MOST_LEVELS:
        raise InputError(f"Column {group.name!r} has more than {MOST_LEVELS} levels.", field="spec.group_by")
    refuse_unmodelled_conditions(pooled, spec, [])
    selection = select(pooled, spec, None, {})
    selection.refuse_empty()
    refuse_implausible(pooled, selection.answers, [group.name, *spec.where])
    members = selection.answers["series"].unique(maintain_order=True)
    roster = pooled.series.select("study", "id", "key", group=group)[members]
    return ClassicSample(pooled, selection, roster, selection.answers.with_columns(pl.col("series").rle_id()))


def fit_classic(
    sample: ClassicSample, spec: ClassicSpec, versions: dict[str, str], tick: Callable[[], None]
) -> tuple[ClassicResult, list[dict[str, Any]]]:
    """The result, and each person's row."""
    order, parts = by_length(sample.answers)
    batches = [replace(series_of(part, part["series"].n_unique(), spec.equation), tick=tick) for part in parts]
    k = _common_k(sample, batches, spec)
    curves = pl.concat(fit_curves(series, k, spec.interval) for series in batches)
    people = sample.roster.drop("group").hstack(curves[order])
    people = people.hstack(_amplitude_and_persistence(sample.answers, people, spec))
    reasons = people.filter(~pl.col("converged"))["reason"].value_counts(name="participants").sort("reason")
    notes = pooling_notes(sample.pool.series, sample.pool.covariates)
    notes += lost_study_notes(sample.pool.series["study"], sample.roster["study"])
    notes.append("Pooled fits treat a person's answers as independent, so their standard errors are too small.")
    if implied := len(sample.completed) - len(sample.answers):
        notes.append(f"Group curves count as zeros the {implied:,} answers that were skipped once people had stopped.")
    groups, of_groups = _groups(sample, spec, k)
    result = ClassicResult(
        k=None if spec.equation == "simplified" else k,
        groups=groups,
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
        if not means.any():
            raise InputError("Nobody buys anything, so there is no range to take k from.", field="spec.k")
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


def _groups(sample: ClassicSample, spec: ClassicSpec, k: float | None) -> tuple[list[ClassicGroup], list[str]]:
    """Also notes on what they leave out."""
    group = sample.roster["group"]
    sizes = group.drop_nulls().value_counts().sort("group").filter(pl.col("count") >= FEWEST_IN_A_GROUP)
    members = [(name, size, (group == name).fill_null(False)) for name, size in sizes.rows() if size < len(group)]
    if len(group) >= FEWEST_IN_A_GROUP:
        members.insert(0, (None, len(group), pl.repeat(True, len(group), eager=True)))
    notes = []
    if small := group.drop_nulls().n_unique() - len(sizes):
        notes.append(f"No curve is given for {counted(small, 'group')} of fewer than {FEWEST_IN_A_GROUP} people.")
    if not members:
        return [], notes
    study = sample.roster["study"].gather(sample.completed["series"])
    answers = pl.concat(
        sample.completed.with_columns(study=study)
        .filter(inside.gather(sample.completed["series"]))
        .with_columns(series=index)
        for index, (_, _, inside) in enumerate(members)
    )
    # A mean over other studies at each price would zigzag with their differences.
    in_every_study = pl.n_unique("study").over("series", "price") == pl.n_unique("study").over("series")
    means = answers.filter(in_every_study).group_by("series", "price").agg(pl.mean("quantity"))
    points = pl.concat([means, answers.drop("study").with_columns(pl.col("series") + len(members))])
    curves = fit_curves(series_of(points, 2 * len(members), spec.equation, pooled=True), k, spec.interval)
    groups = [
        ClassicGroup(group=name, method=method, participants=size, **row)
        for (method, (name, size, _)), row in zip(product(["mean", "pooled"], members), curves.to_dicts(), strict=True)
    ]
    for index, each in enumerate(groups[: len(members)]):
        shared, asked = means.filter(series=index)["price"].sort(), answers.filter(series=index)["price"].n_unique()
        if len(shared) < asked and (each.reason or "").startswith(TOO_FEW):
            each.reason = FEW_SHARED_PRICES
        elif len(shared) < asked:
            whose = "Everyone's" if each.group is None else f"Group {each.group!r}'s"
            notes.append(f"{whose} means are at the prices that all studies share: {', '.join(map(as_label, shared))}.")
    return groups, notes
