"""Estimates with their intervals, one to a row: the shape of every forest plot."""

from dataclasses import dataclass, field
from typing import Any, Literal

from demandpool.report.figures.axes import scale_title, value_axis
from demandpool.report.figures.style import (
    BLUE,
    GAP,
    GREY,
    INK,
    LETTER_WIDTH,
    RED,
    Chart,
    Drawing,
    fixed_layer,
    grid,
    guide,
    keyed,
    layer,
    lettered,
    quantity,
    tooltip,
)
from demandpool.report.wording import merged, with_interval
from demandpool.summaries import Summary

NUMBERS_WIDTH = 165


@dataclass(frozen=True)
class Row:
    label: str
    estimate: Summary
    pooled: bool = False
    method: str = ""  # rows with one label and different methods stand together
    reason: str | None = None

    @property
    def beyond_prices(self) -> bool:
        return getattr(self.estimate, "beyond_prices", False)


@dataclass(frozen=True)
class Panel:
    title: str
    rows: list[Row]
    scale: Literal["linear", "log"] = "linear"
    guides: list[float | None] = field(default_factory=list)  # one for each method


def draw_intervals(panels: list[Panel], whole_width: int, notes: list[str]) -> Drawing:
    """Panels share their rows. One alone, where there is room, also prints its numbers."""
    rows = [row for panel in panels for row in panel.rows]
    labels, methods = (list(dict.fromkeys(getattr(row, name) for row in rows)) for name in ("label", "method"))
    label_width = int(min(max(map(len, labels)) * (LETTER_WIDTH + 0.6) + 12, 0.4 * whole_width))
    numbered = len(panels) == 1 and whole_width >= 520
    columns, width = grid(len(panels), whole_width - label_width - (NUMBERS_WIDTH if numbered else 0), 125, margin=6)
    step = (17 if len(labels) <= 16 else 13) + 10 * (len(methods) - 1) + (5 if len(labels) <= 8 else 0)

    def chart(panel: Panel, first_column: bool) -> Chart:
        data = [_datum(row, labels, methods) for row in panel.rows]
        ends = [each[name] for each in data for name in ("value", "lower", "upper")]
        log = panel.scale == "log" and all(end is None or end > 0 for end in ends)
        title = scale_title(panel.title, log) if len(panels) == 1 else "Log scale" if log else None
        x = value_axis("value", title, ends, width, log, zero=False)
        y = quantity("place", axis=None, scale={"domain": [len(labels) - 0.3, -0.6], "nice": False, "zero": False})
        colours = [BLUE, RED] if len(methods) > 1 else [INK]
        base = {"x": x, "y": y, "color": keyed("method", methods, colours, whole_width)}
        points = base | tooltip("label", "estimate")
        shape = {"shape": keyed("method", methods, ["square", "circle"], whole_width)}
        text = {"y": y, "text": {"field": "estimate"}}
        layers = [
            *(
                guide("x", at, *(((1, 0), (4, 3))[index], colours[index]) if len(methods) > 1 else ())
                for index, at in enumerate(panel.guides)
                if at is not None
            ),
            layer("rule", points | {"x": x | {"field": "lower"}, "x2": {"field": "upper"}}, strokeWidth=1.4),
            layer("point", points | shape, "!datum.pooled", filled=True, size=34, opacity=1),
            layer("point", points, "datum.pooled", filled=True, shape="diamond", size=130, opacity=1),
            layer("point", points, "datum.beyond", fill="white", stroke="white", size=9, opacity=1),
            layer("text", text | {"x": {"value": 4}}, "!isValid(datum.value)", align="left", color=GREY),
        ]
        if first_column:
            names = [{"label": label, "place": at} for at, label in enumerate(labels)]
            at_left = {"y": y, "x": {"value": -8}, "text": {"field": "label"}}
            layers.append(layer("text", at_left, align="right", limit=label_width - 8) | {"data": {"values": names}})
            # Keeps the labels' room, for a reader whose font is wider than the one that was measured.
            layers.append(fixed_layer("rule", {"x": {"value": -label_width - 6}}, opacity=0))
        if numbered:
            layers.append(layer("text", text | {"x": {"value": width + GAP}}, "isValid(datum.value)", align="left"))
        return {"data": {"values": data}, "layer": layers, "width": width, "height": step * len(labels) + 6}

    charts = [chart(panel, at % columns == 0) for at, panel in enumerate(panels)]
    if any(row.beyond_prices for row in rows):
        notes = [*notes, "An open marker, or a *, rests on prices that were not asked."]
    reasons = merged(row.reason for row in rows if row.reason and row.estimate.median is None)
    notes = [*notes, *(f"Where there is no estimate: {reason}" for reason in reasons.values())]
    return Drawing(lettered(charts, [panel.title for panel in panels], columns), notes)


def _datum(row: Row, labels: list[str], methods: list[str]) -> dict[str, Any]:
    value, lower, upper = row.estimate.median, row.estimate.lower, row.estimate.upper
    return {
        "label": row.label,
        "method": row.method,
        "place": labels.index(row.label) + 0.42 * (methods.index(row.method) - (len(methods) - 1) / 2),
        "value": value,
        "lower": lower,
        "upper": upper,
        "pooled": row.pooled,
        "beyond": row.beyond_prices,
        "estimate": "no estimate" if value is None else with_interval(value, lower, upper, row.beyond_prices),
    }
