"""What figures of single people are made of."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from demandpool.errors import InputError, listing
from demandpool.finished import Fit
from demandpool.labels import NUMBER, as_label, condition_in_words, folded
from demandpool.report.figures.axes import scale_title, value_axis
from demandpool.report.figures.lines import height_for
from demandpool.report.figures.options import PersonOptions, refuse_unused
from demandpool.report.figures.style import (
    BLUE,
    GREY,
    RED,
    Chart,
    Drawing,
    finish,
    grid,
    guide,
    keyed,
    layer,
    quantity,
    tooltip,
)
from demandpool.report.wording import percent, with_interval

Document = dict[str, Any]
MOST_POINTS = 2000
USUAL, OUTLYING = "Not outlying", "Outlying"


def marked_points(
    rows: list[Document], x: Chart, y: Chart, width: int, *tips: str, size: int = 16, usual: str = BLUE
) -> Chart:
    kinds = [USUAL, OUTLYING] if any(row["kind"] == OUTLYING for row in rows) else [USUAL]
    look = {
        "color": keyed("kind", kinds, [usual, RED], width),
        "shape": keyed("kind", kinds, ["circle", "triangle-up"], width),
        "size": {"condition": {"test": f"datum.kind == '{OUTLYING}'", "value": 60}, "value": size},
    }
    return layer("point", {"x": x, "y": y} | look | tooltip(*tips), filled=True, opacity=0.85)


def identity(person: Document, outlying: bool | None) -> Document:
    who = ", ".join(filter(None, [person["id"], condition_in_words(person.get("condition"))]))
    return {"study": person["study"], "id": who, "kind": OUTLYING if outlying else USUAL}


def scatter(
    rows: list[Document],
    titles: tuple[str, str],
    options: PersonOptions,
    notes: list[str],
    log: tuple[bool, bool] = (False, False),
    reference: float | str | None = None,
) -> Drawing:
    """Rows have `x` and `y`, and perhaps `lower` and `upper`. The reference is a height, or "equal"."""
    if not rows:
        raise InputError("Nobody has this estimate.", field="figure")
    usual = sorted((row for row in rows if row["kind"] == USUAL), key=lambda row: row["x"])
    if len(usual) > MOST_POINTS:
        notes = [
            *notes,
            f"Of {len(usual):,} points that are not outlying, {MOST_POINTS:,} evenly spaced ones are shown.",
        ]
        usual = [usual[at] for at in np.linspace(0, len(usual) - 1, MOST_POINTS).astype(int)]
    rows = usual + [row for row in rows if row["kind"] == OUTLYING]
    rows = [row | {"estimate": with_interval(row["y"], row.get("lower"), row.get("upper"))} for row in rows]
    width = grid(1, options.width, 0)[1]
    height, across = height_for(width), [row["x"] for row in rows]
    up = [row.get(name) for row in rows for name in ("y", "lower", "upper")]
    if reference == "equal":
        across = up = across + up
    x = value_axis("x", scale_title(titles[0], log[0]), across, width, log[0], zero=False)
    y = value_axis("y", scale_title(titles[1], log[1]), up, height, log[1], zero=False)
    layers = [marked_points(rows, x, y, options.width, "study", "id", "estimate")]
    if "lower" in rows[0]:
        bars = {"x": x, "y": y | quantity("lower"), "y2": {"field": "upper"}}
        layers.insert(0, layer("rule", bars, color=BLUE, opacity=0.3))
    if reference == "equal":
        ends = [{"x": end, "y": end} for end in (min(row["x"] for row in rows), max(row["x"] for row in rows))]
        layers.insert(0, layer("line", {"x": x, "y": y}, color=GREY, strokeWidth=1) | {"data": {"values": ends}})
    elif isinstance(reference, int | float):
        layers.insert(0, guide("y", reference))
    return Drawing({"data": {"values": rows}, "layer": layers, "width": width, "height": height}, notes)


def ranked(rows: list[Document]) -> list[Document]:
    return [row | {"x": rank} for rank, row in enumerate(sorted(rows, key=lambda row: row["y"]), start=1)]


def with_ends(estimate: Document, middle: str) -> Document:
    return {"y": estimate[middle], "lower": estimate["lower"], "upper": estimate["upper"]}


def chosen_name(options: PersonOptions, known: dict[str, str]) -> str:
    if (name := options.name or next(iter(known))) not in known:
        raise InputError(f"This figure has no {name!r}. It takes {listing(known)}.", field="name")
    return name


def bars_note(fit: Fit, middle: str) -> str:
    return f"Points are {middle}, and bars {percent(fit.document['spec']['interval'])} intervals."


def not_shown(count: int, why: str) -> list[str]:
    return [f"Not shown: {count:,} {why}."] if count else []


class PersonFigure(NamedTuple):
    title: str
    caption: str
    draw: Callable[[Fit, list[Document], PersonOptions], Drawing]
    options: tuple[str, ...] = ("study",)
    needs_other_tasks: bool = False  # if so, it gets those of every condition, and chooses among them itself


def _is_under(task: Document, text: str) -> bool:
    """Whether it has the condition `name:value`. No value stands for a blank."""
    for name, value in (task.get("condition") or {}).items():
        if folded(text[: len(name) + 1]) == folded(f"{name}:"):
            given = text[len(name) + 1 :]
            if isinstance(value, float) and NUMBER.fullmatch(given):
                given = as_label(float(given))
            return folded(given) == folded("" if value is None else as_label(value))
    return False


def under_condition(tasks: list[Document], options: PersonOptions) -> list[Document]:
    if not (chosen := [each for each in tasks if all(_is_under(each, text) for text in options.condition)]):
        known = dict.fromkeys(condition_in_words(each.get("condition")) for each in tasks)
        raise InputError(f"No task has that condition. There are {listing(known)}.", field="condition")
    return chosen


def person_spec(fit: Fit, figure: PersonFigure, people: list[Document], options: PersonOptions) -> Chart:
    """`people` are those whom the options choose: one or more."""
    refuse_unused(options, (*figure.options, "condition"))
    drawing = figure.draw(fit, people if figure.needs_other_tasks else under_condition(people, options), options)
    return finish(drawing, figure.title, figure.caption, options.width, options.notes, fit.converged)
