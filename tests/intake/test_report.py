"""Observed indices and screening, against beezdemand, against R and by hand."""

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from demandpool.data.intake.report import describe
from tests.reference import REFERENCE
from tests.support import read, shared

MOCK_PRICES = [0, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.75, 1, 2, 3, 4, 5, 7.5, 10]


def report_of(content, **mapping):
    return describe(*read(content, **mapping))


def one(*answers):
    rows = "".join(f"a,{price},{answer}\n" for price, answer in enumerate(answers))
    return report_of(f"id,price,quantity\n{rows}b,0,1\n")[1].row(0, named=True)


@pytest.mark.parametrize(
    ("name", "people", "answers"),
    [
        ("apt10_long", 10, 160),
        ("apt1104_wide", 1104, 18768),
        ("apt_full_long", 1100, 18700),
        ("cpt_delayed_long", 85, 6800),
        ("cpt_lownic_long", 183, 2928),
        ("cpt_pooled_long", 367, 5164),
        ("pthelper_mock_wide", 100, 1500),
    ],
)
def test_public_files_go_in_unedited(name, people, answers):
    report, _ = report_of(shared(f"data/demand/{name}.csv"), prices=MOCK_PRICES if "mock" in name else None)
    assert sum(study.participants for study in report.studies) == people
    assert sum(study.answers for study in report.studies) == answers
    assert report.read.dropped_columns == report.read.notes == []


def assert_indices_equal(people, file):
    reference = pl.read_csv(file, null_values=["NA", ""], infer_schema_length=None)
    passes = pl.sum_horizontal("passes_trend", "passes_bounce", "passes_reversals")
    ours = people.select(
        pl.col("id").cast(int), "intensity", "bp0", "bp1", "omax", "pmax", "trend", "bounce", "reversals", passes
    )
    ours.columns = reference.columns
    assert_frame_equal(ours, reference.sort("id"), check_dtypes=False, rel_tol=1e-12, abs_tol=1e-12)


def test_indices_and_screening_equal_those_computed_in_r():
    _, people = report_of(REFERENCE / "data/erratic.csv")
    assert_indices_equal(people, REFERENCE / "results/erratic.observed.csv")
    assert all(5 <= people[f"passes_{test}"].sum() <= 95 for test in ("trend", "bounce", "reversals"))


def test_indices_and_screening_equal_beezdemand():
    _, people = report_of(shared("data/demand/apt_full_long.csv"))
    assert_indices_equal(people, shared("reference/demand/apt_full_observed.csv"))
    assert (len(people), people["systematic"].sum()) == (1100, 946)


def test_wide_and_long_give_the_same_people():
    long, wide = (report_of(shared(f"data/demand/{name}.csv"))[1] for name in ("apt_full_long", "apt1104_wide"))
    assert_frame_equal(wide.filter(pl.col("id").is_in(long["id"].to_list())), long)


def test_bounces():
    person = one(10, 8, 14, 6, 12, 0)
    assert (person["bounces"], person["bounce"], person["passes_bounce"], person["systematic"]) == (
        2,
        0.4,
        False,
        False,
    )


@pytest.mark.parametrize("answers", [(5, 5, 5, 5), (0, 0, 0, 0)])
def test_flat_series_fail_on_trend(answers):
    person = one(*answers)
    assert (person["passes_trend"], person["passes_bounce"], person["systematic"]) == (False, True, False)


def test_indices_by_hand():
    person = one(10, 6, "", 2, 0, 0, 1, 0)
    expected = {"n_prices": 7, "intensity": 10, "bp0": 7, "bp1": 6, "omax": 6, "pmax": 6, "reversals": 1}
    assert {name: person[name] for name in expected} == expected
    assert person["auc"] == pytest.approx((8 + 8 + 1 + 0 + 0.5 + 0.5) / (7 * 10))


def test_someone_with_no_answers_is_listed():
    person = one("", "")
    assert (person["n_prices"], person["intensity"], person["systematic"]) == (0, None, False)


def test_extreme_answers_are_counted():
    three = "id,0,1\na,10,5\nb,12,6\nc,999,8\n"
    report, people = report_of(three + "d,11,2\ne,13,2\n")
    assert (report.studies[0].extreme_above, report.studies[0].extreme_answers) == (120, 1)
    assert people["extreme_answers"].to_list() == [0, 0, 1, 0, 0]
    few = report_of(three)[0].studies[0]
    assert (few.extreme_above, few.extreme_answers) == (None, 1), "the median of so few is someone's answer"


@pytest.mark.parametrize(("second_ages", "same"), [([20, 31, 42, 53], True), ([44, 19, 27, 60], False)])
def test_the_same_id_in_two_studies_is_two_people(second_ages, same):
    rows = [f"A,{id},{age},{9 + id},3" for id, age in enumerate([20, 31, 42, 53])]
    rows += [f"B,{id},{age},{8 + id},2" for id, age in enumerate(second_ages)]
    report, people = report_of("\n".join(["study,id,age,0,1", *rows]))
    assert len(people) == 8
    assert ["seem to be the same people" in warning for warning in report.warnings] == [True] * same
