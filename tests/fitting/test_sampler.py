"""The fit keeps going by itself, and says so when that is not enough."""

import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
import pytest

from demandpool.demand.model.naming import named_parameters
from demandpool.demand.model.sample import prepare
from demandpool.demand.model.simulate import simulate
from demandpool.demand.model.spec import DemandSpec
from demandpool.demand.sampler import integration, node_levels
from demandpool.demand.sampler.sampling import sample_posterior
from demandpool.errors import FitError
from demandpool.stan.diagnostics import judge
from demandpool.summaries import ParameterEstimate
from demandpool.verdict import Integration
from tests.support import dataset, fit, posterior, shared, truth


def test_known_values_are_recovered_when_representatives_stand_in():
    values = {"log_slope1": 0.3, "log_slope2": -0.2, "tau_log_slope2": 0.1, "tau_log_delta": 0.05}
    design = truth(sizes=(700, 500, 600, 80, 400), knots=[1], delta_by_study=True, values=values)
    table, true_values = simulate(design)
    shape = {name: getattr(design, name) for name in ("price_shift", "knots", "reference_price")}
    outcome = fit(table, covariates=["male"], delta_by_study=True, **shape)
    assert outcome.converged
    assert outcome.result["diagnostics"]["integration"]["participants_summed"] < 1500
    found = posterior(outcome)
    pairs = zip(named_parameters(found.model, found.draws), named_parameters(found.model, true_values), strict=True)
    scores = np.array([(drawn.values.mean() - true.values) / drawn.values.std() for drawn, true in pairs])
    assert np.abs(scores).max() < 3.5
    assert 0.6 < np.sqrt(np.mean(scores**2)) < 1.3


@pytest.fixture(scope="module")
def table():
    return simulate(truth(sizes=(25,), covariates=[]))[0]


def test_too_coarse_a_rule_is_noticed_and_refined(table, monkeypatch):
    monkeypatch.setattr(
        node_levels.NodeLevels, "nodes", lambda _, level: 2 if level < len(node_levels.GAUSS_ROWS) else 80
    )
    diagnostics = fit(table).result["diagnostics"]
    assert diagnostics["converged"]
    assert diagnostics["integration"]["nodes"] == 80


def test_a_likelihood_that_stan_cannot_start_on_leads_to_direct_sampling(table, monkeypatch):
    data = integration.collapsed_data
    monkeypatch.setattr(integration, "collapsed_data", lambda *given: data(*given) | {"log_likelihood_offset": np.nan})
    diagnostics = fit(table).result["diagnostics"]
    assert (diagnostics["converged"], diagnostics["method"]) == (True, "direct")


def test_more_draws_are_taken_until_there_are_enough(table):
    diagnostics = fit(table, sampler={"draws": 50}).result["diagnostics"]
    assert diagnostics["converged"]
    assert diagnostics["draws"] > 400


def test_the_deadline_keeps_the_draws_that_there_are(table):
    sample, deadline = prepare([dataset(table)], DemandSpec(sampler={"draws": 50})), time.time() + 8

    def dawdle(stage, _):
        if stage == "sampling more":
            time.sleep(max(deadline - time.time(), 0))

    assert not sample_posterior(sample, dawdle, deadline).diagnostics.converged
    with pytest.raises(FitError, match="deadline"):
        sample_posterior(sample, dawdle, deadline)


def test_stopping_mid_run_leaves_no_chain_and_no_file(table, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))

    def stop(stage, _):
        if stage == "sampling" and any("collapsed" in child.name() for child in psutil.Process().children()):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        sample_posterior(prepare([dataset(table)], DemandSpec(sampler={"draws": 10_000})), stop, time.time() + 600)
    assert not [child for child in psutil.Process().children() if "collapsed" in child.name()]
    assert not list(Path(tmp_path).iterdir())


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({}, None),
        ({"r_hat": 1.011}, "R-hat"),
        ({"r_hat": None}, "R-hat"),
        ({"ess_bulk": 399}, "bulk ESS"),
        ({"ess_tail": 399}, "tail ESS"),
        ({"divergences": 3}, "diverged"),
        ({"passed": False}, "not integrated"),
    ],
)
def test_the_verdict_turns_at_the_stated_limits(change, problem):
    good = {"name": "beta0", "label": "", "r_hat": 1.01, "ess_bulk": 400, "ess_tail": 400}
    checked = Integration(
        passed=change.get("passed", True), log_weight_sd=0, draws_checked=1, nodes=1, participants_summed=1
    )
    estimates = [ParameterEstimate(**good), ParameterEstimate(**good | change, study="A")]
    verdict = judge(estimates, change.get("divergences", 2), 4, 2000, checked)
    assert verdict.converged == (problem is None)
    assert [problem in each for each in verdict.problems] == [True] * (problem is not None)


def test_only_the_people_of_a_rare_level_get_more_nodes(monkeypatch):
    rules, data = [], integration.collapsed_data
    monkeypatch.setattr(integration, "collapsed_data", lambda *given: rules.append(given[1]) or data(*given))
    assert fit(shared("data/demand/apt_full_long.csv"), covariates=["gender"]).converged
    rows = np.diff(rules[-1].first_rows)
    assert (rows.max() > 1, rows.mean() < 1.6) == (True, True)
