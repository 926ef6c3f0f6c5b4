"""Decide which answers a fit uses, and account for all the others."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from pydantic import BaseModel, Field

from demandpool.data.choice import AfterFirstZero, Choice, matches
from demandpool.data.cleaning import CHANGES, Ceilings, clean, refuse_probing
from demandpool.data.dataset import long_form
from demandpool.data.named import is_named
from demandpool.data.observed import INDICES, observe
from demandpool.data.pooling import Pool
from demandpool.errors import InputError, listing
from demandpool.labels import find

FILTERED, NOTHING_USABLE = "outside the spec's filter", "no usable answer"
BUYS_AGAIN, NAMED = "bought again after a zero", "named in the spec"

Condition = dict[str, float | str | None] | None  # what tells a person's tasks apart; null in data with one task each


class Counts(BaseModel):
    participants: int
    tasks: int | None = Field(description="One per person and condition. Null where a fit from 0.2 did not count them.")
    answers: int

    @property
    def repeated(self) -> bool:
        """Whether anyone has several tasks."""
        return (self.tasks or 0) > self.participants


class LeftOut(Counts):
    """`participants` and `tasks` count only those that are wholly out of the fit."""

    reason: str


class Changed(BaseModel):
    reason: str
    participants: int
    tasks: int
    answers: int


class Ledger(BaseModel):
    """What was sent is what was used plus all that was left out."""

    sent: Counts
    used: Counts
    left_out: list[LeftOut]
    changed: list[Changed] = Field([], description="Of the answers used. One changed twice counts under both reasons.")


class Exclusion(BaseModel):
    """Answers of one task that were left out for one reason."""

    study: str
    id: str
    condition: Condition = None
    reason: str
    answers: int
    task_left_out: bool | None = Field(None, description="Null in fits from 0.2, whose rows are of whole people.")
    participant_left_out: bool


@dataclass(frozen=True)
class Selection:
    answers: pl.DataFrame  # series, price and quantity of those used
    ledger: Ledger
    exclusions: pl.DataFrame  # rows of Exclusion, with each person's `key`
    spec: Choice
    members: pl.Series  # the pool's series that have an answer in use
    roster: pl.DataFrame  # those series, each with its `condition` and all its answers, once cleaned
    covariates: dict[str, pl.Series]  # the pool's
    ceilings: list[Ceilings]

    @property
    def roster_answers(self) -> pl.DataFrame:
        """All that those in the fit answered up to the highest price, whatever followed their first zero."""
        return long_form(self.roster).filter(pl.col("price") <= (self.spec.max_price or float("inf")))

    @cached_property
    def observed(self) -> pl.DataFrame:
        """For each task of the roster. Screening is of all its prices, and the indices are of those in the fit."""
        found = observe(self.roster, self.spec.screening_thresholds)
        if self.spec.max_price is not None:
            within = observe(self.roster, max_price=self.spec.max_price)
            found = found.with_columns(within.select(INDICES))
        return found.with_columns(self.roster["answers_changed"])

    def refuse_empty(self) -> None:
        if self.answers.is_empty():
            reasons = "; ".join(f"{entry.reason} ({entry.answers:,})" for entry in self.ledger.left_out)
            raise InputError(f"Every answer is left out: {reasons}.", field="spec")


def select(
    pool: Pool, spec: Choice, after_first_zero: AfterFirstZero | None, covariates: dict[str, pl.Series]
) -> Selection:
    """With no rule for what follows the first zero, all of it is kept."""
    if pool.borrowed:
        refuse_probing(spec)
    kept, named = filtered(pool, spec), is_named(pool, spec.exclude)
    tasks, answers, ceilings = clean(tasks_of(pool), kept & ~named, spec)
    of_series = [(~kept, FILTERED), (named, NAMED)]
    of_series += [(values.is_null(), f"covariate {name} is blank") for name, values in covariates.items()]
    if spec.screening == "exclude":
        of_series.append((~observe(tasks, spec.screening_thresholds)["systematic"], "failed screening"))

    rules = [(pl.lit(flags).gather("series"), reason) for flags, reason in of_series]
    answers = with_reasons(answers, rules + answer_rules(spec.max_price, after_first_zero))
    used = answers.filter(pl.col("reason").is_null()).drop("reason")
    exclusions = _exclusions(pool, answers, whole_series=[reason for _, reason in of_series] + [BUYS_AGAIN])
    totals = exclusions.group_by("reason").agg(
        pl.sum("answers"), participants=pl.sum("participant_left_out"), tasks=pl.sum("task_left_out")
    )
    sent, left_out = _counts(pool.series, answers), [LeftOut(**row) for row in totals.to_dicts()]
    for each in pool.set_aside:
        left_out.append(LeftOut(**dict(each), tasks=each.participants))
        sent.participants += each.participants
        sent.answers += each.answers
        sent.tasks = (sent.tasks or 0) + each.participants
    changed, members = used.filter(pl.any_horizontal(CHANGES)), used["series"].unique().sort()
    ledger = Ledger(
        sent=sent,
        used=_counts(pool.series[members], used),
        left_out=sorted(left_out, key=lambda each: each.reason),
        changed=[
            Changed(reason=reason, **dict(_counts(pool.series[own["series"].unique()], own)))
            for reason in CHANGES
            if len(own := changed.filter(reason))
        ],
    )
    changes = np.bincount(changed["series"].to_numpy(), minlength=len(tasks))
    roster = tasks.with_columns(answers_changed=changes, borrowed=pl.col("dataset").is_in(pool.borrowed))[members]
    return Selection(used.drop(CHANGES), ledger, exclusions, spec, members, roster, pool.covariates, ceilings)


def with_reasons(answers: pl.DataFrame, rules: list[tuple[pl.Expr, str]]) -> pl.DataFrame:
    """Each answer gets the first reason that applies, and each rule sees only what is left."""
    answers = answers.with_columns(reason=pl.lit(None, pl.String))
    for applies, reason in rules:
        answers = answers.with_columns(reason=pl.coalesce("reason", pl.when(applies).then(pl.lit(reason))))
    return answers


def answer_rules(max_price: float | None, after_first_zero: AfterFirstZero | None) -> list[tuple[pl.Expr, str]]:
    """Reasons to leave an answer out."""
    price, quantity, left = pl.col("price"), pl.col("quantity"), pl.col("reason").is_null()

    def priced(where: pl.Expr) -> pl.Expr:
        return pl.when(where).then(price)

    first_zero = priced(left & (quantity == 0)).min().over("series")
    last_purchase = priced(left & (quantity > 0)).max().over("series")
    last_answer = priced(quantity.is_not_null()).max().over("series")
    last_zero = priced(quantity == 0).max().over("series")
    rules = [
        (quantity.is_null() & (price > last_answer) & (last_answer == last_zero), "blank: the task stopped at a zero"),
        (quantity.is_null(), "blank: skipped"),
    ]
    if max_price is not None:
        rules.insert(0, (price > max_price, "above max_price"))
    if after_first_zero is None:
        return rules
    if after_first_zero == "exclude_person":
        rules.append((last_purchase > first_zero, BUYS_AGAIN))
    if after_first_zero == "stop_after_last_purchase":
        rules.append(((quantity == 0) & (price < last_purchase), "a zero before the last purchase"))
    return [
        *rules,
        ((price > first_zero) & (quantity > 0), "a purchase after the first zero"),
        (price > first_zero, "a further zero after stopping"),
    ]


def filtered(pool: Pool, spec: Choice) -> pl.Series:
    kept = pl.repeat(True, len(pool.series), eager=True)
    for name, match in spec.where.items():
        values = pool.column(name, f"spec.where.{name}")
        met = matches(values, match, f"spec.where.{name}").fill_null(False)
        if values.name in pool.conditions:
            # Picking one visit of one dataset leaves alone the datasets that had no visits.
            met |= ~pool.series["dataset"].is_in(pool.conditions[values.name])
        kept &= met
    return kept


def tasks_of(pool: Pool, conditions: list[str] | None = None) -> pl.DataFrame:
    """The pool's series, each with its `condition`: by default, in all of the pool's."""
    names = list(pool.conditions) if conditions is None else conditions
    if not names:
        return pool.series.with_columns(condition=None)
    values = pl.DataFrame({name: pool.covariates[name] for name in names})
    has_one = pl.Series(values.select(pl.any_horizontal(pl.all().is_not_null())))
    return pool.series.with_columns(condition=pl.when(has_one).then(values.to_struct()))


def refuse_unmodelled_conditions(pool: Pool, spec: Choice, modelled: Iterable[str]) -> None:
    """The tasks that a fit takes of one person must differ in a condition that is among the modelled columns."""
    named = {find(name, pool.conditions) for name in modelled}
    keys = [pool.series["study"], pool.series["id"], kept := filtered(pool, spec)]
    keys += [pool.covariates[name] for name in pool.conditions if name in named]
    alike = kept & pl.DataFrame({str(index): key for index, key in enumerate(keys)}).is_duplicated()
    if not alike.any():
        return
    others = [name for name in pool.conditions if name not in named]
    levels = {name: pool.covariates[name].filter(alike).drop_nulls().unique().sort() for name in others}
    levels = {name: values for name, values in levels.items() if len(values) > 1} or levels
    picked = json.dumps({"where": {name: values[0] for name, values in levels.items() if len(values)}})
    known = "; ".join(f"{name!r} is {listing(values)}" for name, values in levels.items())
    raise InputError(
        f"People answered under several conditions ({known}). Pick one in the spec, as in {picked}, "
        f"or fit them all and estimate their effects, as in {json.dumps({'covariates': list(levels)})}.",
        field="spec.where",
    )


def _counts(series: pl.DataFrame, answers: pl.DataFrame) -> Counts:
    return Counts(participants=series.n_unique(["study", "id"]), tasks=len(series), answers=len(answers))


def _exclusions(pool: Pool, answers: pl.DataFrame, whole_series: list[str]) -> pl.DataFrame:
    reason, gone, series = pl.col("reason"), pl.col("task_left_out"), pl.col("series")
    rows = answers.group_by("series", "reason").agg(answers=pl.len())
    # A task goes for the reason that took it whole; failing that, for want of answers.
    why = rows.group_by("series").agg(
        reason=reason.filter(reason.is_in(whole_series)).first().fill_null(NOTHING_USABLE),
        task_left_out=reason.is_not_null().all(),
    )
    tasks = tasks_of(pool).select("study", "id", "condition", "key").with_row_index("series")
    # A person goes with the first of their tasks that the filter chose.
    deciding = series.filter(reason != FILTERED).min().fill_null(series.min())
    why = why.join(tasks, on="series").with_columns(
        participant_left_out=(gone.all() & (series == deciding)).over("study", "id")
    )
    flags = ["task_left_out", "participant_left_out"]
    joined = pl.concat([rows.drop_nulls("reason"), why.filter(gone).select("series", "reason", *flags)], how="diagonal")
    merged = joined.group_by("series", "reason").agg(pl.sum("answers"), pl.any(*flags))
    return merged.join(tasks, on="series").sort("series", "reason").drop("series")
