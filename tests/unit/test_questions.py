"""Contrasts, scenarios and forest plots of a posterior whose draws are all the truth, against simulated people."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from demandpool.demand.model.simulate import draw_answers
from demandpool.demand.results.market import Groups
from demandpool.demand.results.questions import QUESTIONS
from demandpool.errors import InputError, validated
from tests.support import known_posterior, truth

MIXED = np.array([[0.0], [1.0]])


def known(**changes):
    design = truth(sizes=(10, 10), **changes)
    posterior, parameters = known_posterior(design, MIXED)
    posterior.model.variables[0].two_valued = True
    return posterior, parameters


def ask(posterior, question, **fields):
    return validated(QUESTIONS[question], fields).answer(SimpleNamespace(posterior=posterior, stored_curves=b""))


def simulated(posterior, parameters, male):
    prices, random = posterior.model.prices_asked(0).tolist(), np.random.default_rng(0)
    answers = draw_answers(posterior.model, parameters, 0, np.full((300_000, 1), male), random)
    return {price: answers[:, at] for at, price in enumerate(prices)}


def test_contrasts_of_covariates_and_studies():
    posterior, true = known()
    (row,) = ask(posterior, "contrast", name="intensity", covariate=["male:1"], versus_covariate=["male:0"]).rows
    assert (row.ratio.median, row.difference.probability) == (pytest.approx(np.exp(0.2)), 1)
    answer = ask(
        posterior, "contrast", name="alpha", study="s0", versus_study="S1", covariate=["male:1"], ratio_above=9
    )
    assert answer.versus.setting.given == {"male": 1}
    assert answer.rows[0].ratio.median == pytest.approx(np.exp(true.studies[0, -2] - true.studies[1, -2]))
    assert answer.rows[0].ratio.probability == 0

    sides = {"study": "S0", "covariate": ["male:1"], "versus_covariate": ["male:0"]}
    free, dear = ask(posterior, "contrast", name="mean_expenditure", prices=["0,1"], **sides).rows
    men, women = (simulated(posterior, true, male)[1].mean() for male in (1, 0))
    assert dear.ratio.median == pytest.approx(men / women, rel=0.01)
    assert (free.difference.median, free.ratio.median, bool(free.reason)) == (0, None, True)


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"covariate": ["male:2"], "versus_covariate": ["male:0"]}, "No data support"),
        ({"study": "S1", "versus_study": "S0", "covariate": ["male:0"]}, "Nobody in study 'S1' has 'male' 0"),
        ({"level": "study", "versus_level": "population"}, "Name one of the studies"),
        ({}, "the same"),
        ({"versus_study": "S0", "prices": ["1"]}, "takes none"),
        ({"versus_study": "S0", "name": "tau"}, "no index or curve"),
    ],
)
def test_refused_contrasts(fields, words):
    posterior = known()[0]
    only_men = Groups(np.ones(1), np.ones((1, 1)), np.zeros((1, 1, 1)))
    with pytest.raises(InputError, match=words):
        ask(
            replace(posterior, groups=[posterior.groups[0], only_men, posterior.groups[2]]),
            "contrast",
            **{"name": "omax"} | fields,
        )


HAZARD = {"beta0": -1.5, "beta10": 1, "Sigma[1,1]": 1, "log_slope1": None, "tau_log_slope1": None}


@pytest.mark.parametrize("changes", [{}, {"cessation": "hazard", "values": HAZARD}], ids=["breakpoint", "hazard"])
def test_scenarios_match_simulated_people(changes):
    posterior, true = known(**changes)
    people = simulated(posterior, true, 1)
    fall = 1 - people[1].mean() / people[0.4].mean()
    _, men = ask(posterior, "scenarios", study="S0", by="Male", from_price=0.4, to_price=1, cut=fall).scenarios
    assert men.stopped.difference.median == pytest.approx(
        (people[1] == 0).mean() - (people[0.4] == 0).mean(), abs=0.003
    )
    assert men.mean_consumption.relative.median == pytest.approx(-fall, abs=0.003)
    assert men.mean_expenditure.after.median == pytest.approx(people[1].mean(), rel=0.01)
    assert men.price_for_cut.median == pytest.approx(1, rel=0.01)

    again = {"study": "S0", "covariate": ["male:1"], "from_price": 0.4}
    (typical,) = ask(posterior, "scenarios", to_price=men.typical_price_for_cut.median, **again).scenarios
    assert typical.consumption.relative.median == pytest.approx(-fall)
    (out_of_reach,) = ask(posterior, "scenarios", cut=0.99999, **again).scenarios
    assert (out_of_reach.price_for_cut.median, out_of_reach.typical_price_for_cut.defined_share) == (None, 0)


def test_prices_at_which_nearly_nobody_buys_are_marked():
    posterior, true = known()
    buying = {price: (answers > 0).mean() for price, answers in simulated(posterior, true, 1).items()}
    assert buying[0.4] > 0.2
    assert buying[5] < 0.09
    men = {"study": "S0", "covariate": ["male:1"]}
    rows = ask(posterior, "contrast", name="expenditure", prices=["0.4,5"], versus_covariate=["male:0"], **men).rows
    scenarios = [ask(posterior, "scenarios", from_price=0.1, to_price=to, **men).scenarios[0] for to in (0.4, 5)]
    assert [each.few_buyers for each in (*rows, *scenarios)] == [False, True] * 2


def test_forest_rows():
    posterior, true = known()
    found = ask(posterior, "forest", name="log_q0")
    assert [(row.level, row.participants) for row in found.rows] == [
        ("study", 10), ("study", 10), ("population", 20), ("new_study", None)
    ]  # fmt: skip
    assert [row.median for row in found.rows[:3]] == [*true.studies[:, -3], 3]
    index = ask(posterior, "forest", name="intensity", covariate=["male:0"])
    assert [row.median for row in index.rows] == pytest.approx(np.exp([row.median for row in found.rows]))
    men = ask(posterior, "forest", name="log_q0", covariate=["male:1"])
    assert men.rows[0].median == pytest.approx(found.rows[0].median + 0.2)
    posterior.model.terms[0].moderator = True
    assert ask(posterior, "forest", name="log_q0").rows[0].median == pytest.approx(found.rows[0].median + 0.2 * 0.5)
    with pytest.raises(InputError, match="All studies share 'delta'"):
        ask(posterior, "forest", name="delta")


def test_a_pair_of_levels_that_nobody_has_is_refused():
    design = truth(sizes=(10, 10), covariates=[{"name": name, "share": 0.5} for name in ("adult", "retired")])
    posterior = known_posterior(design, np.array([[0.0, 0], [1, 0], [1, 1]]))[0]
    for variable in posterior.model.variables:
        variable.two_valued = True
    assert ask(posterior, "contrast", name="omax", covariate=["adult:1", "retired:1"], versus_covariate=["retired:0"])
    with pytest.raises(InputError, match="Nobody in the fit has 'retired' 1 and 'adult' 0"):
        ask(posterior, "contrast", name="omax", covariate=["adult:1", "retired:1"], versus_covariate=["adult:0"])


def test_only_the_named_curves_are_computed():
    posterior, _ = known()
    (every,) = ask(posterior, "curves", study="S0", prices=["0,1"]).curves
    (some,) = ask(posterior, "curves", study="S0", prices=["0,1"], curve=["stopped", "mean_expenditure"]).curves
    assert (some.stopped, some.mean_expenditure) == (every.stopped, every.mean_expenditure)
    assert (some.consumption, some.mean_consumption, some.reason) == (None, None, None)
    with pytest.raises(InputError, match="no curve 'demand'"):
        ask(posterior, "curves", curve=["demand"])
