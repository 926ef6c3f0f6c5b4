"""Values against price, as lines with bands or points: in one panel, or in one for each study."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from demandpool.report.figures.axes import PriceAxis, share_axis, value_axis
from demandpool.report.figures.style import (
    AXIS_WIDTH,
    BLUE,
    COLOURS,
    DASHES,
    GAP,
    INK,
    SHAPES,
    Chart,
    grid,
    keyed,
    layer,
    quantity,
    tooltip,
)
from demandpool.report.wording import POPULATION, number, with_interval
from demandpool.summaries import Band

MOST_NAMED, OTHERS, FAINT = len(COLOURS), "Each study", "#adadad"
POSITIVE, FREE = "datum.price > 0", "datum.price == 0"


@dataclass(frozen=True)
class Series:
    name: str
    prices: Sequence[float]
    values: Band
    role: Literal["band", "line", "background"] = "band"
    free_asked: bool = True
    observed: Mapping[float, float] = field(default_factory=dict)  # by price

    @classmethod
    def of_points(cls, name: str, prices: Sequence[float], values: list[float | None], named: bool) -> "Series":
        ends: list[float | None] = [None] * len(values)
        return cls(name, prices, Band(median=values, lower=ends, upper=ends), "line" if named else "background")

    def rows(self, axis: PriceAxis, nudge: float = 0) -> list[dict[str, Any]]:
        banded, values = self.role == "band", self.values
        return [
            {
                "name": self.name,
                "series": OTHERS if self.role == "background" else self.name,
                "role": self.role,
                "price": price,
                "position": axis.position(price, nudge),
                "asked": price > 0 or self.free_asked,
                "value": median,
                "lower": lower if banded else None,
                "upper": upper if banded else None,
                "at": f"{price:.3g}",
                "estimate": with_interval(median, lower, upper),
            }
            for price, median, lower, upper in zip(self.prices, values.median, values.lower, values.upper, strict=True)
        ] + [
            # With no price or role, only the layer of observed points takes these.
            {
                "name": self.name,
                "series": self.name,
                "position": axis.position(price, nudge),
                "observed": value,
                "at": f"{price:.3g}",
                "answers": number(value),
            }
            for price, value in self.observed.items()
        ]


@dataclass(frozen=True)
class Values:
    """The vertical axis."""

    title: str
    scale: Literal["linear", "log", "share"]
    steps: bool = False

    def encoding(self, rows: list[dict[str, Any]], height: int) -> Chart:
        if self.scale == "share":
            return share_axis("value", self.title)
        shown = (row.get(name) for row in rows for name in ("value", "lower", "upper", "observed"))
        return value_axis("value", self.title, shown, height, self.scale == "log")


def height_for(width: int) -> int:
    return int(min(max(0.62 * width, 210), 340))


def curve_layers(x: Chart, y: Chart, colour: Chart, line: Chart, steps: bool = False) -> list[Chart]:
    """A band and a line over the positive prices, and a point with a bar at the free one."""
    base, shape = {"x": x, "y": y, "color": colour}, {"interpolate": "step-after" if steps else "linear"}
    spread = base | {"y": y | {"field": "lower"}, "y2": {"field": "upper"}}
    each, tips = {"detail": {"field": "name"}}, tooltip("name", "at", "estimate")
    thick = {"condition": {"test": "datum.role == 'band'", "value": 2.2}, "value": 1.2}
    lines = base | each | line | tooltip("name")
    return [
        layer("line", lines, f"{POSITIVE} && datum.role == 'background'", strokeWidth=0.6, **shape),
        layer("area", spread | each, f"{POSITIVE} && datum.role == 'band'", opacity=0.2, **shape),
        layer("line", lines | {"strokeWidth": thick}, f"{POSITIVE} && datum.role != 'background'", **shape),
        layer("rule", spread, f"{FREE} && datum.role == 'band'", strokeWidth=1.5),
        layer("point", base, f"{FREE} && datum.asked", filled=True, size=30, opacity=1),
        layer("point", base, f"{FREE} && !datum.asked", fill="white", size=34, strokeWidth=1.3, opacity=1),
        layer("point", base | tips, "datum.role == 'band'", size=150, opacity=0, filled=True),
    ]


def observed_layer(x: Chart, y: Chart, colour: Chart) -> Chart:
    encoding = {"x": x, "y": observed_at(y), "color": colour} | tooltip("name", "at", "answers")
    look = {"shape": "diamond", "filled": True, "size": 60, "opacity": 1, "stroke": "white", "strokeWidth": 0.7}
    return layer("point", encoding, "isValid(datum.observed)", **look)


def line_panel(
    series: list[Series],
    axis: PriceAxis,
    values: Values,
    whole_width: int,
    behind: Sequence[Chart] = (),
    points: bool = False,
) -> Chart:
    """The first series is drawn on top. `points` marks each value, as suits what was observed."""
    named = [each.name for each in series if each.role != "background"]
    nudges = {name: 2 * at / (len(named) - 1) - 1 for at, name in enumerate(named) if len(named) > 1 and not points}
    rows = [row for each in reversed(series) for row in each.rows(axis, nudges.get(each.name, 0))]
    pooled, others = named[:1] == [POPULATION] and len(series) > 1, len(named) < len(series)

    def channel(first: Any, usual: list[Any], last: Any, turn: int = 0) -> Chart:
        # Where the looks run out, `turn` pairs them with other colours.
        cycled = [usual[(at + turn * (at // len(usual))) % len(usual)] for at in range(len(named))]
        looks = [first, *cycled[:-1], last] if pooled else [*cycled, last]
        symbol = {} if points else {"symbolType": "stroke", "symbolSize": 500, "symbolStrokeWidth": 2}
        return keyed("series", [*named, OTHERS] if others else named, looks, whole_width, **symbol)

    height, colour = height_for(axis.width), channel(BLUE if others else INK, COLOURS, FAINT)
    x, y = axis.encoding(), values.encoding(rows, height)
    if points:
        base = {"x": x, "y": y, "color": colour} | tooltip("name", "at", "estimate")
        size = {"condition": {"test": "datum.role == 'background'", "value": 9}, "value": 32}
        look = {"shape": channel("circle", SHAPES, "circle"), "size": size}
        layers = [
            layer("line", base | {"detail": {"field": "name"}}, f"{POSITIVE} && isValid(datum.value)", strokeWidth=1.1),
            layer("point", base | look, filled=True, opacity=1),
        ]
    else:
        dashes = channel(DASHES[0], [*DASHES[1:], DASHES[0]] if pooled else DASHES, DASHES[0], turn=1)
        layers = curve_layers(x, y, colour, {"strokeDash": dashes}, values.steps)
        if any(each.observed for each in series):
            layers.append(observed_layer(x, y, colour))
    size = {"width": axis.width, "height": height}
    return {"data": {"values": rows}, "layer": [*behind, *layers, *axis.break_marks()], **size}


def panel_width(count: int, width: int) -> tuple[int, int]:
    """For a panel for each study; they share one vertical axis."""
    return grid(count, width - AXIS_WIDTH, 125 if count > 9 else 170, margin=0)


def by_study(rows: list[dict[str, Any]], layers: list[Chart], axis: PriceAxis, values: Values, columns: int) -> Chart:
    """The layers' own axes are untitled, since each title stands once for all panels."""
    order = {name: at for at, name in enumerate(dict.fromkeys(row["name"] for row in rows))}
    header = {
        "title": axis.title,
        "titleOrient": "bottom",
        "titleFontWeight": "normal",
        "titleFontSize": 12,
        "titleLimit": columns * (axis.width + GAP) + 30,
        "labelLimit": axis.width,
    }
    return {
        "title": {
            "text": values.title,
            "orient": "left",
            "anchor": "middle",
            "frame": "bounds",
            "offset": 8,
            "fontWeight": "normal",
        },
        "data": {"values": [row | {"order": order[row["name"]]} for row in rows]},
        "facet": {"field": "name", "type": "nominal", "sort": {"field": "order", "op": "min"}, "header": header},
        "spec": {"layer": [*layers, *axis.break_marks()], "width": axis.width, "height": small_height(axis)},
        "columns": columns,
        "spacing": {"row": 10, "column": GAP},
        "resolve": {"axis": {"x": "independent"}},
    }


def small_height(axis: PriceAxis) -> int:
    return int(min(0.72 * axis.width, 190))


def small_axes(rows: list[dict[str, Any]], axis: PriceAxis, values: Values) -> tuple[Chart, Chart]:
    x, y = axis.encoding(), values.encoding(rows, small_height(axis))
    return x | {"axis": x["axis"] | {"title": None}}, y | {"axis": y["axis"] | {"title": None}}


def observed_at(y: Chart) -> Chart:
    return y | quantity("observed")
