"""Simulation studies, but for their fits."""

import json

import numpy as np
import pytest
from scipy import stats

from demandpool.demand.model.truth import Truth
from demandpool.errors import InputError, validated
from demandpool.registry import any_spec, refuse_early
from demandpool.simulation.replicate import Comparison, Replicate, draw_replicate
from demandpool.simulation.summary import summarise_replicates
from tests.support import ROOT, truth


def example(name, **changes):
    return validated(any_spec(), json.loads((ROOT / "examples" / f"{name}.json").read_text()) | changes)


@pytest.mark.parametrize("name", ["power", "calibration", "table6_5x100", "table6_10x200"])
def test_replicates_differ_and_repeat(name):
    first, again, second = (draw_replicate(example(name), number)[0].data_hash for number in (1, 1, 2))
    assert first == again != second


def test_each_studys_true_values_go_with_its_people():
    sample, true = draw_replicate(example("table6_10x200"), 1)
    people = sample.people
    intensity = np.bincount(people.study, people.mean_log_quantity + people.log_quantity[:, 0]) / 200
    assert intensity == pytest.approx(true.studies[:, 3], abs=0.2)


def test_calibration_draws_from_the_priors():
    spec = example("calibration")
    spec.calibrate.studies[0].participants = 5
    drawn = [draw_replicate(spec, number)[1] for number in range(60)]
    assert stats.kstest([np.log(each.sigma) for each in drawn], "norm", (-1.2, 0.5)).pvalue > 0.01
    assert stats.kstest([each.tau[0] for each in drawn], "halfnorm").pvalue > 0.01


def test_figures_of_a_known_estimator_and_setbacks_in_the_open():
    """Its mean is normal about 0.5 + 0.1 with SD 0.25, which is also its posterior SD."""
    means = np.random.default_rng(1).normal(0.6, 0.25, 2000)
    about = {"name": "gamma_x", "term": "treated", "label": "", "true": 0.5, "sd": 0.25, "rank": 0.5}
    replicates = [
        Replicate(
            number=number,
            status="unconverged" if number < 7 else "converged",
            problems=[],
            comparisons=[Comparison(**about, mean=mean, lower=mean - 0.49, upper=mean + 0.49)],
        )
        for number, mean in enumerate(means)
    ]
    result = summarise_replicates(
        example("power"), [*replicates, Replicate(number=0, status="failed", problems=["x"])], {}
    )
    (found,) = result.performance
    expected = {
        "bias": 0.1,
        "relative_bias": 0.2,
        "coverage": np.ptp(stats.norm.cdf([-2.36, 1.56])),
        "power": stats.norm.cdf(0.44),
    }
    for name, value in expected.items():
        assert getattr(found, name).value == pytest.approx(value, abs=3 * getattr(found, name).error), name
    assert (found.bias.error, found.power.error) == pytest.approx((0.0056, 0.0105), rel=0.05)
    assert (found.replicates, result.replicates.unconverged, result.replicates.failed, len(result.setbacks)) == (
        2000,
        7,
        1,
        8,
    )


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"sigma": None}, "lacks 'sigma'"),
        ({"beta10": 1}, "has no 'beta10'"),
        ({"Sigma[1,1]": 2}, "leave it out"),
        ({"Sigma[2,3]": 5}, "not positive definite"),
        ({"tau_beta0": -1}, "not negative"),
    ],
)
def test_wrong_true_values_are_named(values, message):
    given = truth().model_dump()
    given["values"] = {name: value for name, value in (given["values"] | values).items() if value is not None}
    with pytest.raises(InputError, match=message):
        validated(Truth, given)


def test_a_study_whose_replicates_mostly_failed_has_not_converged():
    replicates = [
        Replicate(number=0, status=status, problems=[]) for status in ["converged"] * 8 + ["failed", "unconverged"]
    ]
    verdicts = [summarise_replicates(example("power"), some, {}).diagnostics for some in (replicates[:8], replicates)]
    assert [each.converged for each in verdicts] == [True, False]


def test_a_design_in_which_nobody_buys_is_refused_at_once():
    with pytest.raises(InputError, match="Nobody buys"):
        refuse_early(
            validated(any_spec(), {"kind": "simulation", "truth": truth(values={"beta0": 40}).model_dump()}), []
        )
