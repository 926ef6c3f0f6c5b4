"""Hold default fits to people's answers themselves. Tests and benchmarks do this to real and to realistic data."""

import time
from typing import NamedTuple

import numpy as np
import polars as pl

from demandpool.demand.model.naming import named_parameters
from demandpool.demand.model.sample import prepare
from demandpool.demand.model.spec import DemandSpec
from demandpool.demand.results.curves import curve_draws
from demandpool.demand.results.indices import index_draws
from demandpool.demand.results.views import views
from demandpool.demand.sampler.sampling import sample_posterior
from tests.support import dataset

BOOTSTRAPS, LEAST_BUYING = 2000, 0.1


def posterior_of(table, **spec):
    """Without the checks and participants of a whole fit."""
    sample = prepare([dataset(table)], DemandSpec(**spec))
    return sample_posterior(sample, lambda *_: None, time.time() + 600).posterior(sample)


def by_price(table):
    """The prices at which a tenth buy, and the answers there as (people, prices)."""
    wide = table.sort("price").pivot("price", index="id", values="quantity").drop("id")
    answers = wide.to_numpy().astype(float)
    enough = (answers > 0).sum(axis=0) >= LEAST_BUYING * np.isfinite(answers).sum(axis=0)
    return np.array(wide.columns, float)[enough], answers[:, enough]


def changes(means):
    return means[..., 1:] / means[..., :-1] - 1


class Agreement(NamedTuple):
    """For each price, or each step between two."""

    means: np.ndarray  # within two bootstrap SEs of the observed
    changes: np.ndarray
    unfounded_rises: np.ndarray  # the fit rises, and the answers do not by two SEs


def agreement(view, table):
    prices, answers = by_price(table)
    resampled = np.random.default_rng(0).multinomial(len(answers), [1 / len(answers)] * len(answers), BOOTSTRAPS)
    bootstrap = resampled @ np.nan_to_num(answers) / (resampled @ np.isfinite(answers))
    observed, draws = np.nanmean(answers, axis=0), curve_draws(view, prices, ["mean_consumption"])["mean_consumption"]
    fitted, change_se = np.median(draws, axis=0), np.nanstd(changes(bootstrap), axis=0)
    return Agreement(
        np.abs(fitted - observed) <= 2 * bootstrap.std(axis=0),
        np.abs(np.median(changes(draws), axis=0) - changes(observed)) <= 2 * change_se,
        (changes(fitted) > 1e-9) & (changes(observed) < 2 * change_se),
    )


def resampled(table, people, random):
    """With replacement, so that the whole file is the population."""
    chosen = pl.DataFrame({"id": random.choice(table["id"].unique().sort(), people), "new": np.arange(people)})
    return chosen.join(table, on="id", maintain_order="left_right").drop("id").rename({"new": "id"})


def with_random_column(table, name, values, random):
    ids = table["id"].unique().sort()
    return table.join(pl.DataFrame({"id": ids, name: random.choice(values, len(ids))}), on="id", maintain_order="left")


def population_draws(posterior):
    parameters = {each.name: each.values for each in named_parameters(posterior.model, posterior.draws)}
    return parameters | index_draws(views(posterior, "population")[0])


def ends(draws):
    """The 95% interval, with the median between; NaN where a fit would report none."""
    if np.isfinite(draws).mean() < 0.95:
        return np.full((3, *draws.shape[1:]), np.nan)
    return np.nanquantile(draws, [0.025, 0.5, 0.975], axis=0)
