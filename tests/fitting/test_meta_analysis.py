"""Checks, comparisons, moderators and refits, on data simulated from known values."""

import numpy as np
import polars as pl
import pytest
from arviz_stats.base import array_stats

from demandpool.demand.model.person_posterior import locate, log_likelihoods
from demandpool.demand.model.sample import prepare
from demandpool.demand.model.simulate import simulate
from demandpool.demand.model.spec import DemandSpec
from demandpool.demand.results.comparison import Candidate, compare
from demandpool.demand.results.participants.scoring import people_of
from demandpool.demand.results.questions import ContrastQuestion
from demandpool.errors import InputError, validated
from demandpool.meta.random_effects import pool_studies
from tests.support import dataset, find, finished, fit, posterior, published_truth, truth

COVARIATES = [{"name": "male", "share": 0.5, "beta_x": 0.6, "gamma_x": 0.4, "alpha_x": -0.3}, {"name": "noise"}]
DATA = simulate(truth(sizes=(80, 70, 90, 60), covariates=COVARIATES))[0]
YEARS = {"name": "year", "by_study": {"s0": 2010, "S1": 2013, "S2": 2016, "S3": 2022}, "on": ["intensity"]}


@pytest.fixture(scope="module")
def right():
    return fit(DATA, covariates=["male"])


def candidate(name, outcome):
    return Candidate(name, finished(outcome).parsed, np.array([each["elpd"] for each in outcome.participants]))


def test_loo_prefers_the_true_covariates_and_refuses_other_data(right):
    ranking = compare([candidate("wrong", fit(DATA, covariates=["noise"])), candidate("right", right)])
    best, other = ranking.fits
    assert (best.fit, other.elpd_difference < -3 * other.se_difference, other.dic_difference > 0) == (
        "right",
        True,
        True,
    )
    assert "better than" in ranking.statements[0]
    fewer = finished(right).parsed.model_copy(
        update={"answers_hash": prepare([dataset(DATA)], DemandSpec(max_price=3)).answers_hash()}
    )
    with pytest.raises(InputError, match="different data"):
        compare([candidate("right", right), candidate("right", right)._replace(result=fewer)])


def test_loo_is_that_of_arviz_on_many_draws():
    right = fit(DATA, covariates=["male"], robust=False)  # whose stored draws are the likelihood's own posterior
    sample, draws = prepare([dataset(DATA)], DemandSpec(covariates=["male"])), posterior(right).draws
    pointwise = np.array(
        [log_likelihoods(locate(sample.model, sample.people, draws[at])) for at in range(0, len(draws), 3)]
    )
    elpd, _, effective = array_stats.loo(pointwise.T[:, None])
    assert candidate("", right).elpd == pytest.approx(elpd, abs=0.35)
    assert right.result["loo"]["elpd"] == pytest.approx(elpd.sum(), abs=1)
    assert right.result["loo"]["effective_parameters"] == pytest.approx(effective.sum(), rel=0.06)


def test_widening_leaves_loo_as_it_is(right):
    plain = fit(DATA, covariates=["male"], robust=False).result["loo"]
    assert right.result["loo"]["elpd"] == pytest.approx(plain["elpd"], abs=0.1 * plain["se"])


def test_checks_pass_and_show_the_observed_values(right):
    checks, own = right.result["checks"], DATA.filter(study="S1", price=1)["consumption"]
    assert checks["passed"]
    study = find(checks["studies"], study="S1")
    at = study["prices"].index(1)
    assert study["stopped"]["observed"][at] == pytest.approx((own == 0).mean())
    assert study["consumption"]["observed"][at] == pytest.approx(np.exp(own.filter(own > 0).log().mean()))


def test_checks_flag_only_a_distorted_study():
    answer, price = pl.col("consumption"), pl.col("price")
    quitters = pl.when(pl.col("study") == "S1", price >= 0.05, pl.col("id") <= 35).then(0)
    doubled = quitters.when(pl.col("study") == "S1", price == 0.1).then(answer * 2)
    checks = fit(DATA.with_columns(consumption=doubled.otherwise(answer)), covariates=["male"]).result["checks"]
    assert [study["study"] for study in checks["studies"] if not study["passed"]] == ["S1"]
    assert any("consumption among buyers is higher" in each and "price 0.1" in each for each in checks["statements"])
    assert any("share who have stopped" in each for each in checks["statements"])


def test_the_published_preset_with_tasks_that_end_at_a_zero():
    data = simulate(
        published_truth(sizes=(120, 120, 120), values={"Sigma[3,3]": 0.04, "Sigma[1,3]": 0, "Sigma[2,3]": 0})
    )[0]
    data = data.filter(((pl.col("consumption") == 0).cum_sum() <= 2).over("study", "id"))
    outcome = fit(data, preset="published")
    assert outcome.result["checks"]["passed"]
    assert outcome.result["loo"]["elpd"] == pytest.approx(-outcome.result["dic"]["dic"] / 2, abs=4)
    asked = {"name": "stopped", "prices": ["1"], "study": "S0", "versus_study": "S1"}
    (row,) = validated(ContrastQuestion, asked).answer(finished(outcome)).rows
    assert row.difference.lower < 0 < row.difference.upper


def test_scoring_people_of_the_fit_gives_their_estimates(right):
    scores = finished(right).scorer.score(people_of(dataset(DATA)))
    for stored, scored in zip(right.participants, scores, strict=True):
        assert [scored[name] for name in ("id", "omax", "alpha")] == [stored[name] for name in ("id", "omax", "alpha")]


def test_heterogeneity_and_power_scaling(right):
    intensity = find(right.result["heterogeneity"], name="log_q0")
    assert (
        intensity["share_of_variance"]["lower"] < 0.15**2 / (0.15**2 + 0.25) < intensity["share_of_variance"]["upper"]
    )
    assert intensity["new_study"]["lower"] < intensity["population"]["lower"]
    assert find(right.result["prior_sensitivity"], name="gamma_x")["finding"] is None

    # A normal prior and a nearly normal likelihood: doubling the prior's precision has a known effect.
    tight = fit(DATA, covariates=["male"], priors={"gamma_x": {"sd": 0.06}}).result
    found, estimate = find(tight["prior_sensitivity"], name="gamma_x"), find(tight["parameters"], name="gamma_x")
    assert found["finding"] == "prior and data disagree"
    assert found["shift"] == pytest.approx(-np.log(2) * estimate["mean"] * estimate["sd"] / 0.06**2, rel=0.15)


def test_two_step_with_a_moderator_and_studies_that_cannot_speak():
    year = pl.col("study").replace_strict({name.upper(): year for name, year in YEARS["by_study"].items()})
    data = DATA.with_columns(pl.col("consumption") * (0.1 * (year - 2015)).exp())
    data = data.filter((pl.col("study") != "S3") | (pl.col("male") == 1))
    data = pl.concat([data, data.filter(study="S0", id=1).with_columns(study=pl.lit("none"), consumption=0.0)])
    outcome = fit(
        data, kind="two_step", covariates=["male", YEARS | {"by_study": YEARS["by_study"] | {"none": 2015}}], knots=[]
    )
    parameters = outcome.result["parameters"]
    assert outcome.converged
    assert "'none' cannot be fitted alone" in outcome.result["notes"][-1]

    slope = find(parameters, name="gamma_x", term="year")
    assert slope["lower"] < 0.1 < slope["upper"]
    assert slope["one_step"]["median"] == pytest.approx(slope["median"], abs=slope["se"])
    effects = [row for row in parameters if (row["name"], row["term"]) == ("gamma_x", "male")]
    assert [row["study"] for row in effects if row["weight"]] == ["S0", "S1", "S2"]
    assert "do not differ enough" in find(parameters, name="log_q0", study="S3")["reason"]
    means, sds = np.array([[row["mean"], row["sd"]] for row in effects[:3]]).T
    expected = pool_studies(means, sds**2, np.empty((3, 0)), "reml", True, 0.95)
    assert (effects[-1]["mean"], effects[-1]["upper"]) == pytest.approx((expected.estimate, expected.upper))
    for study in ("S0", "S2"):
        own = find(parameters, name="log_q0", study=study)
        assert own["one_step"]["mean"] == pytest.approx(own["mean"], abs=own["sd"])
        assert 0 < own["shrinkage"] <= 1
    intensity = find(outcome.result["indices"], name="intensity", study=None)
    assert intensity["median"] == pytest.approx(intensity["one_step"]["median"], rel=0.1)


def test_leaving_out_finds_the_odd_study_and_the_unsystematic():
    answer = pl.col("consumption")
    odd = pl.when(pl.col("study") == "S2").then(answer * 20)
    rising = odd.when(pl.col("study") == "S0", pl.col("id") <= 5).then(10 + pl.col("price"))
    result = fit(DATA.with_columns(consumption=rising.otherwise(answer)), kind="sensitivity", knots=[]).result
    variations = result["variations"]
    assert [each["study"] for each in variations] == ["S0", "S1", "S2", "S3", None]
    without = variations[2]
    assert without["participants"] == 210
    assert find(without["indices"], name="intensity")["median"] == pytest.approx(np.exp(3), rel=0.2)
    assert find(without["left_out_study"], name="log_q0")["outside"]
    assert "The other studies do not predict the log_q0 of study 'S2'." in result["statements"]
    assert find(variations[-1]["parameters"], name="Sigma[3,3]")["shift"] < -1
