"""What is refused before fitting, how terms are built, and which rows are used."""

import polars as pl
import pytest

from demandpool.combined.sample import prepare, rows_of
from demandpool.combined.scoring import SubjectRows, score
from demandpool.combined.spec import CombinedSpec
from demandpool.combined.stored import FittedModel
from demandpool.errors import InputError, validated
from tests.combined.cases import fit, parameters, table
from tests.reference.simulate import simulated
from tests.support import EXAMPLE, dataset

ARM, WEEK, Y, ID = (pl.col(name) for name in ("arm", "week", "y", "id"))
ROW = pl.int_range(pl.len()) + 1


def prepared(family, columns=None, **changes):
    frame, spec = simulated(family, subjects=30, visits=4)
    return prepare([table(frame.with_columns(**columns or {}))], CombinedSpec(**spec | changes))


def in_row_17(value, column="y"):
    return {column: pl.when(ROW == 17).then(pl.lit(str(value))).otherwise(pl.col(column).cast(pl.String))}


@pytest.mark.parametrize(
    ("family", "value", "column", "cause"),
    [
        ("poisson", -2, "y", "'-2' is negative, which a count cannot be"),
        ("poisson", 2.5, "y", "not a whole number"),
        ("poisson", "many", "y", "'many' is not a number"),
        ("poisson", 2e6, "y", "above the limit of 1,000,000"),
        ("poisson", -1, "days", "negative, which an exposure cannot be"),
        ("poisson", "later", "week", "'later' is not a number"),
        ("weibull", 0, "y", "is zero, and a time must be positive"),
        ("weibull", -3, "y", "negative, which a time cannot be"),
        ("weibull", 2, "ended", "not 0 or 1"),
        ("binomial", 9, "y", "more successes than the trials in 'tries'"),
        ("binomial", 5000, "tries", "above the limit of 1,000"),
        ("bernoulli", 3, "y", "Name the column of `trials`"),
    ],
)
def test_a_bad_cell_is_named(family, value, column, cause):
    with pytest.raises(InputError, match=cause) as caught:
        prepared(family, in_row_17(value, column))
    assert caught.value.place == {"row": 17, "column": column}


@pytest.mark.parametrize(
    ("family", "columns", "changes", "cause"),
    [
        (
            "poisson",
            {"both": ARM - 2 * WEEK},
            {"fixed": ["arm", "week", "both"]},
            "'both' is collinear with 'arm', 'week'",
        ),
        ("poisson", {"arm": 1}, {}, "'arm' is the same in every row"),
        ("poisson", {"arm": 0}, {}, "'arm' is 0 in every row"),
        ("bernoulli", {"y": (WEEK > 1).cast(int)}, {}, r"Perfect separation by '\(Intercept\)', 'week':"),
        ("bernoulli", {"y": Y * (1 - ARM)}, {}, "Perfect separation by 'arm': 60 of the 120 rows"),
        ("binomial", {"y": pl.when(ARM == 1).then("tries").otherwise(Y)}, {}, "Perfect separation by 'arm'"),
        ("poisson", {"y": Y * (1 - ARM)}, {}, "Perfect separation by 'arm'.*all 0"),
        ("weibull", {"ended": pl.col("ended") * (1 - ARM)}, {}, "Perfect separation by 'arm'.*all censored"),
        ("bernoulli", {"y": (ID % 3 == 0).cast(int)}, {}, "Perfect separation by subject"),
        ("poisson", {"y": 0}, {}, "Every count is 0"),
        ("weibull", {"ended": 0}, {}, "Every time is censored"),
        ("bernoulli", {"id": ROW}, {}, "Every subject has one row"),
        ("poisson", {"id": 1}, {}, "needs 3 or more"),
        ("poisson", {}, {"slope": "arm"}, "never changes within a subject"),
        ("poisson", {}, {"fixed": ["id"]}, "identifies people"),
        ("poisson", {}, {"fixed": ["y"]}, "is the outcome"),
        ("poisson", {}, {"fixed": ["arm:week", ["week", "arm"]]}, "named twice"),
        ("poisson", {}, {"fixed": ["__import__('os').getcwd()"]}, "The data have no column"),
        ("poisson", {}, {"reference": {"arm": 7}}, "Its levels are"),
        ("poisson", {"site": ROW}, {"fixed": ["site"], "categorical": ["site"]}, "the limit is 50"),
        ("poisson", {}, {"where": {"week": {"above": 50}}}, "No row is left"),
        ("poisson", {}, {"profiles": [[{"arm": 1}]]}, "Row 1 of `spec.profiles.0`, column 'week'"),
        ("binomial", {}, {"phi": 2}, "phi is estimated"),
        ("bernoulli", {}, {"success": "cured"}, "must hold 'cured'"),
    ],
)
def test_what_cannot_be_fitted_is_refused(family, columns, changes, cause):
    with pytest.raises(InputError, match=cause):
        prepared(family, columns, **changes)


def test_one_overlapping_row_among_thousands_is_no_separation():
    frame = pl.DataFrame({"x": range(5000)}).with_columns(y=(pl.col("x") > 2500).cast(int))
    spec = CombinedSpec(family="binomial", outcome="y", fixed=["x"], normal=False)
    with pytest.raises(InputError, match="Perfect separation"):
        prepare([table(frame)], spec)
    assert prepare([table(frame.with_columns(y=Y | (ROW == 2498).cast(int)))], spec).ledger.used.rows == 5000


def test_a_purchase_task_and_a_field_of_another_family_are_refused():
    with pytest.raises(InputError, match="takes a plain table"):
        prepare([dataset(EXAMPLE)], CombinedSpec(family="poisson", outcome="y"))
    with pytest.raises(InputError, match="`trials` is for the binomial family"):
        validated(CombinedSpec, {"family": "poisson", "outcome": "y", "trials": "n"})


@pytest.mark.parametrize(
    ("changes", "names"),
    [
        ({"fixed": ["g", "week", "g:week"]}, "(Intercept) g[b] week g[b]:week"),
        ({"fixed": ["G", "g:week"], "reference": {"g": "B"}}, "(Intercept) g[a] g[a]:week g[b]:week"),
        ({"fixed": ["g", "h"], "intercept": False}, "g[a] g[b] h[y]"),
        ({"fixed": ["g", "h", ["g", "h"]]}, "(Intercept) g[b] h[y] g[b]:h[y]"),
        ({"fixed": ["g:h"]}, "(Intercept) h[y] g[b]:h[x] g[b]:h[y]"),
        ({"fixed": ["week", "week:week", "a:b"]}, "(Intercept) week week:week a:b"),
    ],
)
def test_terms(changes, names):
    columns = {
        "g": ARM.replace_strict({0: "a", 1: "b"}),
        "h": (WEEK // 2).replace_strict({0: "x", 1: "y"}),
        "a:b": ROW % 7,
    }
    assert [term.name for term in prepared("poisson", columns, **changes).coding.terms] == names.split()


def test_the_ledger_accounts_for_every_row():
    columns = {"y": pl.when(ID != 2).then(Y * (ROW != 1)), "days": pl.col("days") * (ROW != 1)}
    ledger = prepared("poisson", columns, where={"week": {"below": 3}}).ledger
    assert (ledger.sent.rows, ledger.used.rows, ledger.used.subjects) == (120, 86, 29)
    assert [(each.reason, each.rows, each.subjects) for each in ledger.left_out] == [
        ("days is 0", 1, 0),
        ("outside the spec's filter", 30, 0),
        ("y is blank", 3, 1),
    ]


def test_words_for_outcomes_and_levels_are_read_alike_in_fits_and_scores():
    frame, spec = simulated("bernoulli", sd=1.5)
    spec |= {"conjugate": False}
    worded = frame.with_columns(y=Y.replace_strict({0: "smoked", 1: "abstinent"}), arm=ARM == 1)
    plain, found = fit(frame, **spec), fit(worded, **spec, success="Abstinent")
    assert parameters(found)["arm[true]"]["mean"] == pytest.approx(parameters(plain)["arm"]["mean"], rel=1e-6)
    (scored,) = score(
        FittedModel.from_bytes(found.posterior), SubjectRows(rows=worded.filter(id=2).to_dicts())
    ).subjects
    assert scored.effects[0].mean == pytest.approx(plain.participants[1]["effects"][0]["mean"], rel=1e-4)


def test_one_id_in_two_tables_is_two_subjects():
    from demandpool.combined import job as combined
    from demandpool.job import Context

    (first, spec), (second, _) = (simulated("poisson", subjects=20, seed=seed) for seed in (1, 2))
    datasets, spec = [table(first, "north"), table(second, "south")], CombinedSpec(**spec | {"fixed": ["study"]})
    outcome = combined.run(Context(spec, lambda: datasets, lambda *_: None, 1e18), {})
    assert len(outcome.participants) == 40
    asked = SubjectRows(rows=rows_of(datasets, spec, ["3"]), future=[{"id": 3, "study": "south", "days": 1}])
    scores = score(FittedModel.from_bytes(outcome.posterior), asked)
    assert [(each.study, each.id) for each in scores.subjects] == [("north", "3"), ("south", "3")]
    assert scores.subjects[1].effects[0].mean == pytest.approx(outcome.participants[22]["effects"][0]["mean"], rel=1e-4)
    assert scores.predictions[0].rows_observed == 6


def test_rows_cannot_be_chosen_by_id():
    with pytest.raises(InputError, match="identifies people, so it cannot choose rows"):
        prepared("poisson", where={"ID": ["1"]})
