"""Designs with several tasks per person, and price lists that differ between conditions."""

import json

import numpy as np
import polars as pl
import pytest
from scipy import stats

from demandpool.demand.model.parameters import Regressions
from demandpool.demand.model.sample import prepare
from demandpool.demand.model.simulate import draw_covariates, simulate, term_values
from demandpool.demand.model.spec import DemandSpec
from demandpool.demand.model.truth import Truth
from demandpool.demand.results.answers import observed_answers
from demandpool.errors import InputError, validated
from demandpool.simulation.replicate import draw_replicate
from demandpool.simulation.spec import SimulationSpec
from tests.support import ROOT, dataset

TRIAL = json.loads((ROOT / "examples" / "trial.json").read_text())


def of_size(participants):
    return [{"name": "trial", "participants": participants, "prices": [0, 0.1, 1]}]


def test_a_simulated_trial_has_the_stated_effects_correlation_and_dropout():
    table, _ = simulate(Truth(**TRIAL | {"studies": of_size(20_000), "values": TRIAL["values"] | {"beta0": -9}}))
    free = table.filter(price=0).with_columns(pl.col("consumption").log())
    wide = free.pivot("visit", index=["id", "treated"], values="consumption")
    assert [wide[visit].is_null().mean() for visit in ("baseline", "week 4", "week 12")] == pytest.approx(
        [0, 1 - 0.8**0.5, 0.2], abs=0.01
    )
    assert wide.filter(pl.col("week 4").is_null())["week 12"].count() == 0
    control, treated = (wide.filter(treated=arm).drop_nulls() for arm in (0, 1))
    changes = [(arm["week 12"] - arm["baseline"]).mean() for arm in (control, treated)]
    assert changes == pytest.approx([-0.1, -0.4], abs=0.015)
    assert np.cov(control["baseline"], control["week 4"]) == pytest.approx(
        np.array([[0.29, 0.2], [0.2, 0.29]]), abs=0.015
    )


@pytest.mark.parametrize("standardise", [True, False])
def test_the_true_terms_are_those_of_the_fit(standardise):
    more = {
        "covariates": [*TRIAL["covariates"], {"name": "age", "mean": 40, "sd": 10}],
        "conditions": [*TRIAL["conditions"], {"name": "dose", "levels": [10, 20, 2.5]}],
        "interactions": ["treated:visit", "dose:age", "visit:dose", "age:treated"],
    }
    spec = SimulationSpec(truth=TRIAL | more | {"standardise_covariates": standardise})
    sample, _ = draw_replicate(spec, 1)
    tasks = draw_covariates(spec.design, np.random.default_rng([spec.seed, 1]))
    assert [term.name for term in sample.model.terms] == [term.name for term in spec.design.model().terms]
    assert sample.people.covariates == pytest.approx(term_values(spec.design, tasks))
    assert (sample.people.headcount, sample.model.repeated) == (60, True)


def test_calibration_draws_on_the_priors_scale_and_reports_on_the_fits():
    spec = json.loads((ROOT / "examples" / "calibration.json").read_text())
    spec["calibrate"] |= {"studies": of_size(20), "knots": [], "conditions": TRIAL["conditions"]}
    spec["priors"] |= {"beta0": {"mean": -1, "sd": 0.1}, "person_covariance": {"log_sd_a": {"mean": 0.5, "sd": 0.2}}}
    drawn = [draw_replicate(SimulationSpec(**spec), number)[1] for number in range(40)]
    assert [Regressions.of(each.covariance).var_a for each in drawn] == pytest.approx([1] * 40)
    own = np.sqrt([Regressions.of(each.covariance - each.person_covariance).var_a for each in drawn])
    shared = np.sqrt([Regressions.of(each.person_covariance).var_a for each in drawn])
    assert stats.kstest([each.population[0] for each in drawn] / own, "norm", (-1, 0.1)).pvalue > 0.01
    assert stats.kstest(np.log(shared / own), "norm", (0.5, 0.2)).pvalue > 0.01


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"effects": {"visit[baseline]": {}}}, r"it takes visit\[week 4\], "),
        ({"interactions": ["arm:visit"]}, "as two of 'treated', 'visit'"),
        ({"interactions": ["treated:visit", "visit:treated"]}, "named twice"),
        ({"conditions": [{"name": "visit", "levels": ["pre", "Pre"]}]}, "occurs twice"),
        ({"conditions": [{"name": "treated", "levels": [1, 2]}], "interactions": []}, "name of its own"),
        ({"conditions": [], "interactions": []}, "dropout needs conditions"),
        ({"values": TRIAL["values"] | {"Sigma_person[2,2]": 0.3}}, "is a part of Sigma"),
        ({"values": TRIAL["values"] | {"Sigma_person[2,3]": 1}}, "not a covariance matrix"),
    ],
)
def test_a_wrong_trial_is_named(change, message):
    with pytest.raises(InputError, match=message):
        validated(Truth, TRIAL | change)


def test_implied_zeros_follow_a_conditions_own_price_list():
    """All stop early at the third visit, which says nothing of its list."""
    lists = {
        "full": [{0: 9, 1: 5, 2: 3, 4: 1}, {0: 8, 1: 0}],
        "other": [{0: 9, 1: 5, 2: 2}, {0: 7, 1: 0}],
        "early": [{0: 9, 1: 0}, {0: 6, 1: 0}],
    }
    rows = [(id, visit, *answer) for visit, own in lists.items() for id in (0, 1) for answer in own[id].items()]
    table = pl.DataFrame(rows, ["id", "visit", "price", "consumption"], orient="row")
    sample = prepare([dataset(table)], DemandSpec(covariates=["visit"]), simulated=True)
    last = observed_answers(sample).group_by("task").agg(pl.max("price")).sort("task")["price"]
    assert {*zip(sample.columns["visit"], last, strict=True)} == {("full", 4), ("other", 2), ("early", 4)}
