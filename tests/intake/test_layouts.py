"""Files as labs have them give the same data as clean ones."""

import io
import json

import polars as pl
import pyreadstat
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from demandpool.errors import InputError
from tests.support import dataset, read

PRICES = [0, 0.25, 1, 1200]
PEOPLE = [("007", "Zoë", 31.5, [20, 12.5, 3, 0]), ("8", "Bob", 40, [1500, 9, None, 1])]
EXPECTED = [("007", PRICES, [20, 12.5, 3, 0]), ("8", PRICES, [1500, 9, None, 1])]
WIDE = [["id", "group", "age", *PRICES], *([who, group, age, *answers] for who, group, age, answers in PEOPLE)]
LONG = [["id", "group", "age", "price", "quantity"]]
LONG += [[*person[:3], *answer] for person in PEOPLE for answer in zip(PRICES, person[3], strict=True)]


def answers(content, **mapping):
    return sorted(dataset(content, **mapping).series.drop("study").rows())


def as_text(rows, separator=",", decimal=".", ending="\n"):
    def cell(value):
        text = "" if value is None else value if isinstance(value, str) else str(value).replace(".", decimal)
        return '"{}"'.format(text.replace('"', '""')) if separator in text or '"' in text else text

    return ending.join(separator.join(map(cell, row)) for row in rows) + ending


def as_xlsx(**sheets):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for index, row in enumerate(rows):
                sheet.write_row(index, 0, row)
    return buffer.getvalue()


def assert_clean(content):
    found = dataset(content)
    assert sorted(found.series.drop("study").rows()) == EXPECTED
    assert [values.to_list() for values in found.covariates.values()] == [["Bob", "Zoë"], [40, 31.5]]


@given(
    rows=st.sampled_from([WIDE, LONG]),
    marks=st.sampled_from([(",", "."), (";", ","), (";", "."), ("\t", "."), ("\t", ","), ("|", "."), (",", ",")]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    above=st.sampled_from([[], [["Purchase task, wave 1"], []], [["Export", None, None, None, None], ["n = 2"]]]),
    below=st.sampled_from(
        [[], [[], ["Mean", None, 35.75, 4, 5]], [["Total", None, None, 9, 9], ["Source: our own lab"]]]
    ),
    upper=st.booleans(),
    indent=st.booleans(),
    excel=st.booleans(),
)
def test_every_way_of_saving(rows, marks, encoding, ending, above, below, upper, indent, excel):
    header = [name.upper() if upper and isinstance(name, str) else name for name in rows[0]]
    table = [[None] * indent + row for row in [*above, header, rows[1], [], *rows[2:], *below]]
    assert_clean(as_xlsx(Data=table) if excel else as_text(table, *marks, ending).encode(encoding))


def test_json_in_its_usual_shapes():
    records = [dict(zip(LONG[0], row, strict=True)) for row in LONG[1:]]
    columns = {name: [record[name] for record in records] for name in LONG[0]}
    for document in (records, {"rows": records}, columns):
        assert_clean(json.dumps(document, indent=1))
    assert_clean("\n".join(map(json.dumps, records)))


def test_json_may_carry_its_name_and_mapping():
    document = {
        "name": "pilot",
        "mapping": {"prices": {"a": 0, "b": 0.5}, "missing": [-9]},
        "rows": [{"id": 1, "a": 3, "b": -9}],
    }
    assert dataset(json.dumps(document)).series.rows() == [("pilot", "1", [0, 0.5], [3, None])]


@pytest.mark.parametrize("write", [pyreadstat.write_sav, pyreadstat.write_dta, pyreadstat.write_xport])
def test_statistics_packages(write, tmp_path):
    write(pl.DataFrame(LONG[1:], LONG[0], orient="row", infer_schema_length=None), tmp_path / "file")
    assert_clean(tmp_path / "file")


def test_spss_labels_and_missing_codes(tmp_path):
    pyreadstat.write_sav(
        pl.DataFrame({"id": [1.0, 2], "sex": [1.0, 2], "q1": [9.0, 99], "q2": [2.0, 1], "q3": [0.0, 0]}),
        tmp_path / "file",
        column_labels={f"q{n}": f"How many drinks at {price}?" for n, price in enumerate(["$0.00", "50¢", "$2"], 1)},
        variable_value_labels={"sex": {1: "Male", 2: "Female"}, "q2": {1: "0 drinks", 2: "1 drink"}, "q3": {0: "none"}},
        missing_ranges={"q1": [99]},
    )
    assert answers(tmp_path / "file") == [("1", [0, 0.5, 2], [9, 1, 0]), ("2", [0, 0.5, 2], [None, 0, 0])]
    assert dataset(tmp_path / "file").covariates["sex"].to_list() == ["Male", "Female"]


def test_the_sheet_with_the_task_is_found():
    content = as_xlsx(Notes=[["Collected in spring"]], Data=WIDE, Empty=[])
    assert_clean(content)
    assert read(content)[1].mapping.sheet == "Data"
    assert answers(as_xlsx(First=LONG[:3], Second=WIDE), sheet="second") == EXPECTED


QUESTION = "You have $20. How many cigarettes would you buy if they were {}?"
QUALTRICS = [
    ["StartDate", "IPAddress", "ResponseId", "RecipientEmail", "LocationLatitude",
     "Q1", "Q2", "Q3_1", "Q3_2", "Q3_3", "Q4", "Q5"],
    [
        *["Start Date", "IP Address", "Response ID", "Recipient Email", "Location Latitude"],
        "Is your income above $30,000?",
        *["What is your name?", *map(QUESTION.format, ["free", "25¢ each", "$1.50 each"]), "Anything else?", "Code"],
    ],
    ['{"ImportId":"x","timeZone":"UTC"}'] * 12,
    ["2026-01-05 10:00:00", "192.0.2.1", "R_1", "a@example.org", 44.97, "Yes", "Ann",
     20, 10, 0, "I smoke more when I am out with friends", "A1B2C3D4E5F6G7"],
    ["2026-01-06 11:00:00", "192.0.2.2", "R_2", "b@example.org", 45.01, "No", "Ben",
     15, 0, None, None, "A9B8C7D6E5F4G3"],
]  # fmt: skip


@pytest.mark.parametrize(
    "content", [as_text(QUALTRICS), as_xlsx(Sheet0=QUALTRICS[:2] + QUALTRICS[3:])], ids=["csv", "xlsx"]
)
def test_qualtrics_export_keeps_nothing_that_identifies(content):
    found, reading = read(content)
    assert answers(content) == [("R_1", [0, 0.25, 1.5], [20, 10, 0]), ("R_2", [0, 0.25, 1.5], [15, 0, None])]
    assert list(found.covariates) == ["Q1"]
    dropped = ["StartDate", "IPAddress", "RecipientEmail", "LocationLatitude", "Q2", "Q4", "Q5"]
    assert [each.column for each in reading.dropped_columns] == dropped
    assert dataset(content, keep=["LocationLatitude"]).covariates["LocationLatitude"].to_list() == [44.97, 45.01]


def test_ids_that_identify_are_replaced():
    found, reading = read("id,price,quantity\nann@example.org,0,5\nbo@example.org,0,3\nann@example.org,1,2\n")
    assert found.series["id"].to_list() == ["row 2", "row 3"]
    assert "example.org" not in reading.model_dump_json()


def test_redcap_export_with_events():
    found = dataset(
        "record_id,redcap_event_name,age,cpt_1,cpt_2,cpt_3,cpt_complete\n"
        "1,enrol_arm_1,34,,,,\n1,week_1_arm_1,,20,10,0,2\n1,week_4_arm_1,,15,5,0,2\n"
        "2,enrol_arm_1,51,,,,\n2,week_1_arm_1,,9,8,7,2\n",
        prices=[0, 1, 5],
    )
    assert found.conditions == ["redcap_event_name"]
    assert found.series["quantities"].to_list() == [[20, 10, 0], [15, 5, 0], [9, 8, 7]]
    assert found.covariates["age"].to_list() == [34, 34, 51]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("id,x,y,\na,0,5,\na,1,3,\n", [("a", [0, 1], [5, 3])]),
        ("id,free,0.5,1\na,5,4,3\n", [("a", [0, 0.5, 1], [5, 4, 3])]),
        ("id,price,quantity\na,free,5\na, 0.5,4\na,$1,3\n", [("a", [0, 0.5, 1], [5, 4, 3])]),
        ("id,price,quantity\na,0,5\na,1,\nb,0,4\nb,1,\n", [("a", [0, 1], [5, None]), ("b", [0, 1], [4, None])]),
        ("id,5,0,1\na,1,9,7\n", [("a", [0, 1, 5], [9, 7, 1])]),
        ("Subject,Price ($),Consumption\na,5,1\na,0,9\n", [("a", [0, 5], [9, 1])]),
        ("id,0,1\na,9,7\n", [("a", [0, 1], [9, 7])]),
        ("id;Free;5¢;0,25 €;1 € each\na;9;8;7;6\n", [("a", [0, 0.05, 0.25, 1], [9, 8, 7, 6])]),
        ('"","id","X0","X0.5","X2"\n"1","a",9,8,7\n', [("a", [0, 0.5, 2], [9, 8, 7])]),
        ("X,id,price,y\n1,a,0,9\n2,a,3,7\n", [("a", [0, 3], [9, 7])]),
        ("id,0,1,2,3\na,NaN,NA,.,2\n", [("a", [0, 1, 2, 3], [None, None, None, 2])]),
        ("id,0,1,2\na,5,0\n", [("a", [0, 1, 2], [5, 0, None])]),
        ('id,0,0.5,1\na,"1,200",3,1\n', [("a", [0, 0.5, 1], [1200, 3, 1])]),
        ("id;0;0,5;1\na;1,200;1.200;1\n", [("a", [0, 0.5, 1], [1.2, 1200, 1])]),
        ("id,0,1,2\na,1.200,1 200,1e1\n", [("a", [0, 1, 2], [1.2, 1200, 10])]),
        ("id,x,y\na,0,5\nid,x,y\na,1,3\na,1,3\n", [("a", [0, 1], [5, 3])]),
        ("id,0,1,2\nAl,9,8,7\nMax,6,5,4\n", [("Al", [0, 1, 2], [9, 8, 7]), ("Max", [0, 1, 2], [6, 5, 4])]),
        ("id,0,1,2\nAl,9,8,7\nMean,9,8,7\nSD,0,0,0\nMax,9,8,7\n", [("Al", [0, 1, 2], [9, 8, 7])]),
        ("$0,$1,$2\n9,8,7\n", [("row 2", [0, 1, 2], [9, 8, 7])]),
    ],
)
def test_small_files(content, expected):
    assert answers(content) == expected


def test_declared_missing_codes():
    found = dataset("id,age,0,1,2\n99,99,-99.0,refused,3\n2,30,4,3,99\n", missing=[-99, 99, "Refused"])
    assert found.series.select("id", "quantities").rows() == [("2", [4, 3, None]), ("99", [None, None, 3])]
    assert found.covariates["age"].to_list() == [30, None]


def test_levels_that_differ_in_case_and_spaces_are_one():
    assert (
        dataset("id,sex,0,1\na,Male,2,1\nb,male ,2,1\nc,MALE,2,1\nd,Male,2,1\n").covariates["sex"].to_list()
        == ["Male"] * 4
    )


def test_a_column_that_changes_with_price_is_neither_covariate_nor_condition():
    found, reading = read("id,age,price,quantity,seconds\na,30,0,5,2.5\na,,1,3,4\nb,41,0,5,3\nb,41,1,3,1\n")
    assert {name: values.to_list() for name, values in found.covariates.items()} == {"age": [30, 41]}
    assert [each.column for each in reading.dropped_columns] == ["seconds"]


def test_the_reported_mapping_reads_the_file_again():
    content = as_text(QUALTRICS)
    found, reading = read(content, units={"price_factor": 100})
    assert dataset(content, **reading.mapping.model_dump()).digest() == found.digest()


def test_a_row_of_units_and_a_closing_rule_are_no_people():
    assert_clean(as_text([WIDE[0], [None, "-", "years", *["per day"] * 4], *WIDE[1:], ["-----"]]))


def test_a_first_person_with_no_answers_is_no_row_of_units():
    assert [row[0] for row in answers("id,0,1,2\nann,NA,NA,NA\nbob,3,2,1\n")] == ["ann", "bob"]


@pytest.mark.parametrize(("saved", "meant"), [(["1.0", "2.0"], ["1", "2"]), (["1.0", "1.1"], ["1.0", "1.1"])])
def test_ids_saved_as_decimals(saved, meant):
    assert [row[0] for row in answers(as_text([["id", 0, 1, 2], *([each, 3, 2, 1] for each in saved)]))] == meant


def test_other_ways_to_type_the_same_letters_and_digits():
    wide_z, wide_20 = "\uff3a", "\uff12\uff10"
    found = dataset(f"id,group,0,1,2\n1,Zoë,{wide_20},1,0\n2,Zoë,3,1,0\n3,{wide_z}oe\u0308.,3,1,0\n")
    assert found.covariates["group"].to_list() == ["Zoë"] * 3
    assert found.series["quantities"][0][0] == 20


@pytest.mark.parametrize(
    "labels", [["Mean", "Std. Error"], ["Group mean"], ["Mean", "SD", "N", "% zero"], ["SD"], ["Mean", "Skew"]]
)
def test_summaries_under_numbered_people(labels):
    rows = [["id", 0, 1, 2], *([who, 3, 2, 1] for who in [1, 2, 3, *labels])]
    assert [row[0] for row in answers(as_text(rows))] == ["1", "2", "3"]


def test_a_last_person_with_a_name_for_an_id_is_kept_with_a_note():
    found, reading = read(as_text([["id", 0, 1, 2], *([who, 3, 2, 1] for who in [1, 2, 3, "pilot", "SD"])]))
    assert found.series["id"].to_list() == ["1", "2", "3", "pilot"]
    assert [note.rpartition(": ")[2] for note in reading.notes] == ["rows 5.", "rows 6."]


def test_a_year_is_a_price_only_among_prices_of_its_size():
    assert answers("id,0,500,2000\n1,3,2,1\n")[0][1] == [0, 500, 2000]
    with pytest.raises(InputError, match="price or a year"):
        answers("id,2019,0,1,2,5\n1,1,4,3,2,1\n")
