"""Who bought after a zero. No rule for such answers uses all of them, so the person's row has to say so."""

from typing import Any

import numpy as np
import polars as pl


def lapses(answers: pl.DataFrame, count: int, max_price: float | None) -> list[dict[str, Any]]:
    """For each of `count` series, from all its answers in the order of their prices."""
    price, quantity = pl.col("price"), pl.col("quantity")
    last_purchase = pl.when(quantity > 0).then(price).max().over("series")
    zeros = answers.filter(price <= (max_price or np.inf)).filter(quantity == 0, price < last_purchase)
    found = dict(zeros.group_by("series").agg("price").rows())
    return [{"bought_after_zero": series in found, "lapse_prices": found.get(series, [])} for series in range(count)]
