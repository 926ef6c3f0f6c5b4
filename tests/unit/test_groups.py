"""The `groups` question, against the effects that it should show."""

import numpy as np
import polars as pl
import pytest

from demandpool.demand.report.answers import ANSWER_TABLES
from demandpool.demand.results.indices import indices
from demandpool.demand.results.views import views
from demandpool.errors import InputError
from tests.unit.test_terms import HOURS, SIZE, TRAITS, ask, known

TRIAL = [{"name": "arm", "reference": "control"}, HOURS | {"reference": 24}]


def rows(answer, kind):
    return {(*row.group.values(), *row.versus.values()): row for row in answer.rows if row.kind == kind}


def test_each_pair_is_its_contrast_and_each_level_its_indices():
    _, posterior = known([HOURS, "male"])
    answer = ask(posterior, "groups", by=["Hours"], covariate=["male:1"])
    assert (answer.by, answer.given) == (["hours"], {"male": 1})
    assert list(rows(answer, "difference")) == [("168", "24"), ("2160", "24"), ("2160", "168")]
    for row in (row for row in answer.rows if row.kind != "level"):
        sides = {
            "covariate": ["male:1", f"hours:{row.group['hours']}"],
            "versus_covariate": [f"hours:{row.versus['hours']}"],
        }
        expected = getattr(ask(posterior, "contrast", name=row.name, **sides).rows[0], row.kind)
        assert (row.median, row.upper, row.probability) == (expected.median, expected.upper, expected.probability)
    own = indices(views(posterior, "population", None, [("male", 1), ("hours", 168)])[0])
    assert {row.name: row.median for row in answer.rows if (row.kind, row.group) == ("level", {"hours": "168"})} == {
        each.name: each.median for each in own
    }
    assert list(rows(ask(posterior, "groups", by=["male"]), "ratio")) == [(1, 0)]
    assert list(rows(ask(posterior, "groups", by=["hours"], pairs="first"), "ratio")) == [("168", "24"), ("2160", "24")]


def test_an_interaction_gives_differences_of_differences():
    found, posterior = known([*TRIAL, "arm:hours"])
    answer = ask(posterior, "groups", by=["arm:hours"], name=["intensity"])
    assert [len(rows(answer, kind)) for kind in ("level", "difference", "difference_of_differences")] == [6, 9, 3]
    effect = posterior.draws.effects[:, [term.name for term in found.model.terms].index("arm[treated]:hours[168]"), 1]
    key = "treated", "168", "control", "24"
    ratio, mean = rows(answer, "ratio_of_ratios")[key], {key: row.mean for key, row in rows(answer, "level").items()}
    assert (ratio.mean, ratio.probability) == (pytest.approx(np.exp(effect).mean()), (effect > 0).mean())
    changes = [mean[arm, "168"] - mean[arm, "24"] for arm in ("treated", "control")]
    assert rows(answer, "difference_of_differences")[key].mean == pytest.approx(changes[0] - changes[1])
    _, comparisons = ANSWER_TABLES[type(answer)](answer)
    assert comparisons.rows[0][0] == "arm = treated against control, at hours = 24"
    assert comparisons.rows[9][0] == "(arm = treated against control) \N{MULTIPLICATION SIGN} (hours = 168 against 24)"


def test_groups_that_nobody_is_in_are_left_out():
    _, posterior = known(TRIAL, TRAITS.filter((pl.col("arm") == "control") | (pl.col("hours") != 168)))
    answer = ask(posterior, "groups", by=["arm", "hours"], name=["alpha"])
    assert [len(rows(answer, kind)) for kind in ("level", "ratio", "ratio_of_ratios")] == [5, 6, 0]
    assert ("treated", "168") not in rows(answer, "level")


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"by": ["age"]}, "no levels of 'age', only of 'arm', 'clinic', 'wave'"),
        ({"by": ["arm", "Arm"]}, "two different ones"),
        ({"by": ["arm"], "name": ["q0"]}, "no index 'q0'"),
        ({"by": ["arm"], "covariate": ["arm:treated"]}, "given twice"),
        ({"by": ["arm"], "covariate": ["age:90"]}, "No data support"),
        ({"by": ["clinic", "wave"]}, "90 groups; the limit is 64"),
    ],
)
def test_groups_that_cannot_be_given_are_refused(fields, message):
    many = TRAITS.with_columns(clinic=np.resize(list("abcdefghi"), SIZE), wave=np.resize(list("klmnopqrst"), SIZE))
    with pytest.raises(InputError, match=message):
        ask(known(["age", "arm", "clinic", "wave"], many)[1], "groups", **fields)
