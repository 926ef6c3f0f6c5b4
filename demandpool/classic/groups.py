"""Curves of groups under each condition, and tests of whether they share a parameter."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
import polars as pl

from demandpool.classic.curves import TOO_FEW, fit_curves, series_of
from demandpool.classic.least_squares import AnswerSeries
from demandpool.classic.sharing import extra_squares
from demandpool.classic.spec import FEWEST_IN_A_GROUP, METHODS, SHARED, ClassicGroup, ClassicSpec, SharingTest
from demandpool.labels import as_label, condition_in_words, counted, in_order

FEW_SHARED_PRICES = "The studies share too few prices"
MOST_COMPARED = 20


def group_curves(
    roster: pl.DataFrame, completed: pl.DataFrame, spec: ClassicSpec, k: float | None, tick: Callable[[], None]
) -> tuple[list[ClassicGroup], list[SharingTest], list[str]]:
    """Also notes on what they leave out. The series of the `completed` answers are rows of the roster."""
    cells, members, small = _cells(roster)
    notes = []
    if small:
        notes.append(f"No curve is given for {counted(small, 'group')} of fewer than {FEWEST_IN_A_GROUP} people.")
    if not cells:
        return [], [], notes
    answers = members.join(completed, on="series", maintain_order="left_right")
    answers = answers.select("study", "price", "quantity", series="cell")
    # A mean over other studies at each price would zigzag with their differences.
    in_every_study = pl.n_unique("study").over("series", "price") == pl.n_unique("study").over("series")
    means = answers.filter(in_every_study).group_by("series", "price").agg(pl.mean("quantity"))
    points = pl.concat([means, answers.select(pl.col("series") + len(cells), "price", "quantity")])
    series = replace(series_of(points, 2 * len(cells), spec.equation, pooled=True), tick=tick)
    curves = fit_curves(series, k, spec.interval).to_dicts()
    groups = [
        ClassicGroup(method=method, **cell, **curve)
        for (method, cell), curve in zip(product(METHODS, cells), curves, strict=True)
    ]
    prices = dict(means.group_by("series").agg(pl.col("price").sort()).rows())
    asked = dict(answers.group_by("series").agg(pl.n_unique("price")).rows())
    for index, each in enumerate(groups[: len(cells)]):
        shared = prices.get(index, [])
        if len(shared) < asked[index] and (each.reason or "").startswith(TOO_FEW):
            each.reason = FEW_SHARED_PRICES
        elif len(shared) < asked[index]:
            whose = "Everyone's" if each.group is None else f"Group {each.group!r}'s"
            under = f" under {condition_in_words(each.condition)}" if each.condition else ""
            listed = ", ".join(map(as_label, shared))
            notes.append(f"{whose} means{under} are at the prices that all studies share: {listed}.")
    families = list(_families(groups, spec))
    if any(len(rows) > MOST_COMPARED for _, rows in families):
        notes.append(f"More than {MOST_COMPARED} curves are not tested together. Choose some with `where`.")
    tests = [test for each in families if len(each[1]) <= MOST_COMPARED for test in _tests(*each, groups, series, k)]
    return groups, tests, notes


def _cells(roster: pl.DataFrame) -> tuple[list[dict[str, Any]], pl.DataFrame, int]:
    """Everyone, and then each group, under each condition; the tasks in each; and how many cells are too small."""
    tasks = roster.with_row_index("series").with_columns(person=pl.struct("study", "id").rle_id())
    order = in_order(tasks["group"].drop_nulls().unique())
    rank = pl.col("group").replace_strict(order, range(len(order)), return_dtype=pl.Int64)
    own = tasks.drop_nulls("group") if tasks["group"].n_unique() > 1 else tasks.clear()
    members = pl.concat([tasks.with_columns(group=pl.lit(None, pl.String)), own])
    members = members.with_columns(participants=pl.n_unique("person").over("group", "under"))
    small = members.filter(pl.col("participants") < FEWEST_IN_A_GROUP)
    members = members.filter(pl.col("participants") >= FEWEST_IN_A_GROUP).sort(rank, "under", maintain_order=True)
    members = members.with_columns(cell=pl.struct("group", "under").rle_id())
    cells = members.group_by("cell", maintain_order=True).agg(
        pl.first("group", "participants"), condition=pl.first("under"), tasks=pl.len()
    )
    return cells.drop("cell").to_dicts(), members.select("cell", "series", "study"), small.n_unique(["group", "under"])


def _families(groups: list[ClassicGroup], spec: ClassicSpec) -> Iterator[tuple[dict[str, Any], list[int]]]:
    """Each group's curves across conditions; and, if the spec names groups, each condition's across those."""
    found: dict[tuple[str, ...], tuple[dict[str, Any], list[int]]] = {}
    for index, each in enumerate(groups):
        if not each.converged:
            continue
        places: list[dict[str, Any]] = []
        if each.condition:
            places.append({"among": "conditions", "group": each.group, "condition": None})
        if spec.group_by and each.group is not None:
            places.append({"among": "groups", "group": None, "condition": each.condition})
        for place in places:
            found.setdefault((each.method, str(place)), (place | {"method": each.method}, []))[1].append(index)
    return (family for family in found.values() if len(family[1]) > 1)


def _tests(
    place: dict[str, Any], rows: list[int], groups: list[ClassicGroup], series: AnswerSeries, k: float | None
) -> Iterator[SharingTest]:
    compared = [groups[row] for row in rows]
    names = [condition_in_words(each.condition) if place["among"] == "conditions" else each.group for each in compared]
    for parameter in SHARED:
        found = extra_squares(series[np.array(rows)], [*compared], parameter, own_k=k is None)
        yield SharingTest(**place, parameter=parameter, curves=names, **found._asdict())
