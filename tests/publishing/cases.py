"""Data with hostile names, and ways to look into a figure."""

import re
from xml.etree import ElementTree

import polars as pl

from tests.support import EXAMPLE

SCRIPT, FORMULA, ARRAY_FORMULA = "<script>alert(1)</script>", "=1+1", "{=2+2}"
QUOTES = '\'\\"+alert(1)+"\x07'


def hostile_wide():
    """The example's two studies that share a price list. Their first participant is named as a formula."""
    long = pl.read_csv(EXAMPLE, schema_overrides={"id": pl.String}).filter(pl.col("study").is_in(["clinic", "online"]))
    wide = long.pivot("price", index=["study", "id", "male"], values="consumption")
    first = pl.int_range(pl.len()) == 0
    return wide.with_columns(
        study=pl.col("study").replace({"clinic": SCRIPT, "online": ARRAY_FORMULA}),
        id=pl.when(first).then(pl.lit(FORMULA)).otherwise("id"),
    )


def rows_of(spec):
    """Every row of data in a Vega-Lite spec."""
    if isinstance(spec, list):
        return [row for each in spec for row in rows_of(each)]
    if not isinstance(spec, dict):
        return []
    inner = rows_of([value for name, value in spec.items() if name != "data"])
    return [row for row in spec.get("data", {}).get("values", []) if row] + inner


def svg_text(svg):
    """Its words, once it is seen to be well-formed and to hold only shapes and text."""
    root = ElementTree.fromstring(svg)
    tags = {re.sub(r"\{.*\}", "", element.tag) for element in root.iter()}
    assert tags <= {"svg", "g", "rect", "path", "line", "text", "tspan"}
    return " ".join(root.itertext())
