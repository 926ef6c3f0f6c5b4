"""Plain tables, with one row per observation."""

import io
import json

import polars as pl
import pytest
import xlsxwriter

from demandpool.data.intake.mapping import Mapping
from demandpool.data.intake.plain_table import read_table
from demandpool.errors import InputError

PLAIN = "id,group,week,time\n007,Patient,1,2.5\n007, patient ,2,NA\n7,control,1,0.25\n"
COLUMNS = {
    "id": ["007", "007", "7"],
    "group": ["Patient", "Patient", "control"],
    "week": [1, 2, 1],
    "time": [2.5, None, 0.25],
}


def read(content, **mapping):
    dataset, report = read_table(content.encode() if isinstance(content, str) else content, Mapping(**mapping), "trial")
    return dataset, report, {name: values.to_list() for name, values in dataset.covariates.items()}


def workbook():
    with xlsxwriter.Workbook(buffer := io.BytesIO()) as book:
        book.add_worksheet("About").write_column(0, 0, ["A trial", "Ask the lab"])
        pl.DataFrame(COLUMNS).write_excel(book, "Data")
    return buffer.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.replace(",", ";").replace(".", ","),
        "Relapse trial,2026,,\n\n" + PLAIN + "Total,,4,2.75\n",
        PLAIN.replace(",", "\t").encode("utf-16"),
        json.dumps({"rows": pl.DataFrame(COLUMNS).to_dicts()}),
        workbook(),
    ],
    ids=["csv", "semicolons", "title and total", "utf-16", "json", "excel"],
)
def test_every_format_gives_the_same_table(content):
    dataset, report, columns = read(content)
    assert columns == COLUMNS
    assert (dataset.kind, dataset.series.rows()) == ("table", [("trial", name, [], []) for name in COLUMNS["id"]])
    assert (report.rows, report.participants, report.most_rows) == (3, 2, 2)
    assert report.read.covariates == {"id": "categorical", "group": "categorical", "week": "numeric", "time": "numeric"}
    assert "007" not in report.model_dump_json()


def test_a_group_named_like_an_id_is_not_the_header():
    dataset, report, columns = read("mouse,group,relapsed\na,case,yes\nb,control,no\n")
    assert columns["group"] == ["case", "control"]
    assert (report.read.mapping.id, dataset.series["id"].to_list()) == (None, ["row 2", "row 3"])
    assert read("mouse,group,relapsed\na,case,yes\nb,control,no\n", id="Mouse")[0].series["id"].to_list() == ["a", "b"]


def test_what_identifies_people_is_not_kept():
    _, report, columns = read("email,surname,y\na@b.org,Ng,1\na@b.org,Ng,2\nc@d.org,Oz,-99\n", missing=[-99])
    assert columns == {"email": ["row 2", "row 2", "row 4"], "y": [1, 2, None]}
    assert [each.column for each in report.read.dropped_columns] == ["surname"]


def test_ids_that_recur_across_sites():
    content = "site,id,y\nA,1,0\nA,1,2\nB,1,3\n"
    assert "name that column as `study`" in read(content)[1].warnings[0]
    dataset, report, _ = read(content, study="site")
    assert (dataset.series["study"].to_list(), report.participants, report.warnings) == (["A", "A", "B"], 2, [])


def test_text_among_numbers_is_pointed_out():
    (warning,) = read("id,y\n1,3\n1,>9\n2,4\n")[1].warnings
    assert "'y'" in warning
    assert "row 3" in warning


@pytest.mark.parametrize(
    ("content", "mapping", "cause"),
    [
        ("id;y\n1;1,200\n2;3\n", {}, "Row 2, column 'y': '1,200' could be 1.2 or 1200"),
        ("id,y,z\n1,2,3\n,3,4\n2,5,6\n", {}, "Row 3, column 'id': It is blank"),
        ("1,0,5\n2,1,7\n", {}, "looks like data"),
        ("id,y\n", {}, "no rows of data"),
        ("id\n1\n2\n", {}, "no column to analyse"),
        (PLAIN, {"price": "week"}, "`price` is for purchase tasks"),
        (PLAIN, {"id": "who"}, "no column 'who'"),
    ],
)
def test_refusals(content, mapping, cause):
    with pytest.raises(InputError, match=cause):
        read(content, **mapping)
