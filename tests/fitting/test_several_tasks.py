"""The same people under several conditions. test_against_plain_stan.py holds the posterior to its definition."""

import numpy as np
import pytest
from scipy import stats
from scipy.special import logsumexp

from demandpool.demand.model.parameters import Regressions, TaskParameters
from demandpool.demand.model.person_posterior import across_draws, locate
from demandpool.demand.model.repeated import Propagation
from demandpool.demand.model.sample import prepare
from demandpool.demand.model.spec import DemandSpec
from demandpool.demand.results.curves import curve_draws
from demandpool.demand.results.views import views
from tests.real_answers import posterior_of
from tests.support import dataset, find, fit, posterior, shared
from tests.trials import EFFECTS, OWN, SHARED, SPEC, trial


@pytest.fixture(scope="module")
def table():
    return trial(90, seed=3)


@pytest.fixture(scope="module")
def outcome(table):
    return fit(table, **SPEC)


def test_known_effects_and_reliabilities_are_recovered(table, outcome):
    assert outcome.converged
    assert Regressions.of(SHARED + OWN).var_a == pytest.approx(1, abs=1e-3)
    true = {
        (name, term): each
        for term, row in EFFECTS.items()
        for name, each in zip(["beta_x", "gamma_x", "alpha_x"], row, strict=True)
    }
    for at, part in enumerate(["stopping", "intensity", "alpha"]):
        true[f"reliability_{part}", None] = SHARED[at, at] / (SHARED + OWN)[at, at]
    found = [find(outcome.result["parameters"], name=name, term=term) for name, term in true]
    scores = [(each["mean"] - value) / each["sd"] for each, value in zip(found, true.values(), strict=True)]
    assert np.abs(scores).max() < 3.3
    assert 0.5 < np.std(scores) < 1.4


def test_people_and_tasks_are_counted_apart_and_each_person_has_one_elpd(table, outcome):
    (study,) = outcome.result["studies"]
    assert (study["participants"], study["tasks"]) == (90, table.n_unique(["id", "visit"]))
    terms = [each["elpd"] for each in outcome.participants if each["elpd"] is not None]
    assert (len(terms), sum(terms)) == (90, pytest.approx(outcome.result["loo"]["elpd"]))


def test_propagation_gives_each_persons_likelihood(table, outcome):
    """Against importance sampling of the effects that their tasks share."""
    sample, at = prepare([dataset(table)], DemandSpec(**SPEC)), posterior(outcome).draws.mean()
    state = Propagation.settled(sample.model, sample.people[sample.people.person < 8], at)
    people, ((means,), (covariances,)), count = state.people, state.of_persons().moments(), 4000
    proposals = [stats.multivariate_t(*each, df=8, seed=1) for each in zip(means, covariances, strict=True)]
    effects = np.stack([each.rvs(count) for each in proposals], axis=1)
    given = TaskParameters.of(at.repeated(count), effects[:, people.person], np.zeros((len(people), 3, 3)))

    log_weights = stats.multivariate_normal(cov=at.person_covariance).logpdf(effects)
    log_weights -= np.column_stack([each.logpdf(effects[:, who]) for who, each in enumerate(proposals)])
    for grid in across_draws(sample.model, locate(sample.model, people, given.mean()), given):
        np.add.at(log_weights, (grid.people.draw, grid.people.person), grid.integral()[0])
    assert state.swept()[1][0] == pytest.approx(logsumexp(log_weights, axis=0) - np.log(count), abs=0.03)


def test_anchoring_does_not_mistake_who_dropped_out_for_a_fall():
    """Nearly half are gone by the last visit, and they took most."""
    stayed, everyone = trial(250, seed=4, dropping_out=0.45), trial(250, seed=4, dropping_out=0)
    last = {"visit": 3, "arm": "control"}
    (view,) = views(posterior_of(stayed, **SPEC), "population", None, last.items())
    draws = curve_draws(view, np.zeros(1), ["mean_consumption"])["mean_consumption"]
    observed, true = (each.filter(price=0, **last)["quantity"].mean() for each in (stayed, everyone))
    assert abs(draws.mean() - true) < 2 * draws.std() < true - observed


def test_three_monkeys_under_nine_conditions_converge():
    outcome = fit(shared("data/demand/ko_long.csv"), covariates=["drug", {"name": "dose", "transform": "log"}])
    assert outcome.converged
    assert find(outcome.result["parameters"], name="gamma_x", term="log(dose)")["upper"] < 0  # more of a weaker dose
