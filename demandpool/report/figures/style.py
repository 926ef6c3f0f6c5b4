"""The look that all figures share, and the small pieces of Vega-Lite that they are made of."""

import math
import textwrap
from dataclasses import dataclass, field
from typing import Any

from demandpool.report.wording import UNCONVERGED

Chart = dict[str, Any]

INK, GREY, PALE = "#1a1a1a", "#767676", "#f3ecdc"
# Okabe and Ito's colour-blind-safe colours, with a brown for their yellow, which is too pale for lines.
BLUE, RED = "#0072b2", "#d55e00"
COLOURS = [BLUE, RED, "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#5c4a1e"]
# So that series also differ in black and white.
DASHES = [[1, 0], [6, 3], [2, 2], [8, 3, 2, 3], [11, 3], [4, 2, 1, 2], [1, 4]]
SHAPES = ["circle", "square", "triangle-up", "diamond", "triangle-down", "cross", "triangle-right"]
FONT, FONT_SIZE, LETTER_WIDTH = "Arial, Liberation Sans, Helvetica, sans-serif", 11, 5.8
AXIS_WIDTH, GAP = 58, 18

CONFIG: Chart = {
    "font": FONT,
    "background": "white",
    "padding": 6,
    "aria": False,  # a figure is described once, and its numbers are in tables
    "view": {"stroke": None},
    "text": {"fontSize": FONT_SIZE, "color": INK},
    "axis": {
        "grid": False,
        "domainColor": INK,
        "tickColor": INK,
        "labelColor": INK,
        "labelFontSize": FONT_SIZE,
        "labelFlush": False,
        "labelSeparation": 4,
        "titleFontSize": FONT_SIZE + 1,
        "titleFontWeight": "normal",
        "titlePadding": 6,
    },
    "header": {"labelFontSize": FONT_SIZE, "labelFontWeight": "bold", "labelAnchor": "start", "labelPadding": 3},
    "legend": {"orient": "bottom", "labelFontSize": FONT_SIZE, "symbolOpacity": 1, "offset": 10, "columnPadding": 14},
    "title": {"fontSize": FONT_SIZE + 1, "anchor": "start", "frame": "group", "color": INK},
}


@dataclass(frozen=True)
class Drawing:
    chart: Chart
    notes: list[str] = field(default_factory=list)  # what a reader needs, beside the caption, to read it rightly


def quantity(name: str, **more: Any) -> Chart:
    return {"field": name, "type": "quantitative", **more}


def layer(mark: str, encoding: Chart, where: str | None = None, **look: Any) -> Chart:
    """`where` is an expression, so it holds no user's text."""
    chosen = {"transform": [{"filter": where}]} if where else {}
    return {"mark": {"type": mark, **look}, "encoding": encoding, **chosen}


def fixed_layer(mark: str, encoding: Chart, **look: Any) -> Chart:
    """Drawn once, whatever the data."""
    return {"data": {"values": [{}]}, **layer(mark, encoding, **look)}


def guide(channel: str, value: float, dash: tuple[int, int] = (3, 3), colour: str = GREY) -> Chart:
    at = {channel: {"datum": value, "type": "quantitative"}}
    return fixed_layer("rule", at, color=colour, strokeDash=list(dash))


def tooltip(*names: str) -> Chart:
    """A row's `at` is its price, rounded."""
    return {"tooltip": [{"field": name, "type": "nominal", "title": {"at": "price"}.get(name, name)} for name in names]}


def keyed(name: str, labels: list[str], values: list[Any], width: int, **legend: Any) -> Chart:
    """A channel that tells series apart. Channels with the same labels share one legend."""
    longest = min(max(map(len, labels), default=0) * LETTER_WIDTH, width - 110)
    columns = max(1, int((width - AXIS_WIDTH) // (longest + 50)))
    key = {"title": None, "columns": columns, "labelLimit": width - 110} | legend
    scale = {"domain": labels, "range": values[: len(labels)]}
    return {"field": name, "type": "nominal", "scale": scale, "legend": key if len(labels) > 1 else None}


def wrapped(text: str, width: float, letter: float = LETTER_WIDTH) -> list[str]:
    return textwrap.wrap(text, max(int(width / letter), 8))


def grid(count: int, width: int, least: int, margin: float = AXIS_WIDTH) -> tuple[int, int]:
    """How many panels go side by side, and the width of each within its margin."""
    columns = max(1, min(count, int((width + GAP) // (least + margin + GAP))))
    columns = math.ceil(count / math.ceil(count / columns))
    return columns, int((width - 20 + GAP) / columns - margin - GAP)


def lettered(panels: list[Chart], titles: list[str], columns: int) -> Chart:
    """Panels A, B and so on."""
    if len(panels) == 1:
        return panels[0]
    titled = [
        {"title": {"text": wrapped(f"{chr(65 + at)}. {title}", panel["width"] + GAP, 7.4)}, **panel}
        for at, (panel, title) in enumerate(zip(panels, titles, strict=True))
    ]
    return {"concat": titled, "columns": columns, "spacing": GAP}


def finish(drawing: Drawing, title: str, caption: str, width: int, with_notes: bool, converged: bool = True) -> Chart:
    """The whole spec. The warning that a fit did not converge cannot be turned off."""
    warning, notes = [] if converged else [UNCONVERGED], list(dict.fromkeys(drawing.notes))
    spec = {
        "$schema": "https://vega.github.io/schema/vega-lite/v6.json",
        "description": f"{title}. {caption}",
        "usermeta": {"title": title, "caption": caption, "notes": warning + notes},
        "config": CONFIG,
        "vconcat": [drawing.chart],
    }
    printed = [*warning, " ".join(notes)] if with_notes else warning
    if lines := [line for text in printed for line in wrapped(text, width - 20, 5)]:
        look = {"orient": "bottom", "frame": "bounds", "fontSize": FONT_SIZE - 1, "offset": 10}
        spec["title"] = {"text": lines, "fontWeight": "normal", "color": INK if converged else "#a33000", **look}
    return _printable(spec)


def _printable(value: Any) -> Any:
    """SVG can hold no control character, and JSON no infinite number."""
    match value:
        case dict():
            return {key: _printable(inner) for key, inner in value.items()}
        case list():
            return [_printable(inner) for inner in value]
        case str() if not value.isprintable():
            return "".join(each if each.isprintable() else " " for each in value)
        case float():
            return float(value) if math.isfinite(value) else None
    return value
