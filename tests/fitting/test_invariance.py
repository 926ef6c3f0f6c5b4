"""What must not matter to a fit: units, the order of rows, and which prices were asked."""

import numpy as np
import polars as pl
import pytest

from demandpool.demand.model.simulate import simulate
from demandpool.demand.results.curves import curves
from demandpool.demand.results.indices import index_draws
from demandpool.demand.results.views import views
from tests.support import PRICES, fit, posterior, truth


@pytest.fixture(scope="module")
def table():
    return simulate(truth(sizes=(60, 50)))[0]


@pytest.fixture(scope="module")
def original(table):
    return fit(table, covariates=["male"])


def test_row_order_changes_nothing_and_the_seed_repeats_the_fit(table, original):
    assert fit(table.sample(fraction=1, shuffle=True, seed=1), covariates=["male"]).result == original.result


def test_the_resolved_spec_repeats_the_fit(table, original):
    assert fit(table, **original.result["spec"]).result == original.result


def test_cents_and_weeks_scale_the_indices(table, original):
    rescaled = fit(table.with_columns(pl.col("price") * 100, pl.col("consumption") * 7), covariates=["male"], seed=2)
    factors = {
        "intensity": 7,
        "alpha": 0.01,
        "pmax": 100,
        "omax": 700,
        "breakpoint": 100,
        "market_pmax": 100,
        "market_omax": 700,
        "median_pmax": 100,
        "median_omax": 700,
    }
    for place in ({"level": "population"}, {"study": "S0"}):
        before, after = (index_draws(views(posterior(each), **place)[0]) for each in (original, rescaled))
        for name, factor in factors.items():
            # Four standard errors of a difference between two shares, each of 1,000 effective draws.
            below = np.mean(after[name][np.isfinite(after[name])] / factor < np.nanmedian(before[name]))
            assert below == pytest.approx(0.5, abs=4 * 0.5 * np.sqrt(2 / 1000)), name
    assert rescaled.result["parameters"] != original.result["parameters"]


def test_stopping_curve_does_not_depend_on_the_price_list():
    design = truth(sizes=(3000,), covariates=[])
    table = simulate(design)[0]
    fixed = {"price_shift": design.price_shift, "knots": [0.6]}
    bands = [
        curves(views(posterior(fit(rows, **fixed)), "population")[0], PRICES).stopped
        for rows in (table, table.filter(pl.col("price").is_in(np.array(PRICES[::2]))))
    ]
    assert bands[1].median == pytest.approx(bands[0].median, abs=0.012)
    assert np.ptp(bands[0].median) > 0.7
    assert bands[0].median == pytest.approx(
        table.group_by("price").agg((pl.col("consumption") == 0).mean()).sort("price")["consumption"].to_list(),
        abs=0.015,
    )
