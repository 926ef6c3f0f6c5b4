"""Default fits of answers that do not follow the model. `make bench` does the same at length, on public data."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from scipy.stats import spearmanr

from demandpool.data.observed import observe
from demandpool.demand.results.curves import curve_draws, curves
from demandpool.demand.results.indices import index_draws
from demandpool.demand.results.views import views
from tests.real_answers import (
    agreement,
    by_price,
    changes,
    ends,
    population_draws,
    posterior_of,
    resampled,
    with_random_column,
)
from tests.realistic import PRICES, realistic_answers
from tests.support import dataset, find, fit, posterior, shared

INDICES = ["intensity", "alpha", "pmax", "omax", "median_pmax", "median_omax", "breakpoint", "essential_value"]


@pytest.fixture(scope="module")
def table():
    return realistic_answers(900, seed=1)


@pytest.fixture(scope="module")
def outcome(table):
    return fit(table, covariates=["male"])


@pytest.fixture(scope="module")
def population(outcome):
    return views(posterior(outcome), "population")[0]


def assert_follows(view, table):
    found = agreement(view, table)
    assert (found.means.mean() >= 0.9, found.changes.mean() >= 0.9, found.unfounded_rises.any()) == (True, True, False)


def test_mean_consumption_follows_the_answers_where_the_model_alone_does_not(table, population):
    assert_follows(population, table)
    assert agreement(replace(population, anchored=None), table).changes.mean() < 0.7


@pytest.mark.parametrize("male", [0, 1])
def test_so_does_each_subgroups(table, outcome, male):
    assert_follows(views(posterior(outcome), "population", None, [("male", male)])[0], table.filter(male=male))


def test_so_does_each_studys_whatever_its_prices():
    lists = {"A": PRICES, "B": PRICES[::2] * 1.1, "C": PRICES[2:]}
    pool = pl.concat(
        realistic_answers(150, seed, prices).with_columns(study=pl.lit(name))
        for seed, (name, prices) in enumerate(lists.items())
    )
    for view in views(posterior_of(pool), "study"):
        assert_follows(view, pool.filter(study=view.study))


def test_a_rise_stands_only_where_the_answers_clearly_show_it(table):
    distrusted = table.with_columns(quantity=pl.when(pl.col("id") % 3 == 0, price=0).then(0).otherwise("quantity"))
    rises = np.diff(curves(views(posterior_of(distrusted))[0]).mean_consumption.median) > 0
    assert np.flatnonzero(rises).tolist() == [0]


def test_real_drinkers_are_followed_and_spend_most_near_5():
    table = pl.read_csv(shared("data/demand/apt_full_long.csv"), columns=["id", "price", "quantity"])
    (view,) = views(posterior_of(table), "population")
    assert_follows(view, table)
    assert np.median(index_draws(view)["market_pmax"]) == pytest.approx(5, abs=0.5)


def test_anchored_indices_lie_on_the_anchored_curves(population):
    draws, market = index_draws(population), population.thinned_market()
    for draw in (0, 500):
        prices = draws["market_pmax"][draw] * np.array([1, 0.97, 1.03])
        spending = market.consumption(prices).mean[draw] * prices
        assert (spending[0], spending.argmax()) == (pytest.approx(draws["market_omax"][draw]), 0)
        assert market.stopped(draws["breakpoint"][[draw]])[draw] == pytest.approx(0.5, abs=1e-3)
        cut = market.price_for_cut(1, 0.25)[draw]
        assert changes(market.consumption(np.array([1, cut])).mean[draw]) == pytest.approx(-0.25, abs=1e-3)
    assert not np.isin(draws["market_pmax"], market.model.knots).any()


def test_anchored_elasticity_is_the_slope_of_the_anchored_curve_within_the_prices_and_beyond(population):
    prices = np.array([0.7, 3.3, 9, 25])
    here, above = (curve_draws(population, each) for each in (prices, prices * 1.0001))
    slope = np.log(above["mean_consumption"] / here["mean_consumption"]) / np.log(1.0001)
    assert here["market_elasticity"] == pytest.approx(slope, abs=5e-3, rel=5e-3)
    assert np.all(np.diff(curves(population, np.geomspace(0.01, 40, 200)).stopped.median) >= 0)


def test_people_are_ranked_as_by_their_answers_and_the_median_is_theirs(table, outcome):
    omax = [each["omax"]["median"] for each in outcome.participants]
    assert spearmanr(omax, observe(dataset(table).series)["omax"])[0] > 0.95
    median = find(outcome.result["indices"], name="median_omax", level="population")
    assert median["lower"] < np.median(omax) < median["upper"]


def test_one_absurd_person_moves_nothing_far(table, outcome):
    absurd = table.with_columns(quantity=pl.when(id=1).then(1000).otherwise("quantity"))
    before, after = population_draws(posterior(outcome)), population_draws(posterior_of(absurd, covariates=["male"]))
    assert max(abs(np.nanmedian(after[n]) - np.nanmedian(before[n])) / np.nanstd(before[n]) for n in INDICES) < 0.5


def test_intervals_hold_the_whole_populations_values(table, outcome):
    whole, (prices, answers), held, steps = population_draws(posterior(outcome)), by_price(table), [], []
    for seed in range(8):
        found = posterior_of(resampled(table, 120, np.random.default_rng(seed)))
        draws = population_draws(found)
        held += [ends(draws[name])[0] < np.nanmedian(whole[name]) < ends(draws[name])[2] for name in INDICES]
        lower, _, upper = ends(changes(curve_draws(views(found)[0], prices)["mean_consumption"]))
        steps += [*((lower <= changes(answers.mean(axis=0))) & (changes(answers.mean(axis=0)) <= upper))]
    assert (np.mean(held) > 0.85, np.mean(steps) > 0.85) == (True, True)


def test_the_sandwich_widens_what_the_model_is_too_sure_of(table):
    robust, modelled = (population_draws(posterior_of(table, robust=each))["delta"].std() for each in (True, False))
    assert modelled < robust / 1.5


def test_studies_made_at_random_do_not_differ(table):
    found = posterior_of(with_random_column(table, "study", list("ABCDEF"), np.random.default_rng(0)))
    lower, _, upper = ends(found.draws.tau)
    assert np.median(lower / upper) < 0.03  # as where the likelihood is highest at 0
