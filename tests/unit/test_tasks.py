"""Several tasks per person: who and what a fit takes, and how it counts them."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from demandpool.demand.analysis import allowed_sample
from demandpool.demand.model.sample import prepare
from demandpool.demand.model.spec import DemandSpec
from demandpool.errors import InputError
from tests.support import dataset

VISITS = """id,visit,mood,0,1,2,3
a,1,3,10,8,4,0
a,2,,9,6,2,0
b,1,5,5,5,5,5
b,2,4,8,4,2,1
c,1,2,6,6,6,6
c,2,1,7,7,7,7
d,2,6,12,6,0,0
"""
ONCE = "id,0,1,2,3\nx,9,5,2,0\ny,7,6,1,0\n"


def sample(*more, **spec):
    datasets = [dataset(VISITS, study_name="A"), *(dataset(each, study_name="B") for each in more)]
    return prepare(datasets, DemandSpec(**{"covariates": ["visit"]} | spec))


def test_a_row_is_a_task_and_knows_its_person():
    found = sample()
    assert found.people.person.tolist() == [0, 0, 1, 1, 2, 2, 3]
    assert found.roster["condition"].to_list() == [{"visit": visit} for visit in (1, 2, 1, 2, 1, 2, 2)]
    assert found.people[np.array([5, 2])].at_draws(np.arange(2)).task.tolist() == [5, 2, 5, 2]
    (study,) = found.model.studies
    assert (found.model.repeated, study.participants, study.tasks) == (True, 4, 7)
    assert not sample(covariates=[], where={"visit": 2}).model.repeated


def test_a_subset_is_counted_and_numbered_afresh():
    some = sample().subset(np.array([0, 0, 1, 1, 0, 0, 1], bool))
    assert (some.people.person.tolist(), some.people.task.tolist()) == ([0, 0, 1], [0, 1, 2])
    assert (some.model.repeated, some.model.studies[0].participants, some.model.studies[0].tasks) == (True, 2, 3)
    assert not sample().subset(np.array([1, 0, 0, 1, 0, 0, 1], bool)).model.repeated


def test_a_person_is_out_only_when_all_their_tasks_are():
    selection = sample(covariates=["visit", "mood"], screening="exclude").selection
    counts = {each.reason: (each.participants, each.tasks) for each in selection.ledger.left_out if each.tasks}
    assert counts == {"covariate mood is blank": (0, 1), "failed screening": (1, 3)}
    assert (selection.ledger.used.participants, selection.ledger.used.tasks) == (3, 3)
    gone = selection.exclusions.filter("task_left_out").unnest("condition")
    assert gone.select("id", "visit", "participant_left_out").rows() == [
        ("a", 2, False),
        ("b", 1, False),
        ("c", 1, True),
        ("c", 2, False),
    ]


@given(
    st.dictionaries(
        st.tuples(st.sampled_from("pqr"), st.integers(1, 3)),
        st.lists(st.sampled_from(["", "0", "3", "7"]), min_size=4, max_size=4).filter(any),
    ),
    st.sampled_from(["drop_answers", "exclude_person", "stop_after_last_purchase"]),
    st.sampled_from(["flag", "exclude"]),
)
def test_the_ledger_adds_up_in_people_tasks_and_answers(tasks, rule, screening):
    rows = [f"{who},{visit},1,{','.join(answers)}\n" for (who, visit), answers in tasks.items()]
    spec = DemandSpec(covariates=["visit"], where={"visit": [1, 2]}, after_first_zero=rule, screening=screening)
    found = prepare([dataset(VISITS + "".join(rows), conditions=["visit"])], spec)
    ledger = found.selection.ledger
    sent = {"participants": 4 + len({who for who, _ in tasks}), "tasks": 7 + len(tasks), "answers": 28 + 4 * len(tasks)}
    for name, count in sent.items():
        assert (
            sum(getattr(each, name) for each in [ledger.used, *ledger.left_out]) == getattr(ledger.sent, name) == count
        )
    assert (ledger.used.participants, ledger.used.tasks) == (found.people.person[-1] + 1, len(found.people))


@pytest.mark.parametrize(
    ("covariate", "value"),
    [({}, 1), ({"categorical": True}, 2), ({"reference": 1}, 1), ({"if_absent": 2}, 2)],
)
def test_a_study_with_one_task_pools_at_a_stated_condition(covariate, value):
    found = sample(ONCE, covariates=[{"name": "visit"} | covariate])
    assert [(study.participants, study.tasks) for study in found.model.studies] == [(4, 7), (2, 2)]
    assert (found.people.covariates[-2:] == found.people.covariates[value - 1]).all()
    assert f"There is no 'visit' in 'B', so it is taken to be {value} there." in found.notes[-1]
    assert found.roster["condition"][-1] is None


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ({"covariates": ["mood"]}, r'\{"where": \{"visit": 1.0\}\}.*\{"covariates": \["visit"\]\}'),
        ({"preset": "published"}, "one task per person"),
        ({"alpha_link": "identity"}, "one task per person"),
    ],
)
def test_what_cannot_model_several_tasks_is_refused(spec, message):
    with pytest.raises(InputError, match=message):
        sample(**spec)


def test_the_floors_for_another_labs_data_count_people():
    def allowed(people, treated, covariates):
        rows = [f"{who},{visit},{who < treated},{9 + who},5,0" for who in range(people) for visit in range(1, 9)]
        lent = replace(dataset("\n".join(["id,visit,treated,0,1,2", *rows])), borrowed=True)
        return allowed_sample([lent], DemandSpec(covariates=covariates))

    assert len(allowed(10, 0, ["visit"]).people) == 80
    with pytest.raises(InputError, match="fewer than 10 people"):
        allowed(9, 0, ["visit"])
    assert allowed(20, 10, ["visit", "treated"]).model.repeated
    with pytest.raises(InputError, match="a level has fewer than 10"):
        allowed(20, 9, ["visit", "treated"])
