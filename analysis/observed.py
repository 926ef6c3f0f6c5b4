"""Indices read straight off each person's answers, and Stein's (2015) three screening criteria."""

import polars as pl

from analysis.dataset import long_form

LEAST_TREND, MOST_BOUNCE, BOUNCE_SIZE = 0.025, 0.10, 0.25
LOG_OFFSET = 0.01


def observe(series: pl.DataFrame) -> pl.DataFrame:
    """One row per series. Blanks are skipped, and what a series cannot show is null."""
    price, quantity, spent = pl.col("price"), pl.col("quantity"), pl.col("spent")

    def log_range(column: pl.Expr) -> pl.Expr:
        return (column.last() + LOG_OFFSET).log10() - (column.first() + LOG_OFFSET).log10()

    answers = long_form(series).drop_nulls("quantity").with_columns(spent=price * quantity)
    each = answers.group_by("series", maintain_order=True).agg(first=quantity.first(), most=spent.max())
    own = answers["series"].rle_id()
    before = pl.col("before")
    steps = (
        answers.with_columns(first=each["first"].gather(own), most=each["most"].gather(own))
        .with_columns(before=pl.when(pl.col("series").shift() == pl.col("series")).then(quantity.shift()))
        .with_columns(
            bounce=quantity - before > BOUNCE_SIZE * pl.col("first"),
            reversal=(quantity > 0) & (before == 0) & (before.shift() == 0),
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
            passes_trend=pl.col("trend") >= LEAST_TREND,
            passes_bounce=pl.col("bounce") <= MOST_BOUNCE,
            passes_reversals=pl.col("reversals") == 0,
        )
        .with_columns(systematic=pl.all_horizontal("passes_trend", "passes_bounce", "passes_reversals"))
    )
    every = series.select("study", "id").with_row_index("series")
    joined = every.join(screened.collect(), on="series", how="left", maintain_order="left")
    return joined.drop("series").with_columns(pl.col("n_prices").fill_null(0), pl.col("systematic").fill_null(False))
