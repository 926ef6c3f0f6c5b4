"""Gather rows into one series of answers per person and condition."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from demandpool.data.intake import limits
from demandpool.data.intake.mapping import Mapping
from demandpool.data.intake.names import CONDITION, SESSION, key
from demandpool.data.intake.roles import counts_rows
from demandpool.errors import InputError
from demandpool.labels import counted

MOST_CONDITION_LEVELS = 100
LEAST_SHARE_REPEATED = 0.25
MOST_SHARE_MISTYPED = 0.1


@dataclass(frozen=True)
class Gathered:
    first_lines: pl.Series  # of each series, in the order of people and then conditions
    answers: pl.DataFrame  # prices and quantities
    covariates: dict[str, pl.Series]
    conditions: list[str]
    varying: dict[str, str]  # columns that change from price to price, and what they may be
    notes: list[str]


def gather(
    person: pl.Series,
    answers: pl.DataFrame,
    columns: dict[str, pl.Series],
    conditions: list[str],
    rows: pl.Series,
    mapping: Mapping,
) -> Gathered:
    """`person` numbers each line's person in their final order, and `rows` gives its row in the file.

    `conditions` are those that are known. More are looked for unless the mapping lists them.
    """
    notes: list[str] = []
    columns, answers = _absorb_lines_without_task(person, answers, columns, notes)
    averaged = mapping.repeats == "mean"
    if mapping.conditions is None:
        # Sessions are what a mean is asked for. Drugs or doses are not.
        eligible = [name for name in columns if name in conditions or not (averaged and SESSION.fullmatch(key(name)))]
        conditions = _find_conditions(person, answers, {name: columns[name] for name in eligible}, conditions)
    series = _numbered(person, [columns[name] for name in conditions])
    answers = _one_answer_per_price(answers.with_columns(series=series.gather(answers["line"])), rows, averaged, notes)
    lists = answers.group_by("series", maintain_order=True).agg(
        pl.min("line"), prices=pl.col("price"), quantities=pl.col("quantity")
    )
    longest = lists.select(pl.col("prices").list.len().max()).item()
    limits.refuse_above(limits.MOST_PRICES_PER_PERSON, longest, "prices for one person")

    covariates, varying = {}, {}
    for name, values in columns.items():
        seen = pl.DataFrame({"series": series, "value": values}).drop_nulls().unique()
        steady = seen.filter(pl.col("series").is_unique())
        unsteady = seen["series"].n_unique() - len(steady)
        if unsteady > len(steady) or (unsteady and _too_many_for_slips(seen, steady["value"], unsteady)):
            varying[name] = _why_varying(values, long=len(answers) <= len(person))
            continue
        if unsteady:
            first = rows.filter(values.is_not_null() & ~series.is_in(steady["series"].implode()))[0]
            notes.append(
                f"Column {name!r} has different values in the rows of {counted(unsteady, 'person', 'people')}, "
                f"the first at row {first:,}, and is left blank for them."
            )
        covariates[name] = lists.join(steady, on="series", how="left", maintain_order="left")["value"].rename(name)
    return Gathered(lists["line"], lists.select("prices", "quantities"), covariates, conditions, varying, notes)


def _too_many_for_slips(seen: pl.DataFrame, steady: pl.Series, unsteady: int) -> bool:
    """A slip of the hand gives one person two ages. A second product may stay at 0 for all but a few."""
    if steady.dtype == pl.String:
        return False
    several = (seen["series"].unique_counts() > 2).any()
    common = unsteady > MOST_SHARE_MISTYPED * (unsteady + len(steady))
    amounts_mostly_zero = (steady == 0).sum() > len(steady) / 2 and seen["value"].n_unique() > 2
    return (several or unsteady > 1) and (common or amounts_mostly_zero)


def _why_varying(values: pl.Series, long: bool) -> str:
    if counts_rows(values):
        return "it numbers the rows"
    why = "it changes from price to price, so it cannot be a covariate"
    if long and values.dtype != pl.String and (values >= 0).all():
        return f"{why}. It may be a second product; if so, list it under `product` in the mapping"
    return why


def _numbered(person: pl.Series, conditions: list[pl.Series]) -> pl.Series:
    for values in conditions:
        level = values.rank("dense").fill_null(0).cast(pl.Int64)
        person = (person.cast(pl.Int64) * (len(level) + 1) + level).rank("dense")
    return person


def _absorb_lines_without_task(
    person: pl.Series, answers: pl.DataFrame, columns: dict[str, pl.Series], notes: list[str]
) -> tuple[dict[str, pl.Series], pl.DataFrame]:
    """REDCap gives a person a row per event, and their age may be on one that had no purchase task."""
    if len(answers) <= len(person) or person.is_unique().all():  # long, or one row each
        return columns, answers
    lines = pl.DataFrame({"person": person}).with_row_index("line")
    answered = pl.col("line").is_in(answers.drop_nulls("quantity")["line"].implode())
    idle = lines.select(~answered & answered.any().over("person")).to_series()
    if not idle.any():
        return columns, answers
    notes.append(
        f"Took only covariates from {counted(int(idle.sum()), 'row')} with no answers, of people with other rows."
    )
    filled = {}
    for name, values in columns.items():
        frame = lines.with_columns(value=values, idle=idle)
        spare = pl.col("value").filter("idle").drop_nulls()
        sole = pl.when(spare.n_unique().over("person") == 1).then(spare.first().over("person"))
        filled[name] = frame.select(pl.when(~pl.col("idle")).then(pl.coalesce("value", sole))).to_series().rename(name)
    return filled, answers.filter(~idle.gather(answers["line"]))


def _find_conditions(
    person: pl.Series, answers: pl.DataFrame, columns: dict[str, pl.Series], known: list[str]
) -> list[str]:
    """The columns that tell apart a person's answers at one price, as a design would and chance would not."""
    line = answers["line"]
    price = answers["price"].rank("dense").cast(pl.Int64) if len(answers) <= len(person) else None
    people = person.n_unique()

    def measure(names: list[str]) -> tuple[int, int]:
        series = _numbered(person, [columns[name] for name in names])
        if price is None:  # wide: a line is a whole series
            return series.n_unique(), series.n_unique()
        return (
            series.gather(line).cast(pl.Int64) * (limits.MOST_DISTINCT_PRICES + 1) + price
        ).n_unique(), series.n_unique()

    everything = len(person) if price is None else len(answers)
    chosen = list(known)
    distinct, count = measure(chosen)
    usual_length = distinct / count
    while distinct < everything:
        options = []
        for name, values in columns.items():
            if name in chosen or not 1 < values.n_unique() <= MOST_CONDITION_LEVELS:
                continue
            told_apart, more = measure([*chosen, name])
            named = bool(CONDITION.fullmatch(key(name)))
            whole_tasks = told_apart / more >= max(usual_length / 2, min(usual_length, 1.5))
            designed = more - count >= LEAST_SHARE_REPEATED * people and values.n_unique() <= 4 * more / people
            if told_apart > distinct and whole_tasks and (named or designed):
                options.append((named, told_apart, -more, -values.n_unique(), name))
        if not options:
            break
        chosen.append(max(options)[-1])
        distinct, count = measure(chosen)
    return chosen


def _one_answer_per_price(answers: pl.DataFrame, rows: pl.Series, averaged: bool, notes: list[str]) -> pl.DataFrame:
    # Files come in long sorted runs, which NumPy's stable sort merges far faster than Polars sorts them.
    answers = answers[np.lexsort((answers["price"].to_numpy(), answers["series"].to_numpy()))].set_sorted("series")
    again = (pl.col("series") == pl.col("series").shift()) & (pl.col("price") == pl.col("price").shift())
    if not (repeats := answers.select(again.sum()).item()):
        return answers
    at_one_price = answers.group_by("series", "price", maintain_order=True)
    if averaged:
        notes.append(f"Averaged in: {counted(repeats, 'further answer')} for the same person and price.")
        return at_one_price.agg(pl.min("line"), pl.mean("quantity"))
    given = answers.drop_nulls("quantity").with_columns(earlier=pl.col("line").shift())
    if (clashes := given.filter(again & (pl.col("quantity") != pl.col("quantity").shift())).sort("line")).height:
        clash = clashes.row(0, named=True)
        first, second = rows[clash["earlier"]], rows[clash["line"]]
        where = f"Row {first:,} gives" if first == second else f"Rows {first:,} and {second:,} give"
        raise InputError(
            f"{where} one person different answers at the price {clash['price']:g}, and no column tells them apart. "
            'If they are repeated sessions, give "repeats": "mean" in the mapping. Otherwise remove one, correct the '
            "id, or name such a column under `conditions`.",
            row=second,
        )
    notes.append(f"Counted once: {counted(repeats, 'answer')} given again for the same person and price.")
    return at_one_price.agg(pl.min("line"), pl.max("quantity"))
