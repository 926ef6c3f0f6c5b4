"""The checks, of a posterior whose draws are all the truth, on its own data and on data that depart from it."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from demandpool.demand.model.sample import prepare
from demandpool.demand.model.simulate import draw_covariates, draw_table
from demandpool.demand.model.spec import DemandSpec
from demandpool.demand.results.checks import check_fit
from tests.support import dataset, known_posterior, repeated, truth

DESIGN = truth(sizes=(50,) * 4)
PRICE, QUANTITY = pl.col("price"), pl.col("consumption")


def checked(seed, change=QUANTITY, **more):
    posterior, true = known_posterior(DESIGN, np.array([[0.0], [1.0]]))
    random = np.random.default_rng(seed)
    table = draw_table(DESIGN, true, draw_covariates(DESIGN, random), random).with_columns(consumption=change)
    form = DESIGN.model_dump(include={"knots", "price_shift", "reference_price", "standardise_covariates"})
    spec = DemandSpec(covariates=["male"], seed=seed, **form | {"knots": DESIGN.knots or []} | more)
    return table, check_fit(prepare([dataset(table)], spec), replace(posterior, draws=repeated(true, 200)))


def test_the_models_own_data_seldom_fail():
    assert sum(not checked(seed)[1].passed for seed in range(20)) <= 3


def test_a_small_miss_that_all_studies_share_is_caught_and_explained():
    change = QUANTITY * pl.when(PRICE == 0.1).then(1.13).otherwise(1)
    found = {seed: checked(seed, change)[1] for seed in range(10)}
    assert sum(not each.together.passed for each in found.values()) >= 7
    seed = next(seed for seed, each in found.items() if not each.passed and all(one.passed for one in each.studies))
    assert found[seed].statements[0].startswith("In all studies together, ")
    assert "0.1" in found[seed].statements[0]
    assert "anchored" in found[seed].statements[-1]
    assert "anchored" not in checked(seed, change, robust=False)[1].statements[-1]


def test_a_wrong_shape_shows_in_the_steps_before_it_does_in_the_points():
    together = checked(5, QUANTITY * pl.when(PRICE == 0).then(1.12).otherwise(1))[1].together
    (step,) = together.missed_steps
    assert (step.from_price, step.to_price, any(together.mean_consumption.disagrees)) == (0, 0.02, False)
    assert step.observed == pytest.approx((1 + step.predicted) / 1.12 - 1, abs=0.05)


def test_lapses_count_in_the_mean_and_not_as_stopping():
    table, checks = checked(2, pl.when(PRICE == 0, pl.col("id") % 2 == 0).then(0).otherwise(QUANTITY))
    together, free = checks.together, table.filter(price=0)
    never = table.group_by("study", "id").agg(QUANTITY.max())["consumption"] == 0
    assert together.stopped.observed[0] == pytest.approx(never.mean())
    assert together.mean_consumption.observed[0] == pytest.approx(free["consumption"].mean())
    curves = (together.mean_consumption, together.stopped, together.consumption)
    assert [each.disagrees[0] for each in curves] == [True, False, False]
    means = {each.value: each.mean_consumption.observed[0] for each in checks.subgroups}
    assert means == pytest.approx(dict(free.group_by("male").agg(QUANTITY.mean()).rows()))


def test_a_persons_several_tasks_count_as_one_person():
    posterior, true = known_posterior(DESIGN, np.array([[0.0], [1.0]]))
    sample = prepare([dataset(checked(4)[0])], DemandSpec(covariates=["male"], knots=[]))
    four_in_each = replace(sample.people, person=sample.people.study * 4 + sample.people.task % 4)
    checks = check_fit(replace(sample, people=four_in_each), replace(posterior, draws=repeated(true, 20)))
    assert {value for each in checks.studies for value in each.mean_consumption.observed} == {None}
    assert checks.together.stopped.people[0] == 16


def test_no_point_rests_on_fewer_than_five_buyers():
    _, checks = checked(3, pl.when((PRICE < 3) | (pl.col("id") <= 2)).then(QUANTITY + (PRICE >= 3)).otherwise(0))
    study = checks.studies[0]
    assert (study.consumption.people[-1], study.consumption.observed[-1]) == (2, None)
    assert study.mean_consumption.observed[-1] is None
    assert checks.together.mean_consumption.observed[-1] is not None
