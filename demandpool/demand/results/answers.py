"""People's answers as a fit reads them, to set beside what it predicts."""

import numpy as np
import polars as pl

from demandpool.data.dataset import long_form
from demandpool.data.observed import price_lists, with_implied_zeros
from demandpool.demand.model.sample import Sample


def observed_answers(sample: Sample) -> pl.DataFrame:
    """Rows of task, person, study, price, stopped and quantity. A lapse counts as 0, and so does all after stopping."""
    given = with_implied_zeros(long_form(sample.roster), price_lists(sample.roster))
    given = given.filter(pl.col("price") <= (sample.spec.max_price or np.inf))
    if sample.model.stopping_only:
        given = given.with_columns(pl.col("quantity").sign())
    task, price = given["series"].to_numpy().astype(int), given["price"].to_numpy()
    stopped = price >= sample.people.first_zero[task]
    return pl.DataFrame(
        {
            "task": task,
            "person": sample.people.person[task],
            "study": sample.people.study[task],
            "price": price,
            "stopped": stopped.astype(float),
            "quantity": np.where(stopped, 0, given["quantity"].to_numpy()),
        }
    )
