"""The report and its tables, for every kind of fit."""

import io
import re
from dataclasses import replace

import numpy as np
import openpyxl
import polars as pl
import pytest

from demandpool.demand.model.spec import DemandSpec
from demandpool.demand.results.curves import curve_draws
from demandpool.demand.results.views import views
from demandpool.finished import Fit
from demandpool.report.outline import methods, outline
from demandpool.report.page import report_page
from demandpool.report.table import Estimate, Table, workbook
from demandpool.report.tables import tables_of
from demandpool.report.wording import UNCONVERGED
from tests.combined.cases import fit as fit_combined
from tests.publishing.cases import ARRAY_FORMULA, FORMULA, SCRIPT, hostile_wide
from tests.reference.simulate import simulated
from tests.support import EXAMPLE, find, finished, fit, truth

BRIEF = {"knots": [], "sampler": {"chains": 2, "draws": 50, "max_draws": 50}}


def changed(finished, **fields):
    return replace(finished, document=finished.document | fields)


def test_the_report_is_whole_and_self_contained(hostile):
    page = report_page(hostile).decode()
    assert (page.count('id="table-'), page.count("<img")) == (11, 14)
    assert {source[:5] for source in re.findall(r'(?:src|href)="([^#][^"]*)"', page)} == {"data:"}
    assert "<script" not in page
    assert "&lt;script&gt;alert(1)&lt;/script&gt;" in page
    assert FORMULA not in re.sub(r'src="[^"]*"', "", page)
    assert UNCONVERGED not in page


def test_tables_hold_the_results_numbers_unrounded(hostile):
    tables, result = tables_of(hostile), hostile.document

    def row(table, **wanted):
        return find(pl.read_csv(tables[table].csv()).to_dicts(), **wanted)

    omax = find(result["indices"], name="market_omax", study=SCRIPT)
    assert [row("indices", Study=SCRIPT)[f"Omax (market){end}"] for end in ("", " lower")] == [
        omax["median"],
        omax["lower"],
    ]
    assert row("parameters", Parameter="gamma_x: male")["SD"] == find(result["parameters"], name="gamma_x")["sd"]
    own = find(result["parameters"], name="log_q0", study=SCRIPT)
    assert row("studies", Study=SCRIPT)["Log intensity upper"] == own["upper"]
    men = next(each for each in result["subgroups"] if each["name"] == "pmax" and each["setting"]["given"]["male"])
    assert row("subgroups", Subgroup="male = 1")["Pmax (typical buyer)"] == men["median"]
    assert row("sample", Study="All studies")["Mean of male"] == pytest.approx(hostile_wide()["male"].mean())


def test_tables_lead_with_what_papers_report(hostile):
    leading = ["Intensity (typical buyer)", "Pmax (median)", "Omax (median)", "Breakpoint", "Alpha"]
    tables = tables_of(hostile, "population", "indices", "subgroups")
    assert [row[0] for row in tables["population"].rows[:5]] == leading
    assert tables["indices"].columns[1:6] == tables["subgroups"].columns[1:6] == leading


def test_text_stays_text_in_spreadsheets(hostile):
    tables = tables_of(hostile) | {"more": Table("=A1", ["=B1"], [[FORMULA], ["http://a.example"]], ["@note"])}
    cells = [cell for sheet in openpyxl.load_workbook(io.BytesIO(workbook(tables))) for row in sheet for cell in row]
    assert {SCRIPT, FORMULA, ARRAY_FORMULA, "=A1", "=B1"} <= {cell.value for cell in cells}
    assert {cell.data_type for cell in cells} == {"s", "n"}
    assert not any(cell.hyperlink for cell in cells)
    assert tables["more"].csv().decode("utf-8-sig").splitlines()[:2] == ['"\'=B1"', '"\'=1+1"']


def test_missing_and_extrapolated_estimates_say_so():
    rows = [["a", Estimate(None, reason="It has no peak.")], ["b", Estimate(9.0, 8.0, 12.0, beyond_prices=True)]]
    table = Table("Peaks", ["Study", "Pmax"], rows, converged=False)
    text = table.text("peaks")
    assert [row[1] for row in text.rows] == ["\N{EN DASH} [1]", "9.00 (8.00 to 12.0)*"]
    assert text.notes == [UNCONVERGED, "* Rests on prices that were not asked.", "[1] It has no peak."]
    assert [(each["Pmax note"], each["Warning"]) for each in table.records()] == [
        ("It has no peak.", UNCONVERGED),
        ("Rests on prices that were not asked.", UNCONVERGED),
    ]


def test_like_reasons_share_a_note():
    rows = [["a", Estimate(None, reason=f"It has no peak. That is so in {share}% of draws.")] for share in (7, 60)]
    assert Table("", ["", ""], rows).text("").notes == ["[1] It has no peak. That is so in over 5% of draws."]
    assert Table("", ["", ""], rows[:1]).text("").notes == ["[1] It has no peak. That is so in 7% of draws."]


def test_a_fit_of_version_0_1_has_a_report(hostile):
    newer = ("checks", "heterogeneity", "loo", "outliers", "prior_sensitivity", "answers_hash")
    kept = {name: value for name, value in hostile.document.items() if name not in newer}
    old = Fit(kept | {"versions": {"demandpool": "0.1.0", "cmdstan": "2.39.0"}}, hostile.stored)
    page = report_page(old).decode()
    assert (page.count('id="table-'), page.count("<img"), "made by version 0.1" in page) == (10, 10, True)


def test_the_methods_follow_the_spec(hostile):
    usual = methods(hostile)
    assert all(words in usual for words in ("160 participants in 2 studies", "latent breakpoint", "met these", "kept"))
    of_the_default = ["(alpha p)^shape", "one estimated shape", "after their last purchase", "sandwich", "anchored"]
    young = {"name": "young", "column": "age", "when": {"at_most": 25}, "on": ["alpha"]}
    spec = DemandSpec(preset="published", covariates=[young], max_price=5, screening="exclude", interval=0.9, seed=7)
    other = methods(changed(hostile, spec=spec.model_dump(mode="json")))
    expected = ["logistic hazard", "log(price + 0.001) with a knot at 1", "above 5", "excluded", "90%", "seed 7"]
    for words in [*expected, "young (1 where age was at most 25; acting on alpha)"]:
        assert (words in other, words in usual) == (True, False), words
    for words in of_the_default:
        assert (words in other, words in usual) == (False, True), words


@pytest.mark.parametrize(
    ("spec", "tables", "figures", "words"),
    [
        ({"kind": "classic"}, 4, 1, "Koffarnus"),
        ({"kind": "two_step", **BRIEF}, 7, 2, "REML, with Hartung-Knapp"),
        ({"kind": "sensitivity", "leave_out": ["studies"], **BRIEF}, 5, 1, "without each study in turn"),
        ({"preset": "published", "where": {"study": SCRIPT}, "sampler": BRIEF["sampler"]}, 6, 7, "price list"),
    ],
)
def test_other_kinds_have_their_report(spec, tables, figures, words):
    outcome = fit(hostile_wide(), **spec)
    finished = Fit(outcome.result, outcome.posterior or b"")
    page = report_page(finished).decode()
    assert (page.count('id="table-'), page.count("<img"), words in page, "<script" in page) == (
        tables,
        figures,
        True,
        False,
    )
    assert (UNCONVERGED in page) == (spec.get("kind") != "classic")


def test_a_simulation_study_has_its_report():
    design = truth(sizes=(30,)).model_dump(exclude_unset=True)
    design["values"] = {name: value for name, value in design["values"].items() if not name.startswith("tau")}
    finished = Fit(fit(kind="simulation", truth=design, replicates=2, sampler=BRIEF["sampler"]).result, b"")
    assert outline(finished).summary == "2 replicates"
    assert b"Coverage and bias" in report_page(finished)


def test_a_reversed_outcome_is_said_to_be():
    frame, spec = simulated("binomial", subjects=30, visits=4)
    binary = frame.with_columns(y=(pl.col("y") > pl.col("y").median()).cast(int))
    asked = {"family": "binomial", "outcome": "y", "fixed": spec["fixed"], "conjugate": False, "success": 0}
    found = finished(fit_combined(binary, **asked))
    tables, note = tables_of(found), "A success is where y is 0."
    assert (note in tables["parameters"].notes, note in tables["moments"].notes) == (True, True)
    assert note in methods(found)


def test_refits_mark_what_rests_on_prices_not_asked():
    found = finished(fit(EXAMPLE, kind="two_step", where={"study": ["clinic", "workplace"]}, **BRIEF))
    rows = {
        row[1]: row[2:4] for row in tables_of(found)["indices"].text("").rows if row[0] == "Intensity (typical buyer)"
    }
    marks = {study: [cell.endswith("*") for cell in cells] for study, cells in rows.items()}
    quantities = [row[0] for name in ("indices", "studies") for row in tables_of(found)[name].rows]
    assert {"Pmax (median)", "Omax (median)", "Intensity (market)", "delta", "shape"} <= {*quantities}
    assert marks == {"clinic": [False, False], "workplace": [True, True], "Population": [False, True]}


@pytest.mark.parametrize("robust", [True, False])
def test_market_elasticity_is_exactly_0_when_free(hostile, robust):
    posterior = hostile.posterior if robust else replace(hostile.posterior, anchors={})
    for view in views(posterior):
        draws = curve_draws(view, np.array([0.0, 1.0]))
        assert not any(values[:, 0].any() for name, values in draws.items() if "elasticity" in name)
