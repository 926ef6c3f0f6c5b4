"""Tasks that ask only whether one would buy get a fit of stopping alone."""

import numpy as np
import polars as pl
import pytest
from scipy.optimize import minimize_scalar
from scipy.stats import norm

import demandpool
from demandpool.demand.model.sample import prepare
from demandpool.demand.model.spec import DemandSpec
from demandpool.errors import InputError
from demandpool.report.outline import methods
from tests.support import EXAMPLE, dataset, find

STUDIES = {"A": (2.0, [0, 1, 2, 4, 8, 16, 32, 64]), "B": (2.3, [0, 1, 3, 10, 30, 100]), "C": (2.6, [1, 5, 10, 20, 50])}
SD, OF_MEN = 0.9, 0.5  # in the log of the most that someone would pay


def answers(size=300):
    random, parts = np.random.default_rng(0), []
    for study, (mean, prices) in STUDIES.items():
        person = np.repeat(np.arange(size), len(prices))
        most = np.exp(random.normal(mean + OF_MEN * (np.arange(size) % 2), SD))[person]
        price = np.tile(prices, size)
        columns = {"id": person, "price": price, "quantity": (price < most).astype(int), "male": person % 2}
        parts.append(pl.DataFrame({"study": study, **columns}))
    return pl.concat(parts)


@pytest.fixture(scope="module")
def fit():
    return demandpool.fit(answers(), covariates=["male"], progress=False)


def test_shares_are_within_two_standard_errors_in_each_study(fit):
    curves = fit.curves(level="study").set_index(["curve", "study", "price"])["median"]
    for study, price, share, count in answers().group_by("study", "price").agg(pl.mean("quantity"), pl.len()).rows():
        error = np.sqrt(max(share * (1 - share), 1 / count) / count)
        assert abs(curves["mean_consumption", study, price] - share) < 2 * error
        assert curves["stopped", study, price] == pytest.approx(1 - curves["mean_consumption", study, price])


def test_the_price_that_maximises_revenue(fit):
    for study, (mean, _) in STUDIES.items():
        best = minimize_scalar(
            lambda price, mean=mean: -price * norm.sf(np.log(price), [mean, mean + OF_MEN], SD).mean(), bounds=(1, 50)
        )
        for name, true in [("market_pmax", best.x), ("market_omax", -best.fun)]:
            found = find(fit.result()["indices"], name=name, study=study)
            assert abs(found["median"] - true) < 3 * found["sd"] < true


def test_studies_are_pooled_and_covariates_act_on_stopping(fit):
    middles = [find(fit.result()["indices"], name="breakpoint", level=level) for level in ("population", "new_study")]
    assert middles[1]["lower"] < middles[0]["lower"] < np.exp(2.3 + OF_MEN / 2) < middles[0]["upper"]
    effect = find(fit.result()["parameters"], name="beta_x")
    assert effect["lower"] < -OF_MEN / SD < effect["upper"] < 0
    elasticity = fit.curves(study="B", prices=[10], covariates={"male": 0}).set_index("curve")["median"]
    score = (np.log(10) - 2.3) / SD
    assert elasticity["market_elasticity"] == pytest.approx(-norm.pdf(score) / norm.sf(score) / SD, rel=0.2)


def test_nothing_is_said_of_amounts(fit, tmp_path):
    result = fit.result()
    for each in [*result["parameters"], *result["heterogeneity"], *result["prior_sensitivity"]]:
        assert each["name"].removeprefix("tau_").startswith(("beta", "log_slope", "breakpoint"))
    unknown = [each for each in result["indices"] if not each["name"].startswith(("market", "breakpoint"))]
    assert {(each["median"], "stopping alone" in each["reason"]) for each in unknown} == {(None, True)}
    typical = fit.curves().query("curve in ['consumption', 'expenditure', 'elasticity']")
    assert typical["median"].isna().all()
    assert typical["reason"].str.contains("stopping alone").all()
    assert "Sigma" not in fit.to_arviz().posterior
    assert "stopping alone" in methods(fit)
    assert "alpha" not in methods(fit)
    assert result["checks"]["passed"]
    assert "typical buyer)" not in (fit.save(tmp_path) / "report.html").read_text()


def test_a_person_has_only_a_breakpoint(fit):
    new = {"study": "A", "prices": [0, 4, 8, 16], "quantities": [1, 1, 0, 0], "covariates": {"male": 1}}
    person = fit.score([new], prices=[2, 9]).iloc[0]
    assert 4 <= person["breakpoint_lower"] < person["breakpoint_upper"] <= 8
    assert (person["intensity"], person["curves_consumption_median"]) == (None, [1, 0])
    own = fit.participants(study="A", prices=[3]).dropna(subset="observed_bp0")
    assert own["breakpoint_median"].between(own["observed_bp1"], own["observed_bp0"]).all()


@pytest.mark.parametrize("kind", ["two_step", "sensitivity"])
def test_refits(kind, tmp_path):
    data = answers(60).filter(pl.col("study") != "C")
    fit = demandpool.fit(data, kind=kind, progress=False)
    assert find(fit.result()["indices"], name="breakpoint", study=None)["median"] == pytest.approx(11, rel=0.25)
    fit.save(tmp_path)


def test_a_pool_with_amounts_needs_a_decision():
    data = [dataset(answers(10)), dataset(EXAMPLE)]
    with pytest.raises(InputError, match=r"'A', 'B'.*stopping_only"):
        prepare(data, DemandSpec())
    stopping, amounts = (prepare(data, DemandSpec(stopping_only=decision)) for decision in (True, False))
    assert (stopping.people.purchases.any(), amounts.people.purchases.any()) == (False, True)
    assert stopping.answers_hash() != amounts.answers_hash()  # or they could be ranked against each other


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ({"preset": "published"}, "needs the default model"),
        ({"kind": "classic"}, "needs amounts"),
        ({"covariates": [{"name": "male", "on": ["alpha"]}]}, "only on stopping"),
        ({"priors": {"log_q0": {"sd": 1}}}, "has no 'log_q0'"),
        ({"max_price": 1, "where": {"study": "B"}}, "no stopping to fit"),
    ],
)
def test_refused(spec, cause):
    with pytest.raises(InputError, match=cause):
        demandpool.fit(answers(10), progress=False, **spec)


def test_the_same_people_under_two_conditions():
    random, prices = np.random.default_rng(1), np.array(STUDIES["A"][1])
    logs = random.normal(2, 0.8, (120, 1)) + random.normal([0, 0.6], 0.4, (120, 2))
    rows = [
        (person, visit, price, int(price < np.exp(logs[person, visit])))
        for person, visit in np.ndindex(logs.shape)
        for price in prices.tolist()
    ]
    data = pl.DataFrame(rows, ["id", "visit", "price", "quantity"], orient="row")
    result = demandpool.fit(data, {"conditions": ["visit"]}, covariates=["visit"], progress=False).result()
    for name, true in [("reliability_stopping", 0.8), ("beta_x", -0.6 / np.hypot(0.8, 0.4))]:
        found = find(result["parameters"], name=name)
        assert abs(found["median"] - true) < 3 * found["sd"] < 0.4
