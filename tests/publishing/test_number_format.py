"""The dashboard writes the numbers of JSON answers itself, and must write them as the report does."""

import numpy as np
import pytest

from demandpool.report.table import Styled
from demandpool.report.wording import number, with_interval
from tests.publishing.browser import CHROMIUM, chromium
from tests.support import ROOT

SCRIPT = (ROOT / "api/dashboard/static/format.js").read_text()
WRITE = """async ([script, values]) => {
  const format = await import(URL.createObjectURL(new Blob([script], { type: "text/javascript" })));
  return values.map((value) => [
    format.number(value), format.percent(value), format.pValue(value),
    format.estimate({ median: value, lower: -0.5, upper: value }),
  ]);
}"""
TIES_AND_EDGES = [0.0, 0.0625, 1.005, 12.25, 123.5, 124.5, 999.5, 1234.5, 9.996, 9.9996e-5, 1e-7, 9_996_000.0, 1.125e7]


@pytest.mark.skipif(CHROMIUM is None, reason="there is no Chromium on PATH")
def test_the_dashboard_writes_numbers_as_the_report_does():
    random = np.random.default_rng(1)
    sizes = [*TIES_AND_EDGES, *(10 ** random.uniform(-12, 12, 500)).tolist(), *(np.arange(1, 400) / 16).tolist()]
    values = [None, *sizes, *(-size for size in sizes if size)]
    with chromium() as browser:
        written = browser.new_page().evaluate(WRITE, [SCRIPT, values])
    for value, found in zip(values, written, strict=True):
        assert found == [
            number(value),
            str(Styled(value, ".1%")),
            str(Styled(value, "p")),
            with_interval(value, -0.5, value),
        ]
