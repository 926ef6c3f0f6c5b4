"""What cannot be read for certain is refused, naming the cause and the place."""

import contextlib
import io
import zipfile

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from demandpool.data.intake import limits
from demandpool.data.intake.report import describe
from demandpool.errors import InputError, LimitError
from tests.intake.test_layouts import LONG, WIDE, as_text, as_xlsx
from tests.support import read


@pytest.mark.parametrize("save", [as_text, lambda rows: as_xlsx(Data=rows)], ids=["csv", "xlsx"])
@pytest.mark.parametrize(
    ("answer", "cause"),
    [(">20", "not a number"), ("ten", "not a number"), ("-3", "negative"), ("1e999", "outside"), ("inf", "not a")],
)
def test_a_bad_answer_far_down(save, answer, cause):
    rows = [["Title"], [], ["id", "price", "quantity"], *([index // 10, index % 10, 5] for index in range(1500))]
    rows[1200][2] = answer
    with pytest.raises(InputError, match=f"Row 1,201, column 'quantity': '{answer}' is {cause}") as refusal:
        read(save(rows))
    assert refusal.value.place == {"row": 1201, "column": "quantity"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,$0,$1,1.00\na,3,2,1\n", r"'\$1' and '1.00' are both for the price 1"),
        ("id,0,1,1\na,3,2,1\n", "both for the price 1"),
        ("id,x,y\na,0,5\na,1,3\nb,0,2\na,1,4\n", "Rows 3 and 5 give one person different answers"),
        ("n,id,x,y\n1,a,0,5\n2,a,1,3\n3,a,2,1\n4,a,1,4\n", "Rows 3 and 5"),
        ("id,age,0,1\n" + "".join(f"p{n},{20 + n},5,3\n" for n in range(9)) + "p0,77,6,3\n", "Rows 2 and 11"),
        ("id,visit,x,y\na,1,0,5\na,1,1,3\na,2,0,4\na,2,1,2\na,2,1,1\n", "Rows 5 and 6"),
        ('id,0,1,2\na,"1,200",3,1\n', r"Row 2, column '0': '1,200' could be 1.2 or 1200"),
        ("id;0;1;2\na;1.200;3;1\n", "could be 1.2 or 1200"),
        ('id,0,0.5,2\na,"1,200","2,5",1\n', "could be 1.2 or 1200"),
        ("id,x,y\na,0,5\na,0,5,3\n", "Row 3 has more cells"),
        ("id,x,y\na,0,5\n,1,3\nb,0,1\n", "Row 3, column 'id': It is blank"),
        ("id,0,1\na,5,3\n,4,2\n", "Row 3, column 'id': It is blank"),
        ("id,x,y\na,0,5\na,,3\n", "Row 3, column 'x': There is an answer but no price"),
        ("id,x,y\na,0,5\na,-1,3\n", "Row 3, column 'x': '-1' is negative"),
        ("id,x,y\na,0,5\na,cheap,3\n", "'cheap' is not a number"),
        ("id,0,0.5,1,$1O\na,5,4,3,2\n", r"'\$1O' looks like a price"),
        ("id,$0,$1,2 €\na,5,4,3\n", "more than one currency"),
        ("id,cpt1,cpt2,cpt3\na,5,4,3\n", "give `prices`"),
        ("id,price_1,price_2,price_3\na,5,4,3\n", "give `prices`"),
        ("10,8,5,0\n20,10,3,1\n", "looks like answers"),
        ("id,subject,x,y\n1,a,0,5\n2,a,1,3\n", "'id', 'subject' could be the id"),
        ("who,price,quantity\na,0,5\n", "Name one of 'who' as `id`"),
        ("id,How many at $1 ($20 a pack)?,How many at $2 ($40 a pack)?\na,5,4\n", "more than one price"),
        ('id,x,y\na,0,"5\na,1,3\n', "Row 2 cannot be read"),
        ("id,x,y\n", "no rows of data"),
        ("id,x,y\na,0,\n", "Every answer in the file is blank"),
        ("", "empty"),
        (" \n,,\n", "empty"),
        ('{"rows": [{"id": 1, "x": 0, "y": [5]}]}', "Row 1 has a list"),
        ('{"rows": [], "mappnig": {}}', "mappnig"),
        ('{"studies": 3}', "list of rows"),
        ('[{"id": 1, "x": 0, "y": 1e999}]', "Row 1, column 'y'"),
        ('[{"id": 1,', "JSON cannot be read"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text"),
        (as_xlsx(Data=WIDE)[:900], "damaged"),
        (b"$FL2 and then nothing", "SPSS"),
        (as_xlsx(A=WIDE, B=LONG), "'A', 'B' all hold purchase tasks"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_refused_with_the_cause(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("mapping", "message"),
    [
        ({"prices": [0, 1]}, "lists 2 prices.*3 like 'cpt1'"),
        ({"prices": {"cpt9": 1}}, "no column 'cpt9'"),
        ({"prices": [0, 1, 1]}, "'cpt2' and 'cpt3' are both"),
        ({"id": "cpt1", "study": "cpt1"}, "two roles"),
    ],
)
def test_a_mapping_that_does_not_fit(mapping, message):
    with pytest.raises(InputError, match=message):
        read("id,cpt1,cpt2,cpt3\na,5,4,3\n", **mapping)


def far_corner():
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", 1)
        sheet.write("ALL1048576", 1)
    return buffer.getvalue()


def zip_bomb():
    buffer = io.BytesIO()
    with (
        zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/workbook.xml", "w") as part,
    ):
        for _ in range(limits.MOST_UNPACKED_BYTES // 2**20 + 1):
            part.write(bytes(2**20))
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("make", "what"),
    [
        (lambda: bytes(limits.MOST_BYTES + 1), "bytes"),
        (lambda: "id,x,y\n" + "a,0,1\n" * limits.MOST_ROWS, "rows"),
        (lambda: "id," + ",".join(map(str, range(limits.MOST_COLUMNS))), "columns"),
        (lambda: "id,x,y\n" + "".join(f"a,{price},1\n" for price in range(501)), "prices for one person"),
        (far_corner, "cells"),
        (zip_bomb, "unpacked bytes"),
    ],
)
def test_limits(make, what):
    with pytest.raises(LimitError, match=f" {what} or more; the limit is"):
        read(make())


CELLS = [
    "id",
    "x",
    "y",
    "study",
    "visit",
    "0",
    "1",
    "2.5",
    "1,200",
    "$3",
    "free",
    "",
    "NA",
    "Mean",
    "a",
    "-1",
    '"',
    "é",
    "^.*$",
    "*",
]


@settings(max_examples=400)
@given(
    st.sampled_from([[], [["id", "x", "y", "visit"]], [["id", "0", "1", "study"]]]),
    st.lists(st.lists(st.sampled_from(CELLS), max_size=4), max_size=5),
    st.sampled_from(",;\t"),
)
def test_any_table_is_read_or_refused(header, rows, separator):
    with contextlib.suppress(InputError):
        report, people = describe(*read("\n".join(map(separator.join, header + rows))))
        assert sum(study.series for study in report.studies) == len(people) > 0
