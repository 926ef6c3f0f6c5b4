"""Curves and indices at known parameter values, against worked values and simulated people."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, optimize, stats

from demandpool.data.covariates import Variable
from demandpool.demand.model.equation import DemandCurve
from demandpool.demand.model.simulate import draw_answers
from demandpool.demand.results.anchoring import Anchors
from demandpool.demand.results.contrasts import contrast
from demandpool.demand.results.curves import curves
from demandpool.demand.results.indices import indices
from demandpool.demand.results.market import Groups, market_of
from demandpool.demand.results.posterior import anchored_draws
from demandpool.demand.results.views import covariate_pairs, views
from demandpool.errors import InputError
from tests import brute_force
from tests.people import draw_people, true_indices
from tests.support import PRICES, from_chain, known_posterior, repeated, truth

TRAITS = [
    {"name": "male", "share": 0.5, "beta_x": 0.8, "gamma_x": 0.5, "alpha_x": -0.6},
    {"name": "drinks", "beta_x": -0.3, "gamma_x": 0.25, "alpha_x": 0.2},
]


def person(intensity, alpha, delta, shape=1):
    return DemandCurve(*np.atleast_1d(alpha, delta, intensity, shape))


@pytest.fixture(scope="module")
def world():
    """Skewed covariates with large effects, and 400,000 people drawn from the model."""
    random = np.random.default_rng(1)
    covariates = np.c_[random.random(400) < 0.5, random.exponential(1.2, 400)]
    design = truth(
        sizes=(10,),
        covariates=TRAITS,
        knots=[0.5],
        values={"log_slope1": 0.2, "log_slope2": -0.3, "shape": 1.6} | from_chain(a_on_c=1.2),
    )
    found, parameters = known_posterior(design, covariates)
    return (
        found,
        parameters,
        covariates,
        draw_answers(found.model, parameters, 0, np.tile(covariates, (1000, 1)), random),
    )


def by_name(view):
    return {index.name: index for index in indices(view)}


def test_worked_pmax_and_omax():
    pmax, omax = person(19.95, 0.5, 3.2).peak()
    assert (pmax[0], omax[0]) == pytest.approx((1.064, 5.669), abs=5e-4)


def test_someone_asked_one_price_spends_most_there_if_they_buy():
    curve, price = person(10, 0.1, 3), np.array(4.0)
    pmax, omax = curve.highest_spending(curve.pmax(), np.array([9, 4, 1]), price, price)
    assert pmax.tolist() == [4, 0, 0]
    assert omax == pytest.approx([4 * 10 * np.exp(3 * (np.exp(-0.4) - 1)), 0, 0])


def test_pmax_and_omax_match_beezdemand():
    """The examples that its manual prints for `GetAnalyticPmax` and `calc_omax_pmax`."""
    base_ten, pmax, omax = 17.19203, 1.238123, 3.100397
    assert np.ravel(person(10, 0.5, 3).peak()) == pytest.approx([pmax, omax], rel=1e-6)
    assert person(10, 0.001 * 10, 3 * np.log(10)).peak()[0] == pytest.approx(base_ten, rel=1e-6)


def test_essential_value_is_in_hursh_silberberg_units():
    assert person(10, 0.001 * 10, 2 * np.log(10)).essential_value() == pytest.approx(1 / (100 * 0.001 * 2**1.5))


@given(st.floats(0.1, 1000), st.floats(1e-4, 100), st.floats(0.5, 12), st.floats(0.5, 3))
def test_spending_peaks_where_elasticity_is_minus_one(intensity, alpha, delta, shape):
    curve = person(intensity, alpha, delta, shape)
    pmax, omax = curve.peak()
    assert np.isnan(pmax[0]) == (delta * shape <= np.e)
    if delta * shape > np.e + 1e-3:
        assert curve.at(pmax).elasticity == pytest.approx(-1, abs=1e-9)
        nearby = pmax * np.array([0.99, 1.01])
        assert (curve.spending(nearby) < omax).all()


@given(st.floats(1e-3, 10), st.floats(0.5, 12), st.floats(0, 0.5), st.floats(0.01, 0.99), st.floats(0.5, 2))
def test_the_price_for_a_cut_cuts_consumption_by_that_much(alpha, delta, start, share, shape):
    curve = person(10, alpha, delta, shape)
    price, wanted = curve.price_for_cut(start, share), (1 - share) * curve.at(start).consumption
    reached = curve.at(price).consumption if np.isfinite(price) else wanted.clip(max=10 * np.exp(-delta))
    assert reached == pytest.approx(wanted)


def test_averages_match_simulated_people(world):
    found, _, _, answers = world
    population = curves(views(found, "population")[0])
    assert population.prices == PRICES
    assert population.stopped.median == pytest.approx((answers == 0).mean(axis=0), abs=0.003)
    error = 3 * answers.std(axis=0) / np.sqrt(len(answers)) + 0.002 * answers.mean(axis=0)
    assert (np.abs(population.mean_consumption.median - answers.mean(axis=0)) < error).all()
    assert 1 < len(found.groups[0].share) < 100


def test_median_peaks_match_simulated_people(world):
    found, parameters, covariates, _ = world
    people = draw_people(
        found.model, parameters, parameters.population, np.tile(covariates, (30, 1)), np.random.default_rng(2)
    )
    true, ours = true_indices(found.model, people), by_name(views(found, "population")[0])
    for name in ("pmax", "omax"):
        assert np.mean(true[name] < ours[f"median_{name}"].median) == pytest.approx(0.5, abs=0.015)


@pytest.mark.parametrize(("sd_c", "a_on_c", "price"), [(0.6, 0.6, 1), (2.2, 1.5, 3), (0.3, -2, 0.1), (1, 2, 5000)])
def test_mean_consumption_matches_adaptive_quadrature(sd_c, a_on_c, price):
    design = truth(sizes=(10,), covariates=[], values=from_chain(sd_c=sd_c, a_on_c=a_on_c))
    found, parameters = known_posterior(design, np.zeros((1, 0)))
    threshold = brute_force.stopping_function(found.model, parameters.population, price)

    def integrand(u, v):
        c, rest = sd_c * u, 0.5 * v
        log_quantity = 3 + 0.1 * c + rest + 3.2 * np.expm1(-np.exp(-0.7 + c) * price)
        buying = stats.norm.logsf(threshold + a_on_c * c - 0.3 * rest)
        return np.exp(log_quantity + 0.2**2 / 2 + buying - (u**2 + v**2) / 2) / (2 * np.pi)

    expected = integrate.cubature(lambda x: integrand(*x.T), [-14, -10], [14, 10], rtol=1e-8).estimate
    assert curves(views(found, "population")[0], [price]).mean_consumption.median[0] == pytest.approx(
        expected, rel=1e-4
    )


def test_market_elasticity_is_the_slope_of_mean_consumption(world):
    view, prices = views(world[0], "population")[0], np.array([0.05, 0.5, 1, 4])
    here, above = curves(view, prices), curves(view, prices * 1.0001)
    slope = np.log(np.divide(above.mean_consumption.median, here.mean_consumption.median)) / np.log(1.0001)
    assert here.market_elasticity.median == pytest.approx(slope, rel=2e-3)
    assert max(here.market_elasticity_stopping.median + here.market_elasticity_buying_less.median) < 0


def test_where_nobody_stops_all_elasticity_is_from_buying_less():
    found, _ = known_posterior(
        truth(sizes=(10,), covariates=[], values={"beta0": -30} | from_chain(sd_c=1e-3)), np.zeros((1, 0))
    )
    at = curves(views(found, "population")[0], [1])
    assert at.market_elasticity_stopping.median == pytest.approx([0], abs=1e-12)
    assert at.market_elasticity_buying_less.median == pytest.approx(at.elasticity.median, rel=1e-3)


def test_where_about_half_never_buy_the_median_peak_is_0_in_just_the_draws_in_which_half_do_not():
    design = truth(sizes=(10,), covariates=[])
    found, parameters = known_posterior(design, np.zeros((5, 0)))
    draws = repeated(parameters, 4)
    draws.population[:, 0] += np.array([-0.4, -0.1, 0.2, 0.6]) - found.model.threshold(parameters.population, [0])
    (view,) = views(replace(found, draws=draws), "population")
    assert (view.market.stopped(np.zeros(1))[:, 0] < 0.5).tolist() == [True, True, False, False]
    assert (view.median_peaks > 0).tolist() == [[True, True, False, False]] * 2


def test_breakpoint_and_market_peak_lie_on_their_curves(world):
    view = views(world[0], "population")[0]
    found = by_name(view)
    assert curves(view, [found["breakpoint"].median]).stopped.median == pytest.approx([0.5], abs=1e-5)
    best = optimize.minimize_scalar(lambda price: -curves(view, [price]).mean_expenditure.median[0], bounds=(0.1, 2))
    assert found["market_pmax"].median == pytest.approx(best.x, rel=0.01)
    assert found["market_omax"].median == pytest.approx(-best.fun, rel=1e-3)
    assert found["pmax"].stopped_at_pmax.median == pytest.approx(curves(view, [found["pmax"].median]).stopped.median[0])


def anchored(design, draws, **gaps):
    """A known posterior whose averages depart from the model's by the same at every price."""
    parameters = repeated(design.draw_studies(np.random.default_rng(0)), draws)
    found, _ = known_posterior(design, np.zeros((5, len(design.model().terms))), parameters)
    kept, levels, terms = len(anchored_draws(draws)), len(found.model.studies) + 2, len(found.model.terms)
    anchors = {
        name: Anchors(np.zeros(1), np.full((kept, levels, 1), gap), np.zeros((kept, terms, 1)))
        for name, gap in gaps.items()
    }
    return replace(found, anchors=anchors)


def test_a_study_with_one_price_is_anchored_and_can_be_set_beside_the_others():
    found = anchored(truth(sizes=(10, 10)), 1100, quantity=0.2, stopped=0.3)
    found.model.studies[1].prices = [1]
    every_price, one_price = views(found, "study")
    ours, modelled = (curves(view, [0.5, 1, 2]) for view in (one_price, replace(one_price, anchored=None)))
    assert ours.mean_consumption.median == pytest.approx(np.exp(0.2) * np.array(modelled.mean_consumption.median))
    assert ours.market_elasticity.median == pytest.approx(modelled.market_elasticity.median)
    (row,) = contrast("stopped", (one_price, every_price), [1], 0, 1).rows
    assert row.first.median == pytest.approx(stats.norm.cdf(stats.norm.ppf(modelled.stopped.median[1]) + 0.3))


@pytest.mark.parametrize(("prices", "gap"), [([0, 0.02, 0.05], -0.4), ([0, 0.02, 0.05], 0.2), ([50, 100], -0.4)])
def test_an_anchored_breakpoint_beyond_the_prices_lies_on_its_curve(prices, gap):
    (view,) = views(anchored(truth(sizes=(10,), prices=prices), 4, stopped=gap), "population")
    found = by_name(view)["breakpoint"]
    assert found.beyond_prices
    assert curves(view, [found.median]).stopped.median == pytest.approx([0.5], abs=1e-5)


def test_given_covariates_are_fixed_and_the_rest_averaged(world):
    found, parameters, covariates, _ = world
    men = np.c_[np.ones(len(covariates)), covariates[:, 1]]
    exact = market_of(
        found.model,
        found.draws,
        found.draws.population,
        Groups(np.full(400, 1 / 400), men, np.zeros((400, 2, 2))),
        PRICES,
    )
    at = curves(views(found, "population", covariates=[("MALE", "1")])[0], [0, 1])
    assert at.setting.given == {"male": 1}
    assert at.mean_consumption.median == pytest.approx(exact.consumption(np.array([0, 1])).mean[0], rel=3e-3)
    assert at.consumption.median[0] == pytest.approx(np.exp(3 + men.mean(axis=0) @ parameters.effects[:, 1]))


@pytest.mark.parametrize(("undefined", "is_null"), [(5, False), (6, True)])
def test_an_index_is_null_where_too_few_draws_have_it(undefined, is_null):
    design = truth(sizes=(10,), covariates=[])
    draws = repeated(design.draw_studies(np.random.default_rng(0)), 100)
    draws.population[:undefined, -1] = np.log(2.5)
    pmax = by_name(views(known_posterior(design, np.zeros((1, 0)), draws)[0], "population")[0])["pmax"]
    assert pmax.defined_share == 1 - undefined / 100
    assert (pmax.median is None) == is_null == ("delta times shape is below e" in (pmax.reason or ""))


def test_the_top_price_is_never_given_as_a_peak():
    found, _ = known_posterior(truth(sizes=(10,), prices=[0.01, 0.05, 0.1], covariates=[]), np.zeros((1, 0)))
    index = by_name(views(found, "population")[0])
    assert index["market_pmax"].median is None
    assert [name for name in index if index[name].beyond_prices] == [
        "intensity",
        "pmax",
        "omax",
        "breakpoint",
        "market_intensity",
        "median_pmax",
        "median_omax",
    ]


def test_one_study_has_no_new_study(world):
    assert [view.level for view in views(world[0])] == ["population", "study"]
    (view,) = views(world[0], "new_study")
    assert curves(view).consumption is None
    assert {(index.median, index.reason) for index in indices(view)} == {(None, curves(view).reason)}


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"study": "S9"}, "no study 'S9'. It has 'S0'"),
        ({"study": "S0", "level": "population"}, "level=study"),
        ({"covariates": [("age", 3)]}, "no covariate 'age'"),
        ({"covariates": [("male", "yes")]}, "takes a number"),
        ({"covariates": [("male", 1e9)]}, "takes a number near"),
        ({"covariates": [("male", 1), ("Male", 0)]}, "twice"),
    ],
)
def test_a_view_that_does_not_exist_is_refused(world, asked, message):
    with pytest.raises(InputError, match=message):
        views(world[0], **asked)


def test_names_and_levels_may_hold_colons(world):
    model = world[0].model.model_copy(update={"variables": [Variable(name="time: start"), Variable(name="slot")]})
    assert covariate_pairs(model, ["time: start:3", "slot:9:30"]) == [("time: start", "3"), ("slot", "9:30")]
