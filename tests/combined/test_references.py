"""Fits of simulated and public data, against other programs. tests/reference/README.md says which."""

import json
import re

import numpy as np
import pytest

from demandpool.combined.results import CombinedResult, SubjectEstimate
from tests.combined.cases import SPECS, parameters, reference, reference_fit
from tests.reference import REFERENCE
from tests.reference.simulate import TRIALS
from tests.support import find

PACKAGES = json.loads((REFERENCE / "results/packages.json").read_text())
OF_EFFECTS = {
    "b_mode": "mode",
    "b_mode_se": "mode_se_plug_in",
    "b_mode_se_corrected": "mode_se",
    "b_mean": "mean",
    "b_sd": "se_plug_in",
    "b_sd_corrected": "se",
}
OF_THETA = {
    "theta_plugin": "at_mode",
    "theta_plugin_sd": "se_at_mode",
    "theta_mean": "mean",
    "theta_sd": "se_plug_in",
    "theta_sd_corrected": "se",
}


def errors(case, model):
    """The largest of each kind: absolute, in standard errors, relative and relative."""
    expected = reference(case, model)
    changes = {"conjugate": False} if model == "glmm" else {"phi": 2} if "theta_assumes_phi" in expected else {}
    outcome = reference_fit(case, **changes)
    assert outcome.converged
    assert outcome.result["on_boundary"] != expected["interior_optimum"]
    worst = {"log_likelihood": abs(outcome.result["log_likelihood"] - expected["loglik"])}
    if not expected["interior_optimum"]:
        expected = reference(case, "glmm")
    assert outcome.result["model"].removesuffix(" with slope") == expected["model"]
    found = {name: parameters(outcome)[re.sub(r"arm(\d)", r"trt[\1]", name)] for name in expected["estimates"]}
    worst["estimates"] = max(abs(found[n]["mean"] - x) / expected["se"][n] for n, x in expected["estimates"].items())
    worst["se"] = max(abs(found[name]["sd"] / se - 1) for name, se in expected["se"].items())
    ratios = []
    for subject in expected["eb_first10"]:
        ours = find(outcome.participants, id=str(subject["id"]))
        ratios.append(ours["log_likelihood"] / subject["loglik"])
        for theirs, name in OF_EFFECTS.items():
            ratios += [*np.divide([effect[name] for effect in ours["effects"]], subject[theirs])]
        for theirs in OF_THETA.keys() & subject.keys():
            ratios += [*np.divide([row["theta"][OF_THETA[theirs]] for row in ours["observations"]], subject[theirs])]
    return worst | {"empirical_bayes": np.abs(np.array(ratios) - 1).max()}


@pytest.mark.parametrize("model", ["combined", "glmm"])
@pytest.mark.parametrize("case", [*TRIALS, *SPECS])
def test_reference_is_matched(case, model):
    worst = errors(case, model)
    assert worst["log_likelihood"] < 1e-3
    assert max(worst["estimates"], worst["se"], worst["empirical_bayes"]) < 0.01, worst


@pytest.mark.parametrize("model", PACKAGES)
def test_special_cases_equal_standard_packages(model):
    expected = PACKAGES[model]
    outcome = reference_fit(expected["case"], **expected["spec"])
    found = parameters(outcome)
    for name, value in expected["estimates"].items():
        assert found[name]["mean"] == pytest.approx(value, abs=0.01 * found[name]["sd"])
    assert {name: found[name]["sd"] for name in expected["se"]} == pytest.approx(expected["se"], rel=0.01)
    if "loglik" in expected:
        assert outcome.result["log_likelihood"] == pytest.approx(expected["loglik"], abs=1e-3)


def test_boundary_is_reported_as_the_simpler_model():
    outcome = reference_fit("toenail", phi=2)
    mu = parameters(outcome)["mu"]
    assert (mu["mean"], mu["sd"], mu["lower"]) == (1, None, None)
    assert {round(row["theta"]["mean"], 12) for each in outcome.participants for row in each["observations"]} == {1}
    test = find(outcome.result["tests"], model="bernoulli-beta-normal", effect="conjugate")
    assert (test["statistic"], test["p_value"]) == (0, 1)


def test_the_second_maximum_is_found():
    maxima = find(reference_fit("toenail", phi=2).result["models"], model="bernoulli-beta-normal")["maxima"]
    assert -2 * np.array(maxima) == pytest.approx([1247.8, 1250.7], abs=0.3)  # the second is a plateau


@pytest.mark.parametrize("case", ["times", "asthma"])
def test_ratio_test_halves_the_chi_square_tail(case):
    from scipy.stats import chi2

    statistic = 2 * (reference(case, "combined")["loglik"] - reference(case, "glmm")["loglik"])
    test = find(reference_fit(case).result["tests"], model="weibull-gamma-normal", effect="conjugate")
    assert (test["statistic"], test["p_value"]) == pytest.approx((statistic, chi2.sf(statistic, 1) / 2), rel=1e-3)


def test_outliers_of_the_epilepsy_trial():
    outcome = reference_fit("epilepsy_faught")
    CombinedResult.model_validate(outcome.result)
    subjects = [SubjectEstimate(**each) for each in outcome.participants]
    assert sum(abs(each.z) > 1.96 for each in subjects) == 3
    (row,) = [row for each in subjects if each.id == "602117" for row in each.observations if row.outcome == 36]
    assert (row.theta.mean, row.theta.se_plug_in, row.upper_tail) == pytest.approx((5.58, 1.12, 1.5e-7), rel=0.03)
    assert row.outlier
    assert "602117" not in str(outcome.result) + outcome.posterior.decode()
