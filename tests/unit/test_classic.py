"""Least-squares curves against beezdemand's, R's nls, and SciPy's general optimiser."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import curve_fit

from demandpool.errors import InputError
from tests.reference import REFERENCE
from tests.support import EXAMPLE, find, fit, shared

PRICES = np.array([0, 0.5, 1, 2, 4, 8, 16])
NAMES = {
    "Q0d": "q0", "Q0": "q0", "Alpha": "alpha", "R2": "r_squared", "Q0se": "q0_se", "Alphase": "alpha_se", "N": "n",
    "alpha_star": "alpha_star", "alpha_star_se": "alpha_star_se", "AbsSS": "residual_squares", "SdRes": "residual_sd",
    "Q0Low": "q0_lower", "Q0High": "q0_upper", "AlphaLow": "alpha_lower", "AlphaHigh": "alpha_upper",
    "EV": "essential_value", "Omaxd": "omax_approximate", "Pmaxd": "pmax_approximate", "Omaxa": "omax", "Pmaxa": "pmax",
    "Amplitude": "amplitude", "Persistence": "persistence",
}  # fmt: skip
EQUATIONS = {
    "exponential": lambda p, q0, alpha, k: np.log10(q0) + k * np.expm1(-alpha * q0 * p),
    "exponentiated": lambda p, q0, alpha, k: q0 * 10 ** (k * np.expm1(-alpha * q0 * p)),
    "simplified": lambda p, q0, alpha, _: q0 * np.exp(-alpha * q0 * p),
}


def classic(content, **spec):
    return fit(content, kind="classic", **spec)


def table(**people):
    rows = [(name, price, answer) for name, own in people.items() for price, answer in zip(PRICES, own, strict=False)]
    return pl.DataFrame(rows, ["id", "price", "consumption"], orient="row", infer_schema_length=None)


def assert_curves_equal(people, file):
    for row in pl.read_csv(file).to_dicts():
        expected = {NAMES[name]: value for name, value in row.items() if name in NAMES and value is not None}
        ours = find(people, id=str(row["id"]))
        assert {name: ours[name] for name in expected} == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("equation", ["exponential", "exponentiated"])
def test_equal_to_nls(equation):
    people = classic(REFERENCE / "data/orderly.csv", equation=equation).participants
    assert_curves_equal(people, REFERENCE / f"results/orderly.{equation}.csv")


def test_k_and_persistence_equal_those_from_nls():
    data, file = REFERENCE / "data/orderly.csv", REFERENCE / "results/orderly.shared.csv"
    outcome = classic(data, equation="exponential", k="shared", persistence=["pmax", "omax", "alpha"])
    assert_curves_equal(outcome.participants, file)
    found = outcome.result["k"], classic(data, equation="exponential", k="range").result["k"]
    assert found == pytest.approx(pl.read_csv(file).select("K", "RangeK").row(0), rel=1e-5)


@pytest.mark.parametrize(
    ("file", "spec"),
    [
        ("hs_k2", {"equation": "exponential"}),
        ("hs_k2_Q0_all10", {"equation": "exponential"}),
        ("koff_k2", {}),
        ("amplitude_persistence", {"equation": "exponential", "k": "shared", "persistence": ["pmax", "omax", "alpha"]}),
    ],
)
def test_equal_to_beezdemand(file, spec):
    people = classic(shared("data/demand/apt10_long.csv"), **spec).participants
    assert_curves_equal(people, shared(f"reference/demand/apt10_{file}.csv"))


@pytest.mark.parametrize(("k", "expected"), [("range", 1.429419), ("shared", 3.31833)])
def test_k_is_beezdemands(k, expected):
    result = classic(shared("data/demand/apt10_long.csv"), equation="exponential", k=k).result
    assert result["k"] == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize(("equation", "k"), [*((name, 1.5) for name in EQUATIONS), ("exponentiated", "fitted")])
def test_people_means_and_pooled_answers_agree_with_curve_fit(equation, k):
    outcome, data = classic(EXAMPLE, equation=equation, k=k), pl.read_csv(EXAMPLE).filter(study="clinic")
    means = data.group_by("price").agg(pl.mean("consumption"))
    cases = [
        (find(outcome.result["groups"], group="clinic", method=m), d) for m, d in [("mean", means), ("pooled", data)]
    ]
    people = [each for each in outcome.participants if each["study"] == "clinic" and each["converged"]]
    assert len(people) > 20
    for ours, rows in cases + [(each, data.filter(id=int(each["id"]))) for each in people]:
        rows = rows.filter(pl.col("consumption") > 0) if equation == "exponential" else rows
        answers = np.log10(rows["consumption"]) if equation == "exponential" else rows["consumption"]
        names = ["q0", "alpha", "k"][: 2 + (k == "fitted")]
        found, covariance = curve_fit(
            lambda p, q0, alpha, k=k: EQUATIONS[equation](p, q0, alpha, k),
            rows["price"].to_numpy(),
            np.array(answers, float),
            [ours[name] * 1.01 for name in names],
            ftol=1e-14,
            xtol=1e-14,
        )
        errors = np.sqrt(covariance.diagonal())
        assert (np.abs([ours[name] for name in names] - found) < 1e-3 * errors).all()
        assert [ours[f"{name}_se"] for name in names] == pytest.approx(errors, rel=5e-3)


def test_the_unfittable_get_a_reason_and_stop_nobody_else():
    people = classic(
        table(
            good=[10, 9, 8, 6, 4, 2, 1],
            flat=[5] * 7,
            rising=[1, 2, 2, 3, 5, 8, 9],
            zeros=[0] * 7,
            short=[9, 4],
            cliff=[9, 0, 0, 0, 0, 0, 0],
            gentle=[10, 10, 10, 10, 10, 9, 9],
        )
    ).participants
    reasons = {each["id"]: each["reason"] and each["reason"].split(",")[0] for each in people}
    no_fall = dict.fromkeys(["flat", "rising", "zeros"], "Consumption is flat or rises with price")
    others = {"short": "Too few answers", "cliff": "Consumption falls all at once", "good": None, "gentle": None}
    assert reasons == no_fall | others
    assert all(each["converged"] == (each["q0"] is not None) == (each["reason"] is None) for each in people)
    gentle = find(people, id="gentle")
    assert (gentle["pmax"] > 100, gentle["pmax_beyond_prices"]) == (True, True)


def test_nobody_fittable():
    nobody = table(one=[5] * 7, two=[0] * 7, three=[0] * 7)
    for equation in EQUATIONS:
        assert classic(nobody, equation=equation, k="fitted").result["fitted"] == 0
    with pytest.raises(InputError, match="No shared k"):
        classic(nobody, k="shared")


@settings(max_examples=15)
@given(st.integers(0, 10**6), st.sampled_from(list(EQUATIONS)))
def test_order_does_not_matter_and_pmax_is_the_peak(seed, equation):
    random = np.random.default_rng(seed)
    answers = random.poisson(20 * np.exp(-random.lognormal(-1.5, 1, (6, 1)) * PRICES)).tolist()
    forward, backward = (
        classic(table(**dict(zip(names, answers, strict=True))), equation=equation).participants
        for names in ("abcdef", "fedcba")
    )
    for one, other in zip(forward, reversed(backward), strict=True):
        assert (one.pop("observed"), one.pop("covariates")) == (other.pop("observed"), other.pop("covariates"))
        assert one | {"id": None} == pytest.approx(other | {"id": None})
        if one["pmax"]:
            prices = one["pmax"] * np.array([1, 0.999, 1.001])
            bought = EQUATIONS[equation](prices, one["q0"], one["alpha"], 2)
            spending = prices * (10**bought if equation == "exponential" else bought)
            assert spending.max() == spending[0] == pytest.approx(one["omax"])


@pytest.mark.parametrize("closing_zeros", [1, 2])
def test_a_task_that_ends_at_a_zero_gives_the_same_group_curves(closing_zeros):
    data = pl.read_csv(EXAMPLE)
    ended = data.filter(((pl.col("consumption") == 0).cum_sum() <= closing_zeros).over("study", "id"))
    whole, short = (classic(each, k="range").result for each in (data, ended))
    assert short["k"] == pytest.approx(whole["k"])
    assert [each["omax"] for each in short["groups"]] == pytest.approx([each["omax"] for each in whole["groups"]])
    assert find(whole["groups"], group=None, method="mean")["n"] == 1  # the studies share only the price of 1


def test_beyond_prices_counts_those_answered_with_zero():
    (person,) = classic(table(one=[10, 9.5, 9, 8, 0, 0, 0]), equation="exponential").participants
    assert (2 < person["pmax"] < 16, person["pmax_beyond_prices"]) == (True, False)


def test_means_over_unlike_price_lists_say_what_they_rest_on():
    everyone = find(fit(EXAMPLE, kind="classic").result["groups"], group=None, method="mean")
    assert everyone["reason"] == "The studies share too few prices"
    notes = fit(EXAMPLE, kind="classic", where={"study": ["campus", "clinic"]}).result["notes"]
    assert any(note.startswith("Everyone's means are at the prices that all studies share: 0, ") for note in notes)
