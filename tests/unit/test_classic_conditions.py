"""Classic curves under several conditions, and the extra-sum-of-squares test against R's nls and anova."""

import polars as pl
import pytest

from demandpool.errors import InputError
from tests.reference import REFERENCE
from tests.support import find, fit

TWO_DRUGS = """id,drug,1,10,100
m1,A,50,35,6
m1,B,90,40,2
m2,A,60,48,9
m2,B,70,33,1
"""
ORDERLY = pl.read_csv(REFERENCE / "data/orderly.csv").with_columns(visit=pl.col("id") % 3, id=pl.col("id") // 3)
VISITS = ORDERLY.with_columns(pl.col("quantity") * pl.col("visit").replace_strict({0: 1.0, 1: 1.5, 2: 1.1}))
TESTS = pl.read_csv(REFERENCE / "results/orderly.sharing.csv", schema_overrides={"k": pl.String})


def classic(content, **spec):
    return fit(content, kind="classic", **spec)


def test_each_subject_and_drug_gets_the_curve_that_it_would_alone():
    both = classic(TWO_DRUGS)
    assert [(each["id"], each["condition"]["drug"]) for each in both.participants] == [
        (who, drug) for who in ("m1", "m2") for drug in "AB"
    ]
    alone = classic(TWO_DRUGS, where={"drug": "B"}).participants
    assert [each["alpha"] for each in both.participants[1::2]] == pytest.approx([each["alpha"] for each in alone])
    assert (both.result["fitted"], both.result["ledger"]["used"]) == (4, {"participants": 2, "tasks": 4, "answers": 12})
    assert both.result["groups"] == []  # four tasks, but two people


def test_group_curves_are_by_condition():
    data = VISITS.with_columns(arm=pl.col("id") % 2)
    result = classic(data, group_by="arm").result
    means = [each for each in result["groups"] if each["method"] == "mean"]
    cells = [(group, {"visit": visit}) for group in (None, "0", "1") for visit in range(3)]
    assert [(each["group"], each["condition"]) for each in means] == cells
    alone = classic(data, where={"visit": 1, "arm": 1}).result["groups"][0]
    names = ["participants", "n", "q0", "alpha", "alpha_se"]
    assert [means[7][name] for name in names] == pytest.approx([alone[name] for name in names])
    places = {(each["among"], each["group"], str(each["condition"])) for each in result["tests"]}
    assert (len(places), len(result["tests"])) == (3 + 3, 6 * 4)
    assert any("take all points as independent" in note for note in result["notes"])


@pytest.mark.parametrize(("equation", "k"), TESTS.select("equation", "k").unique(maintain_order=True).rows())
def test_the_test_of_a_shared_parameter_is_rs(equation, k):
    tests = classic(VISITS, equation=equation, k=k if k == "fitted" else float(k)).result["tests"]
    for row in TESTS.filter(equation=equation, k=k).drop("equation", "k").to_dicts():
        ours = find(tests, method=row.pop("method"), parameter=row.pop("parameter"))
        assert {name: ours[name] for name in row} == pytest.approx(row, rel=1e-3)


def test_a_condition_may_be_the_groups():
    by_condition, by_group = (classic(VISITS, **spec).result["tests"] for spec in ({}, {"group_by": "visit"}))
    assert [each["f"] for each in by_group] == pytest.approx([each["f"] for each in by_condition])
    assert (by_group[0]["among"], by_group[0]["curves"]) == ("groups", ["0", "1", "2"])


def test_data_with_no_purchase_are_refused():
    with pytest.raises(InputError, match="Nobody buys anything"):
        classic("id,$0,$1,$5,$10\na1,0,0,0,0\na2,0,0,0,0\n")
