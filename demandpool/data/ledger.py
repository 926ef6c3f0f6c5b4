"""Decide which answers a fit uses, and account for all the others."""

import json
from dataclasses import dataclass

import polars as pl
from pydantic import BaseModel

from demandpool.data.choice import AfterFirstZero, Choice, matches
from demandpool.data.dataset import long_form
from demandpool.data.observed import observe
from demandpool.data.pooling import Pool
from demandpool.errors import InputError, listing

FILTERED, NOTHING_USABLE = "outside the spec's filter", "no usable answer"
BUYS_AGAIN = "bought again after a zero"


class Counts(BaseModel):
    participants: int
    answers: int


class LeftOut(Counts):
    """`participants` counts only those who are wholly out of the fit."""

    reason: str


class Ledger(BaseModel):
    """What was sent is what was used plus all that was left out."""

    sent: Counts
    used: Counts
    left_out: list[LeftOut]


class Exclusion(BaseModel):
    """Answers of one person that were left out for one reason."""

    study: str
    id: str
    reason: str
    answers: int
    participant_left_out: bool


@dataclass(frozen=True)
class Selection:
    answers: pl.DataFrame  # series, price and quantity of those used
    ledger: Ledger
    exclusions: pl.DataFrame  # rows of Exclusion, with each person's `key`

    def refuse_empty(self) -> None:
        if self.answers.is_empty():
            reasons = "; ".join(f"{entry.reason} ({entry.answers:,})" for entry in self.ledger.left_out)
            raise InputError(f"Every answer is left out: {reasons}.", field="spec")


def select(
    pool: Pool, spec: Choice, after_first_zero: AfterFirstZero | None, covariates: dict[str, pl.Series]
) -> Selection:
    """With no rule for what follows the first zero, all of it is kept."""
    kept = _filtered(pool, spec)
    _refuse_repeated_people(pool, kept)
    of_series = [(~kept, FILTERED)]
    of_series += [(values.is_null(), f"covariate {name} is blank") for name, values in covariates.items()]
    if spec.screening == "exclude":
        of_series.append((~observe(pool.series)["systematic"], "failed screening"))

    rules = [(pl.lit(flags).gather("series"), reason) for flags, reason in of_series]
    answers = with_reasons(long_form(pool.series), rules + answer_rules(spec.max_price, after_first_zero))
    used = answers.filter(pl.col("reason").is_null()).drop("reason")
    exclusions = _exclusions(pool, answers, whole_series=[reason for _, reason in of_series] + [BUYS_AGAIN])
    totals = exclusions.group_by("reason").agg(pl.col("answers").sum(), participants=pl.sum("participant_left_out"))
    ledger = Ledger(
        sent=Counts(participants=pool.series.n_unique(["study", "id"]), answers=len(answers)),
        used=Counts(participants=used["series"].n_unique(), answers=len(used)),
        left_out=[LeftOut(**row) for row in totals.sort("reason").to_dicts()],
    )
    return Selection(used, ledger, exclusions)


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


def _filtered(pool: Pool, spec: Choice) -> pl.Series:
    kept = pl.repeat(True, len(pool.series), eager=True)
    for name, match in spec.where.items():
        values = pool.column(name, f"spec.where.{name}")
        met = matches(values, match, f"spec.where.{name}").fill_null(False)
        if values.name in pool.conditions:
            # Picking one visit of one dataset leaves alone the datasets that had no visits.
            met |= ~pool.series["dataset"].is_in(pool.conditions[values.name])
        kept &= met
    return kept


def _refuse_repeated_people(pool: Pool, kept: pl.Series) -> None:
    repeated = kept & pool.series.select("study", "id").with_columns(kept=kept).is_duplicated()
    if not repeated.any():
        return
    levels = {name: pool.covariates[name].filter(repeated).drop_nulls().unique().sort() for name in pool.conditions}
    levels = {name: values for name, values in levels.items() if len(values) > 1} or levels
    example = json.dumps({"where": {name: values[0] for name, values in levels.items() if len(values)}})
    known = "; ".join(f"{name!r} is {listing(values)}" for name, values in levels.items())
    raise InputError(
        f"People answered under several conditions ({known}), and a fit takes one per person. "
        f"Pick it in the spec, as in {example}.",
        field="spec.where",
    )


def _exclusions(pool: Pool, answers: pl.DataFrame, whole_series: list[str]) -> pl.DataFrame:
    origin = pool.series.select("study", "id", "key").with_row_index("series")
    reason = pl.col("reason")
    counts = answers.group_by("series", "reason").agg(answers=pl.len()).join(origin, on="series")
    rows = counts.group_by("study", "id", "reason").agg(pl.sum("answers"), pl.min("series", "key"))
    gone = rows.filter(reason.is_not_null().all().over("study", "id"))
    # A person goes for the reason that took their chosen series; failing that, for want of answers.
    why = gone.group_by("study", "id").agg(
        pl.min("series", "key"),
        reason=pl.when((reason == FILTERED).all())
        .then(pl.lit(FILTERED))
        .otherwise(reason.filter(reason.is_in(whole_series) & (reason != FILTERED)).first())
        .fill_null(NOTHING_USABLE),
        participant_left_out=True,
    )
    joined = pl.concat([rows.drop_nulls("reason"), why], how="diagonal").group_by("study", "id", "reason")
    merged = joined.agg(pl.sum("answers"), pl.any("participant_left_out"), pl.min("series", "key"))
    return merged.sort("series", "reason").drop("series")
