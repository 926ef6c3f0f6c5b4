"""All that follows a fit, where people have several tasks. One simulated trial is pooled with a survey."""

import json

import numpy as np
import polars as pl
import pytest

import demandpool
from demandpool.demand.model.simulate import simulate
from demandpool.demand.model.truth import Truth
from demandpool.demand.results.participants.estimates import INDICES
from demandpool.demand.results.participants.scoring import NewPerson, Scorer
from demandpool.errors import InputError
from demandpool.report.outline import methods
from demandpool.report.tables import answer_tables, tables_of
from tests.support import ROOT, dataset, find, finished, fit, truth

TRIAL = json.loads((ROOT / "examples" / "trial.json").read_text())
TRIAL |= {"studies": [TRIAL["studies"][0] | {"participants": 30}], "covariates": [], "interactions": []}
TRIAL["effects"] = {"visit[week 12]": {"beta_x": 0.5, "gamma_x": -0.3}}
VISITS = simulate(Truth(**TRIAL))[0]
SURVEY = simulate(truth(sizes=(25,), prices=TRIAL["studies"][0]["prices"], covariates=[], seed=2))[0]
SPEC = {"covariates": [{"name": "visit", "reference": "baseline"}], "sampler": {"draws": 250, "max_draws": 250}}
TASKS = VISITS.n_unique(["id", "visit"]) + 25


@pytest.fixture(scope="module")
def pooled():
    found = finished(fit(VISITS, SURVEY, **SPEC))
    found.allow_unconverged = True  # so few draws serve here
    return found


def entry(row, **changes):
    given = {name: row[name] for name in ("study", "id", "prices", "quantities")}
    return NewPerson(**given | {"condition": row["condition"]} | changes)


def medians(rows):
    return np.array([[row[name]["median"] for name in INDICES] for row in rows])


def thrice(pooled):
    """The rows of someone who came to every visit."""
    everyone = ([row for row in pooled.people if (row["study"], row["id"]) == ("trial", str(at))] for at in range(31))
    return next(rows for rows in everyone if len(rows) == 3 and all(len(row["prices"]) > 3 for row in rows))


def test_scoring_the_fits_own_tasks_in_any_order_gives_its_estimates(pooled):
    rows = [pooled.people[at] for at in np.random.default_rng(1).permutation(TASKS)]
    scores = pooled.scorer.score([entry(row) for row in rows])
    assert [each["condition"] for each in scores] == [row["condition"] for row in rows]
    assert medians(scores) == pytest.approx(medians(rows), rel=0.003)


def test_a_file_is_scored_by_whole_people_and_a_study_without_visits_is_at_baseline(pooled):
    both = dataset(pl.concat([SURVEY, VISITS], how="diagonal"))
    scores = pooled.analysis.scoring.of_dataset(pooled, both, np.linspace(0, 1, 500).tolist())  # 40 at a time
    found = [each.model_dump() for each in scores.scores]
    visits = [row["condition"] or {"visit": None} for row in pooled.people]
    found = [
        find(found, study=row["study"], id=row["id"], condition=visit)
        for row, visit in zip(pooled.people, visits, strict=True)
    ]
    assert medians(found) == pytest.approx(medians(pooled.people), rel=0.003)
    (table,) = answer_tables(pooled, scores)
    assert (table.title, table.columns[1]) == (f"55 people, {TASKS} tasks", "Condition")


@pytest.mark.parametrize("study", ["trial", None])
def test_other_tasks_inform_one_of_a_single_answer(pooled, study):
    def short(*others):
        own = NewPerson(study=study, id="p", condition={"visit": "week 4"}, prices=[0], quantities=[20])
        return pooled.scorer.score([own, *others])[0]["breakpoint"]["median"]

    def before(quantities, id="p"):
        return NewPerson(
            study=study, id=id, condition={"visit": "baseline"}, prices=[0, 0.05, 1, 5], quantities=quantities
        )

    assert 2 * short(before([20, 0, 0, 0])) < short() < short(before([20, 20, 15, 5])) / 1.5
    assert short(before([20, 0, 0, 0], id="q")) == pytest.approx(short(), rel=0.003)
    assert short(before([None] * 4), before([1e12, 1e-9, 1e12, 0], id="q")) == pytest.approx(short(), rel=0.003)


def test_a_task_outside_the_filter_informs_none_within_it(pooled):
    spec = pooled.parsed.spec.model_validate(pooled.document["spec"] | {"where": {"product": "cigarettes"}})
    scorer, rows = Scorer(pooled.posterior, spec), thrice(pooled)
    kept = [entry(row, covariates={"product": "cigarettes"}) for row in rows]
    other = entry(rows[0], covariates={"product": "cigars"}, prices=[0, 0.02], quantities=[1, 0])
    assert medians(scorer.score([other, *kept])[1:]) == pytest.approx(medians(rows), rel=0.003)


def test_a_condition_is_a_covariate_like_any_other(pooled):
    row = thrice(pooled)[0]
    assert pooled.scorer.score([entry(row, condition={"visit": None})])[0]["reason"] == "covariate visit is blank"
    with pytest.raises(InputError, match="no level 'week 5'"):
        pooled.scorer.score([entry(row, condition={"visit": "week 5"})])
    with pytest.raises(ValueError, match="different values"):
        entry(row, covariates={"Visit": "week 4"})


def test_a_stored_tasks_curve_draws_on_the_others(pooled):
    rows = thrice(pooled)
    (together,), (alone,) = (pooled.with_curves(rows[1:2], among, [0]) for among in (pooled.people, []))
    assert together["curves"]["consumption"]["median"] == pytest.approx([rows[1]["intensity"]["median"]], rel=0.001)
    assert alone["curves"]["consumption"]["median"] != pytest.approx([rows[1]["intensity"]["median"]], rel=0.001)


@pytest.mark.filterwarnings("ignore:.*converge")
def test_the_report_counts_people_and_tasks_and_gives_reliabilities(pooled):
    assert f"from {TASKS} tasks of 55 participants in 2 studies" in methods(pooled)
    assert "all of that participant's tasks shared" in methods(pooled)
    table = tables_of(pooled, "reliability")["reliability"]
    for (_, share, shared, own), true in zip(table.rows, [0.75 / 1.16, 0.2 / 0.25, 0.25 / 0.36], strict=True):
        assert share.lower < true < share.upper
        assert share.value == pytest.approx(shared.value**2 / (shared.value**2 + own.value**2), abs=0.03)
    assert "visit = week 12" in str(pooled.figure("conditions"))
    outlying = [(row["study"], row["id"]) for row in pooled.people if row["outlying"]]
    assert (pooled.parsed.outliers.tasks, pooled.parsed.outliers.participants) == (len(outlying), len({*outlying}))


@pytest.mark.filterwarnings("ignore:.*converge")
def test_questions_draws_and_comparison(pooled):
    assert pooled.parsed.checks.passed
    by_visit = pooled.ask("groups", by="visit", name="intensity").query("kind == 'level'")["median"]
    contrast = pooled.answer(
        "contrast", {"name": "intensity", "covariate": ["visit:baseline"], "versus_covariate": ["visit:week 4"]}
    )
    assert [contrast.rows[0].first.median, contrast.rows[0].versus.median] == pytest.approx(by_visit[:2].tolist())
    assert len(pooled.answer("scenarios", {"from_price": 0.2, "to_price": 1, "by": "visit"}).scenarios) == 3
    assert [row.participants for row in pooled.answer("forest", {"name": "omax"}).rows] == [25, 30, 55, None]
    assert "reliability_alpha" in {each.name for each in pooled.parsed.prior_sensitivity}
    assert pooled.to_arviz().posterior["Sigma_person"].shape == (4, 250, 3, 3)

    on_alpha = [SPEC["covariates"][0] | {"on": ["alpha"]}]
    other = finished(fit(VISITS, SURVEY, **SPEC | {"covariates": on_alpha}))
    other.allow_unconverged = True
    ranking = demandpool.compare(all=pooled, on_alpha=other)
    assert -ranking["elpd_difference"].min() == pytest.approx(abs(pooled.parsed.loo.elpd - other.parsed.loo.elpd))
    assert sum(row["elpd"] is not None for row in pooled.people) == 55


def test_two_steps_pool_what_each_study_shows():
    found = finished(fit(VISITS, SURVEY, kind="two_step", **SPEC))
    rows = found.document["parameters"]
    survey, trial, both = (find(rows, name="reliability_intensity", study=study) for study in ("S0", "trial", None))
    assert (survey["reason"], both["reason"]) == (
        "Nobody in this study has several tasks.",
        "Too few studies estimate it.",
    )
    assert trial["median"] == pytest.approx(trial["one_step"]["median"], abs=0.1)
    assert find(rows, name="log_q0", study=None)["pooled"]["studies"] == 2
    assert tables_of(found)["sample"].rows[-1][1:3] == [55, TASKS]


def test_sensitivity_leaves_out_tasks_and_the_only_study_that_repeats():
    flat = pl.coalesce(pl.when(id=1, visit="baseline").then(5.0), "consumption")
    found = finished(fit(VISITS.with_columns(consumption=flat), SURVEY, kind="sensitivity", **SPEC))
    alone, trial, screened = found.parsed.variations[1], found.parsed.variations[0], found.parsed.variations[2]
    assert [(each.study, each.participants, each.tasks) for each in (alone, trial)] == [
        ("trial", 25, 25),
        ("S0", 30, TASKS - 25),
    ]
    assert ["reliability_alpha" in {row.name for row in each.parameters} for each in (alone, trial)] == [False, True]
    assert TASKS - screened.tasks > 55 - screened.participants
    assert any(each.startswith("Without the tasks that fail screening") for each in found.parsed.statements)
    assert tables_of(found)["parameters"].rows
