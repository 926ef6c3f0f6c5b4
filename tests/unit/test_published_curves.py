"""Curves and indices under the hazard form and a normal alpha, at known parameter values."""

from itertools import product

import numpy as np
import pytest
from scipy import integrate, stats
from scipy.special import expit

from demandpool.demand.model.simulate import draw_answers
from demandpool.demand.results.curves import curves
from demandpool.demand.results.indices import indices, subgroup_indices
from demandpool.demand.results.views import views
from demandpool.errors import InputError
from tests import brute_force
from tests.support import PRICES, known_posterior, published_truth, truth

CENIC = [0, 0.02, 0.05, *np.arange(1, 11) / 10, 2, 3, 4, 5]
COLLEGE = [0, 0.01, 0.05, 0.13, 0.25, 0.5, 1, 2, 3, 4, 5]
DENSE = [*np.arange(1, 51) / 100, *np.arange(54, 99, 4) / 100, 1, 2, 3, 4, 5]
TABLE_3_EFFECTS = [
    {"name": "young", "share": 0.3, "beta_x": 0.01, "gamma_x": -0.18, "alpha_x": 0.07},
    {"name": "male", "share": 0.5, "beta_x": 0.09, "gamma_x": 0.05, "alpha_x": -0.03},
    {"name": "nonwhite", "share": 0.3, "beta_x": -0.3, "gamma_x": -0.25, "alpha_x": -0.03},
]
# Intensity and alpha, by (young, male, nonwhite).
TABLE_5 = {
    (1, 1, 0): (17.62, 0.55), (1, 1, 1): (13.76, 0.52), (1, 0, 0): (16.69, 0.58), (1, 0, 1): (13.04, 0.55),
    (0, 1, 0): (21.06, 0.47), (0, 1, 1): (16.45, 0.44), (0, 0, 0): (19.95, 0.50), (0, 0, 1): (15.58, 0.47),
}  # fmt: skip
NO_COVARIATES = np.zeros((1, 0))


def population(design, covariates=NO_COVARIATES, **asked):
    return views(known_posterior(design, covariates)[0], "population", **asked)[0]


def test_table_3s_estimates_give_table_5():
    found, _ = known_posterior(published_truth(covariates=TABLE_3_EFFECTS), np.array([*product([0, 1], repeat=3)]))
    subgroups = [
        dict(zip([each.name for each in found.model.variables], levels, strict=True))
        for levels in product([0.0, 1.0], repeat=3)
    ]
    table = {(*index.setting.given.values(), index.name): index.median for index in subgroup_indices(found, subgroups)}
    assert len(table) == 8 * 4
    for subgroup, (intensity, alpha) in TABLE_5.items():
        assert table[*subgroup, "intensity"] == pytest.approx(intensity, rel=0.02)
        assert table[*subgroup, "alpha"] == pytest.approx(alpha, abs=0.015)
    assert table[0, 0, 0, "pmax"] == pytest.approx(1.064, abs=5e-4)  # the table prints 0.50


@pytest.mark.parametrize("variance", [0.5, 1.32, 200])
@pytest.mark.parametrize("price_list", [COLLEGE, CENIC, DENSE], ids=["college", "CENIC", "dense"])
def test_stopping_is_appendix_a_on_the_named_price_list(price_list, variance):
    view = population(published_truth(values={"Sigma[1,1]": variance}), price_list=price_list)
    odds = np.array([brute_force.log_odds(view.market.model, view.market.values[0], p) for p in price_list if p <= 1])
    buying = integrate.quad(lambda z: expit(-odds - z * variance**0.5).prod() * stats.norm.pdf(z), -9, 9, limit=200)[0]
    found = curves(view, [1, 1.5, 6])
    assert found.setting.price_list == price_list
    assert found.stopped.median == [pytest.approx(1 - buying, abs=2e-4)] * 2 + [None]
    assert "only within the price list" in found.reason


def test_the_populations_price_list_is_the_one_that_most_people_answered():
    lists = [("A", 50, COLLEGE), ("B", 30, CENIC), ("C", 30, CENIC)]
    studies = [{"name": name, "participants": count, "prices": prices} for name, count, prices in lists]
    found = [curves(view) for view in views(known_posterior(published_truth(studies=studies), NO_COVARIATES)[0])]
    assert [each.prices for each in found] == [each.setting.price_list for each in found]
    assert [each.prices for each in found] == [CENIC, COLLEGE, CENIC, CENIC, CENIC]


def test_a_price_list_is_refused_where_it_could_have_no_effect():
    with pytest.raises(InputError, match="does not depend on a price list"):
        population(truth(covariates=[]), price_list=CENIC)


def test_a_normal_alpha_has_no_mean_consumption():
    view = population(published_truth())
    found, market_pmax = curves(view), next(index for index in indices(view) if index.name == "market_pmax")
    assert (found.mean_consumption, found.market_elasticity, market_pmax.median) == (None, None, None)
    assert "no mean consumption" in found.reason == market_pmax.reason


def test_a_negative_alpha_has_no_peak():
    found = {index.name: index for index in indices(population(published_truth(values={"alpha0": -0.1})))}
    assert [name for name, index in found.items() if "does not fall" in (index.reason or "")] == [
        "pmax",
        "omax",
        "essential_value",
    ]


def test_with_a_log_alpha_the_hazards_averages_match_simulated_people():
    random = np.random.default_rng(1)
    covariates = np.c_[random.random(400) < 0.5, random.exponential(1, 400)]
    traits = [
        {"name": "male", "beta_x": 1, "gamma_x": 0.5, "alpha_x": -0.6},
        {"name": "drinks", "beta_x": -0.5, "gamma_x": 0.2},
    ]
    values = {"alpha0": None, "log_alpha0": -0.7, "Sigma[3,3]": 0.5, "Sigma[1,3]": 0.5, "Sigma[1,2]": -0.2}
    found, parameters = known_posterior(published_truth(alpha_link="log", covariates=traits, values=values), covariates)
    answers = draw_answers(found.model, parameters, 0, np.tile(covariates, (1000, 1)), random)
    view = views(found, "population")[0]
    at, index = curves(view), {index.name: index.median for index in indices(view)}
    stopped, mean = (answers == 0).mean(axis=0), answers.mean(axis=0)
    assert at.stopped.median == pytest.approx(stopped, abs=0.003)
    assert (
        np.abs(at.mean_consumption.median - mean) < 3 * answers.std(axis=0) / len(answers) ** 0.5 + 0.002 * mean
    ).all()
    assert (at.market_elasticity, "no elasticity" in at.reason) == (None, True)
    assert index["breakpoint"] == PRICES[np.argmax(stopped >= 0.5)]
    assert index["market_pmax"] == PRICES[np.argmax(mean * PRICES)]
