"""Maximum likelihood on simulated data, where the truth or another route to the answer is known."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from benchmarks.combined import coverage
from demandpool.combined.fitting import crude_coefficients
from demandpool.combined.likelihood import log_likelihood, surface
from demandpool.combined.outliers import holm
from demandpool.combined.quadrature import AdaptiveRule
from demandpool.combined.sample import prepare
from demandpool.combined.spec import CombinedSpec
from tests.combined.cases import EPILEPSY, fit, parameters, public, table
from tests.combined.oracle import Oracle
from tests.reference.simulate import simulated
from tests.support import find

FAMILIES = ["poisson", "weibull", "bernoulli", "binomial"]


@settings(max_examples=16)
@given(st.sampled_from(FAMILIES), st.booleans(), st.sampled_from([0, 1, 2]), st.integers(0, 1000))
def test_derivatives_match_differences(family, conjugate, effects, seed):
    frame, spec = simulated(family, subjects=12, visits=4, seed=1)
    spec |= {"conjugate": conjugate, "normal": effects > 0, "slope": "week" if effects == 2 else None}
    sample = prepare([table(frame)], CombinedSpec(**spec))
    model, random = sample.model, np.random.default_rng(seed)
    point = np.append(crude_coefficients(model, sample.rows), random.normal(0.5, 0.5, model.size - model.coefficients))
    rule, step = AdaptiveRule(model, sample.rows), 1e-5 * random.standard_normal(model.size)
    rule.refine(point, 1e-8)
    here, ahead, behind = (surface(rule, point + sign * step) for sign in (0, 1, -1))
    assert here.value == pytest.approx(log_likelihood(rule, point))
    assert (ahead.value - behind.value) / 2 == pytest.approx(here.gradient @ step, rel=1e-4, abs=1e-9)
    assert (ahead.gradient - behind.gradient) / 2 == pytest.approx(here.hessian @ step, rel=1e-3, abs=1e-8)


def test_a_posterior_with_two_peaks_is_integrated():
    rows = [{"id": 1, "arm": 0, "week": 0, "y": 0}] * 4
    frame, spec = simulated("bernoulli")
    sample = prepare([table(pl.concat([pl.DataFrame(rows), frame.filter(pl.col("id") > 1)]))], CombinedSpec(**spec))
    point = np.append(np.linalg.solve(sample.coding.basis, [8, 0, 0]), [np.log(4), 3])
    rule = AdaptiveRule(sample.model, sample.rows.of(np.array([0])))
    rule.refine(point, 1e-6)
    weights, expected = Oracle("bernoulli", {"(Intercept)": 8, "arm": 0, "week": 0, "mu": 0.8, "d": 9}).posterior(rows)
    assert (np.diff(np.sign(np.diff(weights))) < 0).sum() == 2
    assert log_likelihood(rule, point) == pytest.approx(expected, abs=2e-6)


def test_huge_counts_give_the_standard_errors_of_known_effects():
    """Each subject's rate is then as good as observed, and the model is a normal sample of their logarithms."""
    random = np.random.default_rng(2)
    counts = random.poisson(np.exp(random.normal(12, 0.5, 40))[:, None], (40, 10))
    frame = pl.DataFrame({"id": np.arange(400) // 10, "y": counts.ravel()})
    found, logs = parameters(fit(frame, family="poisson", outcome="y", conjugate=False)), np.log(counts.mean(axis=1))
    assert (found["(Intercept)"]["mean"], found["d"]["mean"]) == pytest.approx((logs.mean(), logs.var()), rel=1e-4)
    expected = logs.std() / 40**0.5, logs.var() * (2 / 40) ** 0.5
    assert (found["(Intercept)"]["sd"], found["d"]["sd"]) == pytest.approx(expected, rel=1e-3)


def test_models_without_normal_effects_match_scipy():
    frame, _ = simulated("weibull")
    found = fit(frame, family="weibull", outcome="y", event="ended", normal=False, conjugate=False)
    times = stats.CensoredData.right_censored(frame["y"], frame["ended"] == 0)
    rho, _, scale = stats.weibull_min.fit(times, floc=0)
    ours = parameters(found)
    assert (ours["rho"]["mean"], ours["(Intercept)"]["mean"]) == pytest.approx((rho, -rho * np.log(scale)), abs=1e-3)

    frame, _ = simulated("poisson")
    found = fit(frame, family="poisson", outcome="y", normal=False)
    alpha, mean = parameters(found)["alpha"]["mean"], frame["y"].mean()
    heights = [stats.nbinom.logpmf(frame["y"], a, a / (a + mean)).sum() for a in alpha * np.array([0.99, 1, 1.01])]
    assert found.result["log_likelihood"] == pytest.approx(heights[1]) == max(heights)
    poisson = find(found.result["models"], model="poisson")
    assert poisson["log_likelihood"] == pytest.approx(stats.poisson.logpmf(frame["y"], mean).sum())


def test_data_with_no_extra_variation_reduce_to_the_plain_model():
    frame = pl.DataFrame({"id": np.arange(120) // 4, "y": [3, 4, 5, 4] * 30})
    outcome = fit(frame, family="poisson", outcome="y")
    found = parameters(outcome)
    assert (outcome.converged, outcome.result["model"], outcome.result["on_boundary"]) == (True, "poisson", True)
    assert [(found[name]["mean"], found[name]["sd"]) for name in ("alpha", "d")] == [(None, None), (0, None)]
    assert (found["(Intercept)"]["mean"], found["(Intercept)"]["sd"]) == pytest.approx((np.log(4), 480**-0.5), rel=1e-4)
    assert {test["p_value"] for test in outcome.result["tests"]} == {1}
    assert outcome.participants[0]["effects"][0]["mean"] == 0


def test_a_perfect_correlation_has_no_standard_error():
    week, effect = np.tile(np.arange(5), 30), np.repeat(np.linspace(-1, 1, 30), 5)
    frame = pl.DataFrame({"id": np.arange(150) // 5, "week": week, "y": np.exp(3 + effect * (1 + week / 4)).round()})
    outcome = fit(frame, family="poisson", outcome="y", fixed=["week"], slope="week", conjugate=False)
    found = parameters(outcome)
    assert (outcome.converged, found["corr"]["mean"], found["corr"]["sd"]) == (True, 1, None)
    assert found["d22"]["mean"] / found["d11"]["mean"] == pytest.approx(1 / 16, rel=0.05)


def test_units_and_order_change_nothing_else():
    frame, spec = simulated("weibull", slope_sd=0.3, alpha=1)
    plain = fit(frame, **spec, slope="week")
    moved = frame.with_columns(y=pl.col("y") * 86_400, week=pl.col("week") / 1000 + 2020).reverse()
    other = fit(moved, **spec, slope="week")
    shift = frame["ended"].sum() * np.log(86_400)
    assert other.result["log_likelihood"] + shift == pytest.approx(plain.result["log_likelihood"], abs=1e-5)
    for name, factor in {"week": 1000, "arm": 1, "rho": 1, "alpha": 1, "d22": 1e6}.items():
        for field in ("mean", "sd"):
            assert parameters(other)[name][field] == pytest.approx(parameters(plain)[name][field] * factor, rel=1e-3)


@pytest.mark.parametrize("family", ["poisson", "weibull", "binomial"])
def test_planted_outliers_are_flagged_alone(family):
    frame, spec = simulated(family, subjects=120, visits=8, sd=0.4, alpha=20, mu=1, trials=40, level=-0.5)
    y, odd = pl.col("y"), pl.int_range(pl.len()) == 100
    extreme = {"poisson": y * 12 + 12, "weibull": y / 300, "binomial": pl.col("tries")}[family]
    lone = {"poisson": y * 4 + 25, "weibull": y * 1e-7, "binomial": 60}[family]
    frame = frame.with_columns(y=pl.when(pl.col("id") == 7).then(extreme).when(odd).then(lone).otherwise(y))
    if family != "poisson":
        column, value = ("ended", 1) if family == "weibull" else ("tries", 60)
        frame = frame.with_columns(pl.when(odd).then(value).otherwise(column).alias(column))
    outcome = fit(frame, **spec, conjugate=family != "binomial")
    assert [each["id"] for each in outcome.participants if each["outlier"]] == ["7"]
    rows = [row for each in outcome.participants if each["id"] != "7" for row in each["observations"]]
    assert min(rows, key=lambda row: row["p_value"])["row"] == 101
    assert find(rows, row=101)["outlier"]
    assert stats.kstest([row["residual"] for row in rows], "norm").pvalue > 0.001


def test_holm():
    assert holm(np.array([0.04, 0.01, 0.03, 0.6])) == pytest.approx([0.09, 0.04, 0.09, 0.6])


def test_intervals_for_subjects_cover():
    rows, spec = simulated("poisson", subjects=60, visits=12, level=1.5, sd=1)
    corrected, plug_in = coverage(prepare([table(rows)], CombinedSpec(**spec)), 40)
    assert 0.93 <= corrected.mean() <= 0.97
    assert plug_in.mean() < 0.93


def test_intervals_for_subjects_cover_in_the_epilepsy_design():
    corrected, plug_in = coverage(prepare([table(public("epilepsy_faught"))], CombinedSpec(**EPILEPSY)), 40)
    assert 0.93 <= corrected.mean() <= 0.97
    assert plug_in.mean() < 0.93
