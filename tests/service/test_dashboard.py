"""The dashboard in a real browser, by keyboard."""

import re

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.publishing.browser import CHROMIUM, Visit, chromium
from tests.publishing.cases import ARRAY_FORMULA, FORMULA, SCRIPT, hostile_wide
from tests.service.harness import KEY
from tests.service.test_conditions import two_visits
from tests.support import ROOT


@pytest.fixture(scope="module")
def browser():
    assert CHROMIUM, "The dashboard's tests need Chromium on PATH."
    with chromium() as opened:
        yield opened


def test_from_a_wide_workbook_to_a_downloaded_report(browser, service, tmp_path):
    wide = hostile_wide()
    wide[1, "0.05"] = 999
    wide.write_excel(tmp_path / "survey.xlsx")
    # The writer takes the study's name for an array formula, which is the mistake that our own must not make.
    book = openpyxl.load_workbook(tmp_path / "survey.xlsx")
    for cell, study in zip(book.active["A"][1:], wide["study"], strict=True):
        cell.value = study
    book.save(tmp_path / "survey.xlsx")

    visit = Visit(browser, service.port)
    page = visit.page
    visit.sign_in(KEY)
    page.get_by_label("Drop a file here").set_input_files(tmp_path / "survey.xlsx")
    blanks = page.get_by_role("row", name=SCRIPT).get_by_role("cell").nth(2)
    expect(blanks).to_have_text("0")
    page.get_by_text("Change how it is read").press("Enter")
    page.get_by_label("Codes for a blank").fill("999")
    page.keyboard.press("Enter")
    expect(blanks).to_have_text("1")
    page.get_by_label("Currency").fill("€")
    visit.press("Use these data")

    chart = page.locator(".chart")
    expect(chart).to_contain_text(SCRIPT)
    page.get_by_label("male", exact=True).press("Space")
    visit.press("Start the fit")
    expect(page.get_by_role("progressbar")).to_be_visible()
    chart.get_by_text("Price (€), log scale").wait_for()
    expect(chart).to_contain_text("Free")
    page.get_by_label("Subgroups").select_option("male")
    expect(chart).to_contain_text("male = 1")
    assert visit.download("Market demand as pdf").path().read_bytes().startswith(b"%PDF")

    for name in ("Indices", "Estimates", "Checks", "Sample"):
        visit.tab(name)
        expect(chart.first).to_contain_text(SCRIPT)
    visit.tab("Scenario")
    title = page.get_by_role("heading", name=re.compile("^From"))
    expect(title).to_have_text("From 0.3 to 0.6")
    page.get_by_label("New price, slider").press("End")
    expect(title).to_have_text("From 0.3 to 5")
    visit.tab("Participants")
    page.get_by_label("Id", exact=True).fill(FORMULA)
    page.keyboard.press("Enter")
    expect(page.locator("figcaption").first).to_contain_text(f"Participant {FORMULA} of study {SCRIPT}")

    visit.tab("Download")
    assert f'"\'{FORMULA}"' in visit.download("Participants").path().read_text()
    visit.download("Tables").save_as(tmp_path / "tables.xlsx")
    names = openpyxl.load_workbook(tmp_path / "tables.xlsx")["sample"]["A"][1:3]
    assert [(cell.value, cell.data_type) for cell in names] == [(SCRIPT, "s"), (ARRAY_FORMULA, "s")]
    visit.download("Report").save_as(tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator("#table-sample")).to_contain_text(SCRIPT)
    assert page.evaluate("() => [...document.images].filter((image) => image.naturalWidth > 0).length") == 14
    assert visit.troubles == []


def test_a_dashboard_key_on_a_phone(browser, service, client, finished):
    visit = Visit(browser, service.port, width=360)
    visit.sign_in(client.key("dashboard")["key"], f"#/fits/{finished['id']}")
    tabs = visit.page.locator("nav a")
    expect(tabs).to_have_text(["Curves", "Indices", "Estimates", "Scenario", "Checks", "Sample", "Methods", "Download"])
    for name in tabs.all_inner_texts():
        visit.tab(name)
        assert (visit.overflows(), visit.page.get_by_role("alert").count()) == (False, 0), name
    # The one refusal is how the page learns what kind of key it has.
    assert ["403" in each for each in visit.troubles] == [True]


def test_a_combined_fit_shows_estimates_and_outliers(browser, service, tmp_path):
    rows = (ROOT / "examples/seizures.csv").read_text().replace("001,placebo,56,2,7,4", "001,placebo,56,2,7,900")
    (tmp_path / "odd.csv").write_text(rows)
    visit = Visit(browser, service.port)
    page = visit.page
    visit.sign_in(KEY)
    page.get_by_label("It holds").select_option("table")
    page.get_by_label("Drop a file here").set_input_files(tmp_path / "odd.csv")
    visit.press("Use these data")
    page.get_by_label("Outcome").select_option("seizures")
    page.get_by_label("week", exact=True).check()
    visit.press("Start the fit")
    page.get_by_role("rowheader", name="week", exact=True).wait_for()
    visit.tab("Participants")
    expect(page.get_by_role("region", name="Outliers")).to_contain_text("row 2 is outlying (outcome 900")
    expect(page.locator(".chart")).to_have_count(3)
    assert visit.troubles == []


def test_participants_have_a_row_and_a_curve_for_each_condition(browser, service, tmp_path):
    (tmp_path / "visits.csv").write_text(two_visits(seed=4))
    visit = Visit(browser, service.port)
    visit.sign_in(KEY)
    visit.page.get_by_label("Drop a file here").set_input_files(tmp_path / "visits.csv")
    visit.press("Use these data")
    visit.page.get_by_role("combobox", name="visit").select_option(label="All, compared")
    visit.press("Start the fit")
    visit.tab("Participants")
    expect(visit.page.get_by_role("region", name="Participants")).to_contain_text("visit = pre")
    visit.page.get_by_label("Curve of 2, trial, visit = pre").click()
    expect(visit.page.get_by_text("Participant 2 of study trial, under visit = pre").first).to_be_attached()
    assert visit.troubles == []


def test_a_wrong_key_and_an_unreadable_file_are_explained(browser, service):
    visit = Visit(browser, service.port)
    page = visit.page
    page.goto(visit.origin)
    page.get_by_label("API key").fill("wrong")
    visit.press("Sign in")
    expect(page.get_by_role("alert")).to_contain_text("not known")
    visit.sign_in(KEY)
    file = {"name": "bare.csv", "mimeType": "text/csv", "buffer": b"id,cheap,fair,dear\na,9,5,0\nb,7,7,1\n"}
    page.get_by_label("Drop a file here").set_input_files(file)
    expect(page.get_by_role("alert")).to_contain_text("price")
    page.get_by_label("Prices", exact=True).fill("cheap = 0.5\nfair = 1\ndear = 4")
    visit.press("Read again")
    expect(page.get_by_role("row", name="bare")).to_contain_text("3 (0.5 to 4)")


def test_the_api_docs_load_nothing_from_elsewhere(browser, service):
    visit = Visit(browser, service.port)
    visit.page.goto(f"{visit.origin}docs")
    expect(visit.page.get_by_text("/v1/fits/{fit_id}/report").first).to_be_visible()
    assert visit.troubles == []


def test_pages_have_a_policy_and_only_our_files_are_served(client):
    page = client.get("/")
    assert "script-src 'self';" in page.headers["content-security-policy"]
    assert client.get("/", headers={"If-None-Match": page.headers["etag"]}).status_code == 304
    assert [client.get(f"/static/{name}").status_code for name in ("app.js", "pages.py", "..%2Fpages.py")] == [
        200,
        404,
        404,
    ]
