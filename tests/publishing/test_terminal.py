"""A terminal prints the report's tables, whole, at any usual width."""

import re
from dataclasses import replace

import pytest
from pydantic import BaseModel

from demandpool.cli.display import show, show_answer, show_fit
from demandpool.demand.results.questions import QUESTIONS
from demandpool.report.table import Estimate, Table
from demandpool.report.tables import answer_tables, tables_of
from demandpool.report.wording import MINUS, NO_NUMBER, UNCONVERGED, number, with_interval
from demandpool_client.asking import _html
from tests.publishing.cases import SCRIPT


@pytest.fixture
def printed(capsys, monkeypatch):
    """What a terminal of 80 columns has shown."""
    for name, value in {"FORCE_COLOR": "1", "TERM": "dumb", "COLUMNS": "80"}.items():
        monkeypatch.setenv(name, value)
    return lambda: capsys.readouterr().out.replace("-", MINUS)


def test_a_fit_is_printed_with_the_reports_numbers_unbroken(hostile, printed):
    show_fit(hostile)
    shown = printed()
    for table in tables_of(hostile, "population", "indices", "parameters", "heterogeneity", "ledger").values():
        text = table.text()
        cells = [cell for row in text.rows for cell, numeric in zip(row, text.numeric, strict=True) if numeric]
        assert cells
        assert [cell for cell in cells if not cell.startswith(NO_NUMBER) and cell not in shown] == []
    assert max(map(len, re.findall("\N{BOX DRAWINGS LIGHT HORIZONTAL}+", shown))) <= 80


def test_each_part_of_a_wide_table_names_its_rows(printed):
    row = ["north", "007", *(Estimate(123.5 + at, 100.0, 1000.0) for at in range(9)), None, ""]
    show(Table("Wide", ["Study", "Id", *"ABCDEFGHI", "Never", "Remark"], [row], keys=2))
    shown = printed()
    lines = [line for line in shown.splitlines() if "1,000" in line]
    assert [(line.split()[:2], line.count("(100 to 1,000)")) for line in lines] == [(["north", "007"], 3)] * 3
    assert ("124 (" in lines[0], "Never" in shown, "Remark" in shown) == (True, False, False)


def test_rows_that_are_cut_and_reasons_for_none_are_told(printed):
    show(Table("Many", ["Id"], [[f"p{at}"] for at in range(30)], most_shown=2), Table("None", ["Id"], [], ["Nobody."]))
    shown = printed()
    assert [words in shown for words in ("p1", "p2", "first 2 of 30", "Nobody.")] == [True, False, True, True]


@pytest.mark.parametrize(
    ("question", "fields", "estimate"),
    [
        ("indices", {"study": SCRIPT}, lambda answer: answer.indices[2]),
        ("forest", {"name": "omax"}, lambda answer: answer.rows[-1]),
        ("contrast", {"name": "omax", "versus_study": SCRIPT}, lambda answer: answer.rows[0].ratio),
        ("scenarios", {"from_price": 0.5, "to_price": 1}, lambda answer: answer.scenarios[0].stopped.difference),
        ("scenarios", {"from_price": 0.5, "cut": 0.2}, lambda answer: answer.scenarios[0].price_for_cut),
    ],
)
def test_answers_are_printed(hostile, printed, question, fields, estimate):
    answer = QUESTIONS[question](**fields).answer(hostile)
    show_answer(hostile, answer)
    found = estimate(answer)
    assert f"{number(found.median)} ({number(found.lower)} to {number(found.upper)})" in printed()


def test_the_curve_that_was_asked_for_is_printed(hostile, printed):
    answer = QUESTIONS["curves"](level="population", curve=["expenditure"], prices=[1, 99]).answer(hostile)
    show_answer(hostile, answer)
    band, shown = answer.curves[0].expenditure, printed()
    asked, beyond = map(with_interval, band.median, band.lower, band.upper)
    assert (asked in shown, f"{asked}*" in shown, f"{beyond}*" in shown) == (True, False, True)


def test_an_answer_with_no_tables_of_its_own_is_shown_as_its_rows(hostile):
    class Means(BaseModel):
        means: list[dict]

    doubtful = replace(hostile, document=hostile.document | {"diagnostics": {"converged": False}})
    (table,) = answer_tables(doubtful, Means(means=[{"study": "a", "mean": 0.12345}]))
    text = table.text()
    assert (text.columns, text.rows, text.notes) == (["study", "mean"], [["a", "0.123"]], [UNCONVERGED])


def test_a_notebooks_table_keeps_text_as_text():
    html = _html(Table(SCRIPT, [SCRIPT, "Pmax"], [[SCRIPT, Estimate(9.0, 8.0, 12.0)]], [SCRIPT]).text().model_dump())
    assert ("<script" in html, html.count("&lt;script&gt;")) == (False, 4)
    assert "9.00 (8.00 to 12.0)" in re.sub("<.*?>", "", html)
