"""From datasets and a spec to the people of a fit: the ledger, covariates, pooling and refusals."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from demandpool.demand.model.sample import prepare
from demandpool.demand.model.simulate import simulate
from demandpool.demand.model.spec import DemandSpec
from demandpool.errors import InputError
from tests.support import dataset, shared, truth

WIDE = """id,age,sex,0,1,2,3,4
steady,20,Male,10,8,6,4,2
stops,30,male ,10,5,0,0,0
returns,24,Female,10,0,4,0,0
ends,50,MALE,8,4,0,,
skips,25,female,9,,3,2,0
ageless,,Female,7,6,5,4,3
silent,33,Male,,,,,
"""


def sample(*contents, **spec):
    return prepare([dataset(content) for content in contents or [WIDE]], DemandSpec(**spec))


def left_out(prepared):
    return {each.reason: (each.participants, each.answers) for each in prepared.selection.ledger.left_out}


def gone(prepared):
    return dict(prepared.selection.exclusions.filter("participant_left_out").select("id", "reason").rows())


def test_the_default_ledger():
    prepared = sample()
    assert left_out(prepared) == {
        "a further zero after stopping": (0, 3),
        "a zero before the last purchase": (0, 1),
        "blank: skipped": (0, 6),
        "blank: the task stopped at a zero": (0, 2),
        "no usable answer": (1, 0),
    }
    assert gone(prepared) == {"silent": "no usable answer"}
    assert left_out(sample(after_first_zero="drop_answers"))["a purchase after the first zero"] == (0, 1)


def test_a_blank_covariate_costs_a_person_only_when_it_is_used():
    assert gone(sample(covariates=["age"]))["ageless"] == "covariate age is blank"
    assert "ageless" not in gone(sample(covariates=["sex"]))


def test_people_who_buy_again_after_a_zero():
    def returner(rule):
        people = sample("id,0,1,2,3,4\na,10,0,4,0,0\nb,9,7,5,3,1\n", after_first_zero=rule).people
        return len(people), people.last_purchase[0], np.nan_to_num(people.first_zero[0])

    assert returner("drop_answers") == (2, 0, 1)
    assert returner("stop_after_last_purchase") == (2, 2, 3)
    assert returner("exclude_person") == (1, 4, 0)


def test_max_price_leaves_people_still_buying():
    prepared = sample(max_price=1)
    assert left_out(prepared)["above max_price"] == (0, 21)
    assert np.isnan(prepared.people.first_zero).sum() == 5
    assert prepared.model.studies[0].prices == [0, 1]


def test_screening_excludes_only_when_asked():
    content = "id,0,1,2,3\ngood,10,8,4,0\nflat,5,5,5,5\nzero,0,0,0,0\n"
    assert len(sample(content).people) == 3
    assert gone(sample(content, screening="exclude")) == {"flat": "failed screening", "zero": "failed screening"}


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["", "1", "2"]), st.lists(st.sampled_from(["", "0", "3", "7"]), min_size=4, max_size=4)
        ),
        max_size=8,
    ),
    st.sampled_from(["drop_answers", "exclude_person", "stop_after_last_purchase"]),
    st.sampled_from(["flag", "exclude"]),
    st.sampled_from([None, 2]),
)
def test_the_ledger_adds_up(people, rule, screening, max_price):
    rows = [f"p{index},{arm},{','.join(answers)}" for index, (arm, answers) in enumerate(people)]
    content = "\n".join(["id,arm,0,1,2,3", "a,1,9,5,2,0", "b,1,8,3,2,1", *rows])
    prepared = sample(content, after_first_zero=rule, screening=screening, max_price=max_price, where={"arm": 1})
    ledger = prepared.selection.ledger
    assert ledger.used.answers + sum(each.answers for each in ledger.left_out) == 4 * (len(people) + 2)
    assert ledger.used.participants + sum(each.participants for each in ledger.left_out) == len(people) + 2
    assert ledger.used.answers == prepared.people.purchases.sum() + np.isfinite(prepared.people.first_zero).sum()


def test_covariates_are_centred_derived_and_coded():
    young = {"name": "young", "column": "AGE", "when": {"at_most": 25}, "on": ["intensity"]}
    prepared = sample(covariates=["age", young, {"name": "sex", "reference": "female"}])
    age, derived, sex = prepared.model.terms
    assert (age.centre, derived.centre, derived.on) == (pytest.approx(29.8), 0.6, ["intensity"])
    assert (sex.name.lower(), prepared.model.variable("sex").levels[0].lower()) == ("sex[male]", "female")
    # In order of id: ends, skips, stops, steady, returns.
    expected = [[50, 1, 1], [25, 0, 0], [30, 1, 1], [20, 0, 1], [24, 0, 0]]
    assert prepared.people.covariates * [1, -1, 1] + [29.8, 0.4, 0] == pytest.approx(np.array(expected))


@pytest.mark.parametrize(
    ("content", "spec", "message", "field"),
    [
        (WIDE, {"covariates": ["income"]}, "no column 'income'. They have 'study', 'age', 'sex'", "spec.covariates.0"),
        (WIDE, {"covariates": ["age", "Age"]}, "named twice", "spec.covariates"),
        (
            WIDE,
            {"covariates": ["age", {"name": "years", "column": "age"}]},
            "'years' is collinear with 'age'",
            "spec.covariates",
        ),
        (WIDE, {"covariates": ["sex"], "where": {"sex": "male"}}, "same for everyone", "spec.covariates.0"),
        (WIDE, {"covariates": [{"name": "sex", "reference": "x"}]}, "level 'x'", "spec.covariates.0.reference"),
        (
            WIDE.replace(",30,", ",thirty,"),
            {"covariates": ["age"]},
            "text among its numbers: 'thirty'",
            "spec.covariates.0",
        ),
        (WIDE, {"where": {"sex": "mail"}}, "No row has 'mail'", "spec.where.sex"),
        (WIDE, {"where": {"age": {"above": 90}}}, "Every answer is left out", "spec"),
        (WIDE, {"knots": [7]}, "between the lowest and highest", "spec.knots"),
        (WIDE, {"max_price": 0.5}, "at one price", "datasets"),
        ("id,price,quantity\na,1,3\nb,1,4\n", {}, "at one price", "datasets"),
        ("id,0,1,2\na,0,0,0\nb,0,3,0\n", {"after_first_zero": "drop_answers"}, "Nobody buys", "datasets"),
        ("id,0,1,2\na,0,0,0\nb,0,3,0\n", {}, "Nobody's consumption changes", "datasets"),
        ("id,0,1,2\na,4,4,0\nb,3,3,3\n", {}, "Nobody's consumption changes", "datasets"),
    ],
)
def test_what_could_only_fail_is_refused(content, spec, message, field):
    with pytest.raises(InputError, match=message) as refusal:
        sample(content, **spec)
    assert refusal.value.place == {"field": field}


def test_a_fit_must_pick_one_condition():
    delayed, other = (dataset(shared(f"data/demand/cpt_{name}_long.csv")) for name in ("delayed", "lownic"))
    with pytest.raises(InputError, match=r'\{"where": \{"delay_hours": 0.0833\}\}'):
        prepare([delayed], DemandSpec())
    prepared = prepare([delayed, other], DemandSpec(where={"delay_hours": 0.0833}))
    assert [study.participants for study in prepared.model.studies] == [85, 183]
    assert left_out(prepared)["outside the spec's filter"] == (0, 85 * 7 * 10)


def test_conflicting_units_are_refused_and_factors_convert():
    cents = "id,0,100,200\nx,70,35,0\n"
    dollars = dataset(WIDE, units={"currency": "USD", "time_frame": "day"})
    with pytest.raises(InputError, match="time_frame: 'day', 'week'"):
        prepare([dollars, dataset(cents, units={"currency": "usd", "time_frame": "week"})], DemandSpec())
    converted = dataset(cents, units={"time_frame": "Day", "price_factor": 0.01, "quantity_factor": 1 / 7})
    assert converted.series.row(0)[2:] == ([0, 1, 2], pytest.approx([10, 5, 0]))
    assert prepare([dollars, converted], DemandSpec()).units["currency"] == "USD"


def test_unlike_studies_are_reported():
    table = simulate(truth(sizes=(30, 30, 30, 30, 30)))[0]
    assert sample(table).notes == []
    odd = table.with_columns(
        pl.col("price") * pl.when(study="S1").then(100).otherwise(1),
        pl.col("consumption") * pl.when(study="S2").then(7).otherwise(1),
    )
    prices, intensity = sample(odd).notes
    assert "'S1' (2 to 500) barely overlap" in prices
    assert "intensity of study 'S2'" in intensity


def test_files_that_name_no_study_stay_apart_and_none_counts_twice():
    other = WIDE.replace("10,8", "11,8")
    assert [study.name for study in sample(WIDE, other).model.studies] == ["study", "study (2)"]
    with pytest.raises(InputError, match="count twice"):
        sample(WIDE, WIDE)
    with pytest.raises(InputError, match="same ids"):
        prepare([dataset(each, study_name="A") for each in (WIDE, other)], DemandSpec())


def test_a_hazards_questionnaire_is_the_one_most_people_answered_and_not_the_union():
    usual, other = [0, 1, 2, 4], [0, 0.5, 3, 4]
    tasks = [
        (usual, [9, 7, 5, 1]),
        (usual[:2], [9, 0]),
        (usual[:2], [8, 0]),
        (other, [9, 8, 3, 1]),
        (other, [7, 6, 3, 0]),
    ]
    rows = [f"{who},{price},{answer}" for who, task in enumerate(tasks) for price, answer in zip(*task, strict=True)]
    model = prepare([dataset("\n".join(["id,price,quantity", *rows]))], DemandSpec(preset="published")).model
    assert model.market_prices(0).tolist() == model.market_prices().tolist() == usual


def test_numbered_studies_come_in_order():
    names = ["b", "Study 10", "Study 2", "Study 02b", "a"]
    text = "study,id,0,1\n" + "".join(f"{name},1,{9 + at},3\n" for at, name in enumerate(names))
    sample = prepare([dataset(text)], DemandSpec())
    assert [study.name for study in sample.model.studies] == ["Study 2", "Study 02b", "Study 10", "a", "b"]
    assert sample.people.mean_log_quantity == pytest.approx(np.log(3 * np.array([11, 12, 10, 13, 9])) / 2)


def test_a_covariates_range_keeps_no_single_persons_value():
    ages = [18] * 5 + list(range(20, 62, 2)) + [67]
    text = "id,age,0,1\n" + "".join(f"{at},{age},9,3\n" for at, age in enumerate(ages))
    (age,) = prepare([dataset(text)], DemandSpec(covariates=["age"])).model.variables
    assert (age.low, age.high) == (18, 70)
