"""Describe the answers that a fit took: at each price, and as each person's observed indices."""

from collections.abc import Mapping
from typing import Any

import polars as pl
from pydantic import BaseModel, Field

from demandpool.data.ledger import Selection
from demandpool.data.observed import FEWEST_PEOPLE, INDICES, price_lists, with_implied_zeros
from demandpool.labels import as_labels

SCREENING = ["trend", "bounce", "reversals", "systematic"]


class Described(BaseModel):
    study: str | None = Field(None, description="Null for all studies together.")
    covariate: str | None = None
    level: str | None = None
    people: int
    mean: float | None = Field(description="Null where it could show what a few people bought; so too the next two.")
    sd: float | None
    median: float | None
    zero_share: float


class AtPrice(Described):
    price: float


class ObservedIndex(Described):
    name: str


class Descriptives(BaseModel):
    """For everyone, each study and each group, after any cleaning. Nothing rests on fewer than five people."""

    prices: list[AtPrice]
    indices: list[ObservedIndex]


def descriptives(selection: Selection, groups: Mapping[str, pl.Series]) -> Descriptives:
    """`groups` holds, for each covariate, the level of each task of the roster."""
    roster = selection.roster
    answers = with_implied_zeros(selection.roster_answers, price_lists(roster)).rename({"quantity": "value"})
    indices = (
        selection.observed.with_row_index("series")
        .unpivot(INDICES, index="series", variable_name="name")
        .drop_nulls()
        .cast({"name": pl.Enum(INDICES)})
    )
    person = roster.select("study", "id").to_struct().rle_id()
    # Were those of a tiny group in the total, a large group would have to be withheld to hide them.
    sizes = (pl.n_unique("who").over(pl.lit(levels)) for levels in [roster["study"], *groups.values()])
    described = person.to_frame("who").select(pl.min_horizontal(sizes) >= FEWEST_PEOPLE).to_series()

    def rows(values: pl.DataFrame, key: str) -> list[Any]:
        values = values.filter(described.gather(values["series"]))
        values = values.with_columns(
            who=person.gather(values["series"]), lent=roster["borrowed"].gather(values["series"])
        )
        found = _summaries(values, key, pl.repeat("", len(roster), eager=True)).drop("level").to_dicts()
        if roster["study"].n_unique() > 1:
            found += _summaries(values, key, roster["study"]).rename({"level": "study"}).to_dicts()
        for name, levels in groups.items():
            found += _summaries(values, key, levels).with_columns(covariate=pl.lit(name)).to_dicts()
        return found

    return Descriptives(prices=rows(answers, "price"), indices=rows(indices, "name"))


def _summaries(values: pl.DataFrame, key: str, levels: pl.Series) -> pl.DataFrame:
    """A borrower knows its own people's answers, and could invent some. So lent people must be enough by themselves."""
    value, who, lent = pl.col("value"), pl.col("who"), pl.col("lent")
    order = levels.unique(maintain_order=True) if levels.name == "study" else levels.unique().sort()
    cells = (
        values.with_columns(level=as_labels(levels).gather(values["series"]))
        .group_by("level", key)
        .agg(
            people=who.n_unique(),
            buyers=who.filter(value > 0).n_unique(),
            lent_people=who.filter(lent).n_unique(),
            lent_buyers=who.filter(lent & (value > 0)).n_unique(),
            mean=value.mean().round_sig_figs(12),
            sd=value.std().round_sig_figs(12),
            median=pl.when(lent.n_unique() == 1).then(value.median()),  # or it could be steered to any lent answer
            zero_share=(value == 0).mean(),
        )
        .join(as_labels(order).to_frame("level").with_row_index("place"), on="level", how="left")
        .sort("place", key)
    )
    cells = cells.with_columns(hidden=pl.col("level").is_null())
    for count in ("people", "lent_people"):
        cells = cells.with_columns(hidden=_withheld(count, key))
    cells = cells.with_columns(listed=~pl.col("hidden"))
    for count in ("buyers", "lent_buyers"):
        cells = cells.with_columns(hidden=_withheld(count, key))
    amounts = pl.when(~pl.col("hidden")).then(pl.col("mean", "sd", "median"))
    return cells.filter("listed").select("level", key, "people", amounts, "zero_share")


def _withheld(count: str, key: str) -> pl.Expr:
    """Those `hidden`, those of too few, and the next smallest where subtracting from the total would give these."""
    size = pl.col(count)
    few = pl.col("hidden") | size.is_between(1, FEWEST_PEOPLE - 1)
    exposed = pl.when(few).then(size).sum().over(key).is_between(1, FEWEST_PEOPLE - 1)
    rank = pl.when(~few & (size > 0)).then(size).rank("ordinal").over(key)
    return few | (exposed & rank.eq_missing(1))


def own_records(selection: Selection) -> list[dict[str, Any]]:
    """For each task of the roster, what its row of participants has that no model estimated."""
    observed = selection.observed.select(*INDICES, *SCREENING, "answers_changed").to_dicts()
    columns = {name: values.gather(selection.members) for name, values in selection.covariates.items()}
    covariates = pl.DataFrame(columns).to_dicts() or [{}] * len(observed)
    return [{"observed": each, "covariates": own} for each, own in zip(observed, covariates, strict=True)]


class Observed(BaseModel):
    """Read straight off a task's answers, after any cleaning. The indices are of the prices up to `max_price`."""

    intensity: float | None
    bp0: float | None
    bp1: float | None
    omax: float | None
    pmax: float | None
    auc: float | None
    trend: float | None
    bounce: float | None
    reversals: int | None
    systematic: bool
    answers_changed: int


class OwnRecord(BaseModel):
    observed: Observed | None = Field(None, description="Null for a new person, and in fits from 0.2.")
    covariates: dict[str, float | str | None] = Field({}, description="All that are stored, in their own units.")
