"""Indices read straight off each person's answers, and Stein's (2015) three screening criteria."""

import polars as pl

from demandpool.data.choice import STEINS, Thresholds
from demandpool.data.dataset import long_form

FEWEST_PEOPLE = 5  # a mean of fewer would say too much about each
BOUNCE_SIZE = 0.25  # of the first answer
LOG_OFFSET = 0.01
INDICES = ["intensity", "bp0", "bp1", "omax", "pmax", "auc"]
MOST_CLOSING_ZEROS = 3


def price_lists(tasks: pl.DataFrame) -> pl.Series:
    """The same value for tasks that were asked the same prices: their study's, unless their `condition` shows others.

    A condition that only ends early, because everyone had stopped, still has its study's list.
    """
    study, own = tasks["study"], tasks.select("study", "condition").to_struct().rank("dense")
    if own.n_unique() == study.n_unique():
        return study
    answers, price = long_form(tasks).drop_nulls("quantity"), pl.col("price")
    answers = answers.with_columns(study=study.gather(answers["series"]), own=own.gather(answers["series"]))
    skips_prices = price.rank("dense").over("own") != price.rank("dense").over("study")
    runs_out = (pl.col("quantity") > 0) & (price == price.max().over("own")) & (price < price.max().over("study"))
    differs = own.is_in(answers.filter(skips_prices | runs_out)["own"].implode())
    return pl.select(study, own=pl.when(differs).then(own)).to_struct().rank("dense")


def with_implied_zeros(answers: pl.DataFrame, study: pl.Series) -> pl.DataFrame:
    """Add 0 at the rest of their study's prices for those whose task ended because they had stopped.

    Without these, a share or a mean at a high price would be of only the people who were still asked.
    """
    price, quantity = pl.col("price"), pl.col("quantity")
    given = answers.drop_nulls("quantity").with_columns(last=price.max().over("series"))
    given = given.with_columns(study=study.gather(given["series"]))
    closing_zeros = (price > price.filter(quantity > 0).max().fill_null(-1)).sum()
    ended = given.group_by("series").agg(pl.first("study", "last"), zeros=closing_zeros)
    # Where buyers too are asked nothing more, a price list has simply run out.
    list_ends = given.filter(quantity > 0).group_by("study", "price").agg(ends=(price == pl.col("last")).mean() > 0.5)
    implied = (
        ended.filter(pl.col("zeros").is_between(1, MOST_CLOSING_ZEROS))
        .join(list_ends.filter("ends").select("study", last="price"), on=["study", "last"], how="anti")
        .join(given.select("study", "price").unique(), on="study")
        .filter(price > pl.col("last"))
    )
    return pl.concat([given.select(answers.columns), implied.select("series", "price", quantity=0.0)]).sort(
        "series", "price"
    )


def observe(series: pl.DataFrame, thresholds: Thresholds = STEINS, max_price: float | None = None) -> pl.DataFrame:
    """One row per series. Blanks are skipped, and what a series cannot show is null."""
    price, quantity, spent = pl.col("price"), pl.col("quantity"), pl.col("spent")

    def log_range(column: pl.Expr) -> pl.Expr:
        return (column.last() + LOG_OFFSET).log10() - (column.first() + LOG_OFFSET).log10()

    answers = long_form(series).drop_nulls("quantity").with_columns(spent=price * quantity)
    if max_price is not None:
        answers = answers.filter(price <= max_price)
    each = answers.group_by("series", maintain_order=True).agg(first=quantity.first(), most=spent.max())
    own = answers["series"].rle_id()
    before = pl.col("before")
    after_zeros = pl.all_horizontal(before.shift(back) == 0 for back in range(thresholds.zeros_before_reversal))
    steps = (
        answers.with_columns(first=each["first"].gather(own), most=each["most"].gather(own))
        .with_columns(before=pl.when(pl.col("series").shift() == pl.col("series")).then(quantity.shift()))
        .with_columns(
            bounce=quantity - before > BOUNCE_SIZE * pl.col("first"),
            reversal=(quantity > 0) & after_zeros,
            area=price.diff() * (quantity + before) / 2,
            bought_at=pl.when(quantity > 0).then(price),
            stopped_at=pl.when((quantity == 0) & (before > 0)).then(price),
            peak_at=pl.when(spent >= pl.col("most") * (1 - 1e-12)).then(price),  # 3 at 0.10 ties with 1 at 0.30
        )
        .lazy()
    )
    indices = steps.group_by("series").agg(
        n_prices=pl.len(),
        intensity=quantity.first(),
        bp0=pl.when(quantity.last() == 0).then(pl.col("stopped_at").max()),
        bp1=pl.col("bought_at").max(),
        omax=spent.max().round_sig_figs(12),
        pmax=pl.when(spent.max() > 0).then(pl.col("peak_at").max()).otherwise(0.0),
        auc=(pl.col("area").sum() / (quantity.max() * (price.last() - price.first()))).fill_nan(None),
        trend=(-log_range(quantity) / log_range(price)).round(4).fill_nan(None) + 0.0,
        bounces=pl.col("bounce").sum(),
        reversals=pl.col("reversal").sum(),
    )
    screened = (
        indices.with_columns(bounce=(pl.col("bounces") / (pl.col("n_prices") - 1)).round(4).fill_nan(None))
        .with_columns(
            passes_trend=True if thresholds.trend is None else pl.col("trend") >= thresholds.trend,
            passes_bounce=True if thresholds.bounce is None else pl.col("bounce") <= thresholds.bounce,
            passes_reversals=True if thresholds.reversals is None else pl.col("reversals") <= thresholds.reversals,
        )
        .with_columns(systematic=pl.all_horizontal("passes_trend", "passes_bounce", "passes_reversals"))
    )
    every = series.select("study", "id").with_row_index("series")
    joined = every.join(screened.collect(), on="series", how="left", maintain_order="left")
    return joined.drop("series").with_columns(pl.col("n_prices").fill_null(0), pl.col("systematic").fill_null(False))
