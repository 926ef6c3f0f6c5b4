"""Indices read straight off each person's answers, and Stein's (2015) three screening criteria."""

import polars as pl

from analysis.dataset import long_form

LEAST_TREND, MOST_BOUNCE, BOUNCE_SIZE = 0.025, 0.10, 0.25
LOG_OFFSET = 0.01


def observe(series: pl.DataFrame) -> pl.DataFrame:
    """One row per series. Blanks are skipped, and what a series cannot show is null."""
    price, quantity, spent = pl.col("price"), pl.col("quantity"), pl.col("spent")

    def earlier(column: pl.Expr, steps: int) -> pl.Expr:
        return pl.when(pl.col("series").shift(steps) == pl.col("series")).then(column.shift(steps))

    def log_range(column: pl.Expr) -> pl.Expr:
        return (column.last() + LOG_OFFSET).log10() - (column.first() + LOG_OFFSET).log10()

    steps = (
        long_form(series)
        .lazy()
        .drop_nulls("quantity")
        .with_columns(
            # Rounded so that 3 at 0.10 ties with 1 at 0.30.
            spent=(price * quantity).round_sig_figs(12),
            rise=quantity - earlier(quantity, 1),
            reversal=(quantity > 0) & (earlier(quantity, 1) == 0) & (earlier(quantity, 2) == 0),
            area=(price - earlier(price, 1)) * (quantity + earlier(quantity, 1)) / 2,
            bought_at=pl.when(quantity > 0).then(price),
            stopped_at=pl.when((quantity == 0) & (earlier(quantity, 1) > 0)).then(price),
        )
        .with_columns(
            bounce=pl.col("rise") > BOUNCE_SIZE * quantity.first().over("series"),
            peak_at=pl.when(spent == spent.max().over("series")).then(price),
        )
    )
    indices = steps.group_by("series").agg(
        n_prices=pl.len(),
        intensity=quantity.first(),
        bp0=pl.when(quantity.last() == 0).then(pl.col("stopped_at").max()),
        bp1=pl.col("bought_at").max(),
        omax=spent.max(),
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
