"""Small likenesses of labs' files, with invented values, and their relatives."""

import bz2
import gzip
import io
import lzma
import zipfile
from pathlib import Path

import polars as pl
import pyreadstat
import pytest
import xlsxwriter

import demandpool
from demandpool.data.intake.mapping import Mapping
from demandpool.data.intake.report import describe
from demandpool.data.reading import read_and_report
from demandpool.errors import InputError, validated
from tests.intake.test_layouts import answers
from tests.support import command, dataset, read

FILES = Path(__file__).parent / "files"
RATS = [[120, 104, 70, 35, 8], [77, 60, 45, 20, 6], [66, 51, 37, 17, 0], [90, 80, 55, 21, 3]]
FOUR = [[10, 8, 4, 0], [6, 5, 2, 1], [12, 9, 3, 0], [4, 4, 2, 0]]
BUYS = [[1, 1, 0, 0], [1, 1, 1, 0], [1, 0, 0, 0], [1, 1, 1, 1], [1, 1, 0, 0]]
SESSIONS = {"id": "rat", "price": "fr", "quantity": "earned"}
# The file, its mapping, and the ids, prices and answers that it holds.
READ = [
    ("survey_one_header.csv", {"prices": [0, 1, 2, 4]}, "R_aaa1 R_aaa2 R_aaa3 R_aaa4", [0, 1, 2, 4], FOUR),
    ("previews_as_codes.csv", {}, "R_aaa3 R_aaa4 R_aaa5", [0, 2, 8], [[10, 6, 0], [6, 5, 2], [8, 4, 1]]),
    ("grid_second_header.csv", {}, "9001 9002 9003", [0, 1, 4, 10], FOUR[:3]),
    ("row_numbers_named_X.csv", {"price": "x"}, "a1 a2", [0, 0.5, 2, 8], [[10, 8, 4, 0], [6, 6, 3, 1]]),
    ("row_numbers_named_X.csv", {}, "a1 a2", [0, 0.5, 2, 8], [[10, 8, 4, 0], [6, 6, 3, 1]]),
    ("prices_down_numbered.csv", {}, "101 102 105 108", [1, 3, 10, 32, 100], RATS),
    ("prices_down_named.csv", {}, "RatA RatB RatC RatD", [1, 3, 10, 32, 100], RATS),
    (
        "sessions_at_one_price.csv",
        SESSIONS | {"repeats": "mean"},
        "r1 r2",
        [1, 4, 16, 64],
        [[49.5, 40, 21, 3], [77, 61, 30, 0]],
    ),
    ("yes_no.csv", {}, "a1 a2 a3 a4 a5", [0, 5, 20, 100], BUYS),
    ("zero_one.csv", {}, "a1 a2 a3 a4 a5", [0, 5, 20, 100], BUYS),
    ("naira.csv", {}, "a1 a2 a3", [0, 100, 500, 2000], [[9, 7, 3, 0], [5, 5, 2, 1], [12, 8, 4, 0]]),
    ("second_product.csv", {}, "a1 a2 a3", [1, 4, 16], [[10, 6, 0], [8, 8, 5], [12, 5, 0]]),
    (
        "windows_1250.csv",
        {"encoding": "cp1250"},
        "a3 a4 a1 a2",
        [0, 1, 5],
        [[12, 9, 3], [4, 4, 0], [10, 8, 4], [6, 5, 2]],
    ),
]
REFUSED = [
    ("survey_one_header.csv", {}, "give `prices`"),
    ("survey_with_addresses.csv", {}, "give `prices`"),
    ("sessions_at_one_price.csv", SESSIONS, '"repeats": "mean"'),
    ("error_and_merged_cells.xlsx", {}, "Row 3, column '$1': '#DIV/0!' is not a number"),
]


@pytest.mark.parametrize(("name", "mapping", "ids", "prices", "quantities"), READ)
def test_read_right_and_again_by_the_reported_mapping(name, mapping, ids, prices, quantities):
    data = demandpool.read(FILES / name, mapping)
    found = data.dataset
    assert found.series.drop("study").rows() == [
        (who, prices, own) for who, own in zip(ids.split(), quantities, strict=True)
    ]
    assert demandpool.read(FILES / name, data.report["read"]["mapping"]).dataset.digest() == found.digest()


@pytest.mark.parametrize(("name", "mapping", "cause"), REFUSED)
def test_refused(name, mapping, cause):
    with pytest.raises(InputError) as refusal:
        demandpool.read(FILES / name, mapping)
    assert cause in str(refusal.value)
    assert "192.0.2" not in str(refusal.value)


def test_on_the_command_line():
    checked = command("check", FILES / "grid_second_header.csv")
    assert "Covariates: What is your age? (27 to 44)." in checked.stdout
    refused = command("fit", FILES / "rising.csv")
    assert (refused.returncode != 0, "cross-price" in refused.stderr) == (True, True)


@pytest.mark.parametrize("mapping", [{}, {"id": "who"}, {"prices": [0, 1, 2]}])
def test_a_first_row_of_data_is_not_quoted(mapping):
    with pytest.raises(InputError) as refusal:
        read("ann@example.org,192.0.2.1,9,5\nbo@example.org,192.0.2.2,8,4\n", **mapping)
    assert "example" not in str(refusal.value)
    assert "192" not in str(refusal.value)


@pytest.mark.parametrize("first", ["m,a,NA,NA", "m,case,9,5", "Finished,IP Address,9,5", "$5,$10,9,5"])
def test_a_first_respondent_is_no_header(first):
    assert len(answers(f"Finished,Status,q1,q2\n{first}\nf,b,3,2\nf,b,4,1\n", prices=[0, 1])) == 3


def test_questions_under_the_names_without_the_surveys_own_columns():
    content = "id,Q1,Q2,Q3\nYour code,How many if free?,How many at $1?,How many at $5?\na1,9,5,1\n"
    assert answers(content) == [("a1", [0, 1, 5], [9, 5, 1])]


def test_a_grid_names_covariates_by_their_question():
    assert list(dataset(FILES / "grid_second_header.csv").covariates) == ["What is your age?"]
    found = dataset("id,Rate these,,Drinks,,\n,Beer,Wine,0,1,5\na,2,3,9,5,1\n")
    assert list(found.covariates) == ["Rate these - Beer", "Rate these - Wine"]
    assert found.series["prices"].to_list() == [[0, 1, 5]]


def test_previews_in_words_and_a_labs_own_status():
    content = "Status,ResponseId,$0,$1\nSurvey Preview,R_1,asdf,\nIP Address,R_2,5,3\nSpam,R_3,1,1\n"
    found = dataset(content)
    assert found.series["id"].to_list() == ["R_2"]
    assert [(each.participants, each.answers) for each in found.set_aside] == [(1, 2), (1, 2)]
    assert len(answers(FILES / "previews_as_codes.csv", keep=["Status"])) == 5
    assert len(answers("ResponseId,Status,$0,$1\nR_1,1,5,3\nR_2,2,4,2\nR_3,0,4,2\n")) == 3


def test_prices_down_with_conditions_and_summaries():
    found, reading = read("drug,FR,r1,r2,Mean,SEM\nA,1,9,7,8,1\nA,10,4,2,3,1\nB,1,8,6,7,1\nB,10,1,,1,\n")
    assert found.series.select("id", "quantities").rows() == [
        ("r1", [9, 4]), ("r1", [8, 1]), ("r2", [7, 2]), ("r2", [6, None])
    ]  # fmt: skip
    assert (found.conditions, [each.column for each in reading.dropped_columns]) == (["drug"], ["Mean", "SEM"])


def test_prices_down_in_any_column_with_units_and_remarks():
    assert answers("r1,r2,Price,Remarks\nmg,mg,$,\n9,7,1,checked\n4,2,10,\n") == [
        ("r1", [1, 10], [9, 4]),
        ("r2", [1, 10], [7, 2]),
    ]
    with pytest.raises(InputError, match="give `prices`"):
        read("cost,q1,q2\n5,9,5\n2,8,4\n7,9,6\n")


def test_numbers_along_both_edges():
    assert answers("Price,0,1,5\n1,9,5,1\n2,12,6,0\n3,8,8,2\n")[0] == ("row 2", [0, 1, 5], [9, 5, 1])
    unnamed = (FILES / "prices_down_numbered.csv").read_text().removeprefix("Price")
    for content in (unnamed, "Price,1,2,3\n1,9,8,7\n2,6,5,4\n3,3,2,1\n"):
        with pytest.raises(InputError, match='"layout": "prices_down"'):
            read(content)
    assert [row[2] for row in answers(unnamed, layout="prices_down")] == RATS


def test_a_mean_is_over_sessions_and_not_over_drugs():
    rows = [
        f"a,{drug},{day},{price},{top + day - price}"
        for drug, top in [("A", 9), ("B", 19)]
        for day in (1, 2)
        for price in (1, 4)
    ]
    found = dataset("\n".join(["id,drug,session,price,quantity", *rows]), repeats="mean")
    assert (found.conditions, found.series["quantities"].to_list()) == (["drug"], [[9.5, 6.5], [19.5, 16.5]])


def test_yes_and_no_among_amounts_or_as_labels(tmp_path):
    with pytest.raises(InputError, match="'No' is not a number"):
        read("id,$0,$1\na,5,No\n")
    labels = {"a": {1: "Yes", 2: "No"}, "b": {0: "No", 1: "Yes"}}
    pyreadstat.write_sav(
        pl.DataFrame({"id": [1.0, 2], "a": [1.0, 2], "b": [0.0, 1]}), tmp_path / "f", variable_value_labels=labels
    )
    assert [row[2] for row in answers(tmp_path / "f", prices={"a": 0, "b": 1})] == [[1, 0], [0, 1]]


def test_merged_cells_hold_for_each_of_their_rows():
    found = dataset(FILES / "error_and_merged_cells.xlsx", missing=["#DIV/0!"])
    assert found.covariates["group"].to_list() == ["control", "control", "patch", "patch"]


def test_a_workbook_with_a_merged_header_and_a_hidden_sheet():
    with xlsxwriter.Workbook(buffer := io.BytesIO()) as book:
        sheet, old = book.add_worksheet("Now"), book.add_worksheet("Old")
        sheet.merge_range("C3:C4", "id")
        sheet.merge_range("D3:E3", "Beer")
        sheet.merge_range("F3:G3", "Wine")
        sheet.write_row("D4", [0, 2, 0, 2])
        sheet.write_row("C5", [7, 9, 5])
        sheet.merge_range("F5:G5", 3)
        old.write_row("A1", ["id", 0, 1])
        old.write_row("A2", ["b", 2, 1])
        old.hide()
    found, reading = read(buffer.getvalue())
    assert found.series.drop("study").rows() == [("7", [0, 2], [9, 5]), ("7", [0, 2], [3, 3])]
    assert (found.covariates["task"].to_list(), reading.header_row) == (["Beer", "Wine"], 3)
    assert "'Old'" in reading.notes[0]
    assert answers(buffer.getvalue(), sheet="old") == [("b", [0, 1], [2, 1])]


def test_encodings():
    assert set(dataset(FILES / "windows_1250.csv", encoding="cp1250").series["study"]) == {"Łódź", "Gdańsk"}
    assert "`encoding`" in read(FILES / "windows_1250.csv")[1].notes[0]
    assert answers("id,£0,£1\na,2,1\n".encode("cp1252")) == answers("id,0 €,1 €\na,2,1\n".encode("utf-16-le"))
    with pytest.raises(InputError, match="Line 2 is not text in utf-8"):
        read(FILES / "windows_1250.csv", encoding="utf-8")


@pytest.mark.parametrize(
    "form", ["R${}", "R$ {}", "NGN {}", "{} PLN", "{} zł", "₩{}", "R{}", "Rs. {}", "{}円", "HK${}"]
)
def test_any_currency(form):
    header = [form.format(price) for price in (0, 100, 500, 2000)]
    for names in (header, [f"How many at {price} each?" for price in header]):
        assert answers(f"id,{','.join(names)}\na,9,7,3,0\n")[0][1] == [0, 100, 500, 2000]


def test_items_named_like_money_are_covariates():
    assert list(dataset("id,R1,R2,SOS1,0,1,5\na,1,2,3,9,5,1\n").covariates) == ["R1", "R2", "SOS1"]
    with pytest.raises(InputError, match="give `prices`"):
        read("id,R1,R2,R3\na,9,5,1\n")


def test_a_second_product():
    found, reading = read(FILES / "second_product.csv")
    assert not found.covariates
    assert "may be a second product" in reading.dropped_columns[0].reason
    both, reading = read(FILES / "second_product.csv", product=["vape_bought"])
    assert (both.product, both.covariates["product"].to_list()) == ("product", ["quantity", "vape_bought"] * 3)
    assert both.series["quantities"].to_list()[:2] == [[10, 6, 0], [0, 1, 4]]
    for mapping in (reading.mapping.model_dump(), {"product": "vape_bought"}):
        assert dataset(FILES / "second_product.csv", **mapping).digest() == both.digest()
    labelled = dataset("id,good,price,quantity\na,cig,1,9\na,cig,2,5\na,vape,1,0\na,vape,2,3\n", product="good")
    assert (labelled.product, labelled.conditions) == ("good", ["good"])


def test_one_mistyped_age_leaves_the_covariate():
    found = dataset("id,age,x,y\na,30,0,5\na,31,1,3\nb,41,0,5\nb,41,1,3\nc,22,0,5\nc,22,1,3\n")
    assert found.covariates["age"].to_list() == [None, 41, 22]


@pytest.mark.parametrize(
    ("header", "mapping", "labels"),
    [
        ("id,cig_$0,cig_$0.5,cig_$2,alc_$0,alc_$0.5,alc_$2", {}, ["cig", "alc"]),
        ("id,pre_0,pre_0.5,pre_2,post_0,post_0.5,post_2", {}, ["pre", "post"]),
        ("id,T1 Free,T1 50¢,T1 $2,T2 Free,T2 50¢,T2 $2", {}, ["T1", "T2"]),
        (",Before,,,After,,\nid,0,0.5,2,0,0.5,2", {}, ["Before", "After"]),
        ("id,Before,,,After,,\n,Free,$0.50,$2,Free,$0.50,$2", {}, ["Before", "After"]),
        (
            "id,Q1,Q2,Q3,Q4,Q5,Q6\nResponse ID,"
            + ",".join(
                f"How many {good} would you buy if they {price}?"
                for good in ("cigarettes", "drinks")
                for price in ("were free", "cost $0.50 each", "cost $2 each")
            ),
            {},
            ["cigarettes", "drinks"],
        ),
        ("id,Q1_1,Q1_2,Q1_3,Q2_1,Q2_2,Q2_3\nResponse ID" + ",At $0,At $0.50,At $2" * 2, {}, ["Q1", "Q2"]),
        ("id,Q1_1,Q1_2,Q1_3,Q10_1,Q10_2,Q10_3", {"tasks": {"a": "Q1", "b": "Q10"}, "prices": [0, 0.5, 2]}, ["a", "b"]),
        ("id,a,b,c,d,e,f", {"tasks": {"x": ["a", "b", "c"], "y": ["d", "e", "f"]}, "prices": "0 .5 2"}, ["x", "y"]),
    ],
)
def test_tasks_side_by_side(header, mapping, labels):
    content = f"{header}\np1,9,5,1,4,3,0\n"
    found, reading = read(content, **mapping)
    assert found.conditions == ["task"]
    assert dict(zip(found.covariates["task"], found.series.drop("study").rows(), strict=True)) == {
        labels[0]: ("p1", [0, 0.5, 2], [9, 5, 1]),
        labels[1]: ("p1", [0, 0.5, 2], [4, 3, 0]),
    }
    assert dataset(content, **reading.mapping.model_dump()).digest() == found.digest()


@pytest.mark.parametrize(
    ("header", "mapping", "cause"),
    [
        ("id,$0,$1,$2,$0,$1,$2", {}, "`tasks`"),
        ("id,a1,a2,a3,b1,b2,b3", {"prices": [0, 1, 2]}, "`tasks`"),
        ("id,bdi_0,bdi_3,bdi_12,bmi_0,bmi_3,bmi_12", {}, "give `prices`"),
    ],
)
def test_tasks_that_the_header_does_not_make_plain(header, mapping, cause):
    with pytest.raises(InputError, match=cause):
        read(f"{header}\np1,9,5,1,4,3,0\n", **mapping)


def prism_project():
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("document.json", "{}")
        archive.writestr("data/tables/1/data.csv", "1,2")
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('<?xml version="1.0"?>\n<GraphPadPrismFile PrismXMLVersion="5.00">', "Prism.*Export"),
        (prism_project(), "Prism.*Export"),
        *((pack(b"X\n\0\0\0\3\0\4"), "R data.*write.csv") for pack in (bytes, bz2.compress, lzma.compress)),
        (gzip.compress(b"RDX3\nX\n"), "R data"),
        (gzip.compress(b"id,0,1\n"), "Unpack"),
    ],
    ids=range(7),
)
def test_other_formats_are_named(content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_spss_portable_is_named(tmp_path):
    pyreadstat.write_por(pl.DataFrame({"ID": [1.0]}), tmp_path / "file")
    with pytest.raises(InputError, match=r"SPSS portable.*\.sav"):
        read(tmp_path / "file")


@pytest.mark.parametrize(
    "typed", ["999; 998", ["999; 998"], "999,998", "999, 998", "999\t998\r\n", "999 or 998", ["999 998"]]
)
def test_blank_codes_as_typed(typed):
    assert answers("id,0,1,2\na,5,999,998\n", missing=typed) == [("a", [0, 1, 2], [5, None, None])]


def test_a_blank_code_that_does_nothing_is_pointed_out():
    found, reading = read('id,0,1,2\na,9,"9,999",no answer\n', missing=["9,999", "No answer", "99 to 97"])
    assert found.series["quantities"].to_list() == [[9, None, None]]
    assert reading.notes == ["No cell holds '99 to 97', which the mapping lists under `missing`."]


@pytest.mark.parametrize(
    "typed",
    [
        "0,0.5,1",
        "Free, 50¢, $1",
        "0\t0,5\t1\r\n",
        "0 €; 0,50 €; 1 €",
        "0\n.5\n1",
        ["free", 0.5, "$1"],
        "q1 = 0\nq2 = $.50\nq3 = 1",
    ],
)
def test_prices_as_typed(typed):
    assert answers("id,q1,q2,q3\na,9,5,1\n", prices=typed)[0][1] == [0, 0.5, 1]


@pytest.mark.parametrize(
    "mapping",
    [{"prices": each} for each in ("0; cheap", "0,500,1,000", "0; 1,000", "$1; 2 €", "-1; 2")]
    + [{"encoding": "rot13"}],
)
def test_unclear_settings_are_refused(mapping):
    with pytest.raises(InputError, match=next(iter(mapping))):
        validated(Mapping, mapping)


@pytest.mark.parametrize(
    "mapping",
    [
        {},
        {"keep": ["age"]},
        {"conditions": ["age"]},
        {"id": "id"},
        {"prices": {"q1": 0, "q2": 1, "q3": 2}},
        {"prices": [0, 1]},
    ],
)
def test_drop_always_drops(mapping):
    found = dataset(
        "id,age,age,q1,q2,q3\nann,30,30,9,5,1\n", **{"prices": [0, 1, 2], "drop": ["ID", "age", "q3"]} | mapping
    )
    assert (found.series.drop("study").rows(), found.covariates) == ([("row 2", [0, 1], [9, 5])], {})


def test_a_plain_table_drops_its_ids_and_previews():
    content = b"Status,who,y\nSurvey Test,x,0\nIP Address,ann,1\nIP Address,ann,2\n"
    found, report, _ = read_and_report("table", content, Mapping(id="who", drop=["who", "Status"]), None)
    assert (found.series["id"].to_list(), list(found.covariates)) == (["row 3"] * 2, ["y"])
    assert (report.covariates[0].values, found.set_aside[0].answers) == ("1 to 2", 1)


def test_the_report_gives_ranges_and_levels_and_keeps_conditions_apart():
    content = "id,visit,age,sex,zip,0,1\na,1,31,f,N1,5,3\na,2,31,f,N1,4,3\nb,1,,m,E2,5,1\nc,1,58.5,m,E3,5,1\n"
    report, _ = describe(*read(content, keep=["zip"]))
    assert [*map(str, report.covariates)] == ["age (31 to 58.5, with 1 blank)", "sex (f, m)", "zip (3 values)"]
    assert report.conditions == {"visit": [1, 2]}
