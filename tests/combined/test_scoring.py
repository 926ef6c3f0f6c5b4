"""Scores, predictions and moments, against brute-force integration."""

import json
from functools import cache

import numpy as np
import pytest

from demandpool.combined.sample import rows_of
from demandpool.combined.scoring import SubjectRows, ids_without_rows, score
from demandpool.combined.spec import CombinedSpec
from demandpool.combined.stored import FittedModel
from demandpool.errors import InputError, LimitError
from tests.combined.cases import fit, parameters, table
from tests.combined.oracle import Oracle
from tests.reference.simulate import simulated

CASES = {
    "poisson": {},
    "weibull": {"alpha": 4, "rho": 1.5, "subjects": 150},
    "bernoulli": {"level": 2, "sd": 2.5, "subjects": 200, "visits": 8, "mu": 0.85},
    "binomial": {"level": 1, "phi": 3},
    "poisson slope": {"slope_sd": 0.2},
}
NEXT = {"arm": 1, "week": 7}


@cache
def case(name):
    family = name.split()[0]
    frame, spec = simulated(family, seed=3, **CASES[name])
    spec |= {"slope": "week"} if "slope" in name else {}
    outcome = fit(frame, **spec)
    assert outcome.converged
    assert not outcome.result["on_boundary"]
    future = NEXT | {"poisson": {"days": 2}, "binomial": {"tries": 12}}.get(family, {})
    return frame, spec, outcome, Oracle.of(family, outcome), future


def own_rows(frame, subject=2):
    return frame.filter(id=subject).to_dicts()


def scored(outcome, **asked):
    return score(FittedModel.from_bytes(outcome.posterior), SubjectRows(**asked))


@pytest.mark.parametrize("name", CASES)
def test_effects_and_leave_one_out_checks(name):
    frame, _, outcome, oracle, _ = case(name)
    rows = own_rows(frame)
    (found,) = scored(outcome, rows=rows).subjects
    weights, log_likelihood = oracle.posterior(rows)
    assert found.log_likelihood == pytest.approx(log_likelihood, abs=1e-5)
    for effect, stored, values in zip(found.effects, outcome.participants[1]["effects"], oracle.grid(), strict=False):
        mean = weights @ values
        assert (effect.mean, effect.se_plug_in) == pytest.approx(
            (mean, (weights @ (values - mean) ** 2) ** 0.5), abs=1e-4
        )
        assert (effect.mean, effect.se) == pytest.approx((stored["mean"], stored["se"]), rel=1e-3)
    for index, (row, observation) in enumerate(zip(rows, found.observations, strict=True)):
        others = oracle.posterior(rows[:index] + rows[index + 1 :])[0]
        chance = others @ oracle.chance(row)
        upper = others @ oracle.above(row, row["y"]) + chance / 2 * (name != "weibull")
        assert (observation.log_cpo, observation.upper_tail) == pytest.approx((np.log(chance), upper), abs=1e-3)


@pytest.mark.parametrize("name", ["poisson", "weibull", "binomial"])
def test_intervals_for_theta_invert_its_posterior(name):
    frame, _, outcome, oracle, _ = case(name)
    rows, known = own_rows(frame), json.loads(outcome.posterior)
    known["points"] = [known["centre"]]
    theta = (
        score(FittedModel.from_bytes(json.dumps(known).encode()), SubjectRows(rows=rows))
        .subjects[0]
        .observations[0]
        .theta
    )
    shares = [oracle.theta_below(rows[0], rows[1:], end) for end in (theta.lower, theta.upper)]
    assert shares == pytest.approx([0.025, 0.975], abs=5e-4)
    widened = outcome.participants[1]["observations"][0]["theta"]
    assert widened["lower"] < theta.lower < theta.upper < widened["upper"]


@pytest.mark.parametrize("known", [True, False])
@pytest.mark.parametrize("name", CASES)
def test_predictive_distribution(name, known):
    frame, _, outcome, oracle, future = case(name)
    rows = own_rows(frame) if known else []
    (found,) = scored(outcome, rows=rows, future=[future | {"id": 2}], at=[0, 1, 3]).predictions
    weights = oracle.posterior(rows)[0]
    assert found.rows_observed == len(rows)
    for each in found.probabilities:
        above = weights @ oracle.above(future, each.value)
        assert (each.above.estimate, each.at_most.estimate) == pytest.approx((above, 1 - above), abs=2e-5)
        if name != "weibull":
            assert each.exactly.estimate == pytest.approx(weights @ oracle.chance(future, each.value), abs=2e-5)
    for share, value in {0.025: found.lower, 0.5: found.median, 0.975: found.upper}.items():
        reached = 1 - weights @ oracle.above(future, value)
        if name == "weibull":
            assert reached == pytest.approx(share, abs=1e-4)
        else:
            assert reached - weights @ oracle.chance(future, value) < share <= reached
    means, variances = conditional_moments(oracle, future)
    mean = weights @ means
    own, whole = weights @ (means - mean) ** 2, weights @ variances
    assert found.mean == pytest.approx(mean, rel=1e-4)
    assert found.sd**2 - found.mean_se**2 == pytest.approx(whole, rel=1e-3)
    assert found.mean_se**2 > own


def conditional_moments(oracle, row):
    if oracle.family == "weibull":
        return oracle.times(row).stats()
    if oracle.family == "poisson":
        return oracle.kappa(row), oracle.kappa(row) + oracle.kappa(row) ** 2 / oracle.values["alpha"]
    chances = np.array(oracle.chances(row, row.get("tries", 1)))
    outcomes = np.arange(len(chances))
    return outcomes @ chances, outcomes**2 @ chances - (outcomes @ chances) ** 2


@pytest.mark.parametrize("name", CASES)
def test_marginal_moments(name):
    _, _, outcome, oracle, future = case(name)
    profile = [future | {"week": 0}, future]
    found, weights = scored(outcome, profiles=[profile]).moments[0], oracle.grid()[2]
    means, variances = np.array([conditional_moments(oracle, row) for row in profile]).transpose(1, 0, 2)
    covariance = np.cov(means, aweights=weights, ddof=0) + np.diag(variances @ weights)
    assert [each.estimate for each in found.mean] == pytest.approx(means @ weights, rel=1e-5)
    assert [each.estimate for each in found.variance] == pytest.approx(np.diag(covariance), rel=1e-5)
    assert found.correlation[0][1] == pytest.approx(covariance[0, 1] / np.diag(covariance).prod() ** 0.5, rel=1e-5)


def test_moments_of_log_times_match_a_large_sample():
    _, _, outcome, oracle, future = case("weibull")
    found, random, (intercepts, _, weights) = (
        scored(outcome, profiles=[[future] * 2]).moments[1],
        np.random.default_rng(1),
        oracle.grid(),
    )
    kappa = oracle.kappa(future)[random.choice(len(intercepts), 400_000, p=weights)]
    theta = random.gamma(oracle.values["alpha"], 1 / oracle.values["alpha"], (2, len(kappa)))
    logs = np.log(random.standard_exponential(theta.shape) / (theta * kappa)) / oracle.values["rho"]
    ours = found.mean[0].estimate, found.variance[0].estimate, found.correlation[0][1]
    assert ours == pytest.approx((logs.mean(), logs.var(), np.corrcoef(logs)[0, 1]), abs=0.01)


def test_standard_error_of_a_marginal_mean_is_that_of_its_coefficient():
    frame, spec = simulated("poisson")
    outcome = fit(frame, **spec, normal=False, profiles=[[{"arm": 0, "week": 0, "days": 1}]])
    intercept, (mean,) = parameters(outcome)["(Intercept)"], outcome.result["moments"][0]["mean"]
    assert (mean["estimate"], mean["se"]) == pytest.approx(
        np.exp(intercept["mean"]) * np.array([1, intercept["sd"]]), rel=1e-3
    )


def test_a_censored_spell_is_continued():
    frame, _, outcome, oracle, _ = case("weibull")
    spell = frame.filter(ended=0).row(0, named=True)
    rows = own_rows(frame, spell["id"])
    (found,) = scored(outcome, rows=rows, future=[spell | {"elapsed": spell["y"]}], at=[0.01, 4]).predictions
    later = oracle.posterior(rows)[0] @ (oracle.above(spell, 4) / oracle.above(spell, spell["y"]))
    assert [each.above.estimate for each in found.probabilities] == pytest.approx([1, later], abs=1e-5)
    assert found.lower > spell["y"]
    with pytest.raises(InputError, match="censored rows"):
        scored(outcome, future=[spell | {"elapsed": spell["y"]}])


def test_a_binary_outcome_has_no_theta_unless_phi_is_assumed():
    frame, spec, outcome, _, _ = case("bernoulli")
    assert all(row["theta"] is None for each in outcome.participants for row in each["observations"])
    assert "phi" not in parameters(outcome)
    assumed = fit(frame, **spec, phi=3)
    assert any("assumed phi of 3" in note for note in assumed.result["notes"])
    first, second = (each.participants[0]["effects"][0] for each in (assumed, outcome))
    assert (first["mean"], first["se"]) == pytest.approx((second["mean"], second["se"]), rel=1e-3)
    assert 0 < assumed.participants[0]["observations"][0]["theta"]["mean"] < 1


def test_stored_rows_predict_as_posted_ones_do():
    frame, spec, outcome, _, future = case("poisson")
    asked = SubjectRows(future=[future | {"id": 2}, future | {"id": "nobody"}, future | {"id": "5"}])
    ids = ids_without_rows(FittedModel.from_bytes(outcome.posterior), asked)
    rows = rows_of([table(frame)], CombinedSpec(**spec), ids)
    stored = scored(outcome, rows=rows, future=asked.future).predictions
    assert [(each.id, each.rows_observed) for each in stored] == [("2", 6), ("nobody", 0), ("5", 6)]
    unnamed = scored(outcome, rows=frame.filter(id=5).drop("id").to_dicts(), future=[future]).predictions
    assert stored[2].mean == pytest.approx(unnamed[0].mean, rel=1e-6)
    assert rows_of([table(frame)], CombinedSpec(**spec), ["nobody"]) == []


ROW = {"id": 1, "arm": 0, "week": 1, "days": 1, "y": 2}


@pytest.mark.parametrize(
    ("asked", "message", "field"),
    [
        ({}, "Give `rows`", "rows"),
        ({"rows": [ROW, ROW | {"y": -1}]}, "Row 2 of `rows`, column 'y': '-1' is negative", "rows.1.y"),
        ({"rows": [ROW | {"week": "soon"}]}, "'soon' is not a number", "rows.0.week"),
        ({"future": [{"arm": 1, "days": 1}]}, "blank or missing", "future.0.week"),
        ({"rows": [ROW], "future": [ROW | {"id": None}]}, "every row, or of none", "future.0.id"),
        ({"future": [ROW], "at": [1.5]}, "not a whole number", "at.0"),
    ],
)
def test_bad_requests_name_their_place(asked, message, field):
    with pytest.raises(InputError, match=message) as caught:
        scored(case("poisson")[2], **asked)
    assert caught.value.place["field"] == field


def test_a_request_that_would_take_long_is_refused():
    outcome = case("binomial")[2]
    with pytest.raises(LimitError, match="parts"):
        scored(outcome, future=[NEXT | {"tries": 1000}] * 500)


def test_a_later_format_is_refused_by_name():
    later = json.loads(case("poisson")[2].posterior)
    later["format"] += 1
    with pytest.raises(InputError, match="combined model has format"):
        FittedModel.from_bytes(json.dumps(later).encode())
