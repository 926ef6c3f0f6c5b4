"""Whatever a file holds, it is read or refused with a message."""

import io
from contextlib import suppress

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from demandpool.data.intake.mapping import Mapping
from demandpool.data.reading import read_and_report
from demandpool.errors import InputError
from tests.support import EXAMPLE

SMALL = pl.read_csv(EXAMPLE).filter(pl.col("id") < 3, study="clinic")
WORKBOOK = io.BytesIO()
SMALL.write_excel(WORKBOOK)
FILES = [
    SMALL.write_csv().encode(),
    SMALL.pivot("price", values="consumption").write_csv(separator=";").encode("utf-16"),
    SMALL.write_json().encode(),
    WORKBOOK.getvalue(),
]
WORDS = ["id", "study", "price", "consumption", "0", "1", "0.5", "1,5", "-1", "1e999", "NaN", "", "$2", '"', "\0", "é"]


@st.composite
def damaged(draw):
    data = bytearray(draw(st.sampled_from(FILES)))
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(data)))
        data[start : start + draw(st.integers(0, 30))] = draw(
            st.binary(max_size=4) | st.sampled_from(WORDS).map(str.encode)
        )
    return bytes(data)


tables = st.lists(st.lists(st.sampled_from(WORDS), max_size=5).map(",".join), max_size=6).map("\n".join).map(str.encode)
starts = st.builds(
    bytes.__add__, st.sampled_from([b"", b"PK\3\4", b"$FL2", b"{", b"[", b"\xff\xfe"]), st.binary(max_size=60)
)


@pytest.mark.parametrize("kind", ["purchase_task", "table"])
@settings(max_examples=400)
@given(damaged() | tables | starts)
def test_read_or_refused(kind, data):
    with suppress(InputError):
        dataset, report, observed = read_and_report(kind, data, Mapping(), None)
        assert len(dataset.series) == len(observed) > 0
        assert "\\u0000" not in report.model_dump_json()  # which Postgres could not store
