"""Figures that show single people: one person's curve, and everyone's empirical Bayes estimates."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy.special import ndtri

from demandpool.demand.results.schema import Band
from demandpool.errors import InputError, listing
from demandpool.finished import FinishedFit
from demandpool.report.figures.axes import PriceAxis, titled, value_axis
from demandpool.report.figures.curves import POINTS, TITLES, price_grid
from demandpool.report.figures.lines import Series, Values, curve_layers, height_for, observed_at
from demandpool.report.figures.options import PersonOptions, refuse_unused
from demandpool.report.figures.style import (
    BLUE,
    GREY,
    INK,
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
from demandpool.report.figures.wording import number, percent, with_interval

Document = dict[str, Any]
INDICES = {"intensity": "Intensity", "alpha": "Alpha", "pmax": "Pmax", "omax": "Omax", "breakpoint": "Breakpoint"}
MOST_POINTS = 2000
USUAL, OUTLYING = "Not outlying", "Outlying"


def _draw_person(name: str, fit: FinishedFit, people: list[Document], options: PersonOptions) -> Drawing:
    if options.id is None or len(people) > 1:
        raise InputError("Name one person, by `id` and, where studies share it, `study`.", field="id")
    result, (person,) = fit.result, people
    asked = sorted({*next(each.prices for each in result.studies if each.name == person["study"]), *person["prices"]})
    prices = sorted({*price_grid(asked, None, POINTS), *asked[:: len(asked) // 100 + 1]})
    if not (curves := fit.scorer.with_curves(person, prices)["curves"]):
        raise InputError("This person has no curve.", field="id")
    axis = PriceAxis.of(prices, grid(1, options.width, 0)[1], result.units)
    rows = Series("Estimate", prices, Band(**curves[name]), free_asked=asked[0] == 0).rows(axis)
    answers = [
        {
            "position": axis.position(price),
            "observed": (value := amount * (price if name == "expenditure" else 1)),
            "at": f"{price:g}",
            "answer": number(value),
            "kind": OUTLYING if price in person["outlying_prices"] else USUAL,
        }
        for price, amount in zip(person["prices"], person["quantities"], strict=True)
    ]
    height = height_for(axis.width)
    x, y = axis.encoding(), Values(titled(TITLES[name], result.units), "linear").encoding(rows, height)
    points = _points(answers, x, observed_at(y), options.width, "at", "answer", size=45, usual=INK)
    layers = [*curve_layers(x, y, {"value": BLUE}, {}), points | {"data": {"values": answers}}, *axis.break_marks()]
    notes = [
        f"Participant {person['id']} of study {person['study']}. Points are the answers used; the line and band are "
        f"the posterior median and {percent(result.spec.interval)} credible interval, with 0 once they have stopped.",
        *["An open point is an extrapolation: no free price was asked."] * (asked[0] > 0),
    ]
    chart = {"data": {"values": rows}, "layer": layers, "width": axis.width, "height": height}
    return Drawing(chart | {"resolve": {"scale": {"color": "independent"}, "legend": {"color": "independent"}}}, notes)


def _points(
    rows: list[Document], x: Chart, y: Chart, width: int, *tips: str, size: int = 16, usual: str = BLUE
) -> Chart:
    kinds = [USUAL, *[OUTLYING] * any(row["kind"] == OUTLYING for row in rows)]
    look = {
        "color": keyed("kind", kinds, [usual, RED], width),
        "shape": keyed("kind", kinds, ["circle", "triangle-up"], width),
        "size": {"condition": {"test": f"datum.kind == '{OUTLYING}'", "value": 60}, "value": size},
    }
    return layer("point", {"x": x, "y": y} | look | tooltip(*tips), filled=True, opacity=0.85)


def _who(person: Document, outlying: bool | None) -> Document:
    return {"study": person["study"], "id": person["id"], "kind": OUTLYING if outlying else USUAL}


def _scatter(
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
    x = value_axis("x", titles[0] + ", log scale" * log[0], across, width, log[0], zero=False)
    y = value_axis("y", titles[1] + ", log scale" * log[1], up, height, log[1], zero=False)
    layers = [_points(rows, x, y, options.width, "study", "id", "estimate")]
    if "lower" in rows[0]:
        bars = {"x": x, "y": y | quantity("lower"), "y2": {"field": "upper"}}
        layers.insert(0, layer("rule", bars, color=BLUE, opacity=0.3))
    if reference == "equal":
        ends = [{"x": end, "y": end} for end in (min(row["x"] for row in rows), max(row["x"] for row in rows))]
        layers.insert(0, layer("line", {"x": x, "y": y}, color=GREY, strokeWidth=1) | {"data": {"values": ends}})
    elif isinstance(reference, int | float):
        layers.insert(0, guide("y", reference))
    return Drawing({"data": {"values": rows}, "layer": layers, "width": width, "height": height}, notes)


def _ranked(rows: list[Document]) -> list[Document]:
    return [row | {"x": rank} for rank, row in enumerate(sorted(rows, key=lambda row: row["y"]), start=1)]


def _ends(estimate: Document, middle: str) -> Document:
    return {"y": estimate[middle], "lower": estimate["lower"], "upper": estimate["upper"]}


def _index(options: PersonOptions, known: dict[str, str]) -> str:
    if (name := options.name or next(iter(known))) not in known:
        raise InputError(f"This figure has no {name!r}. It takes {listing(known)}.", field="name")
    return name


def _bars(fit: FinishedFit, middle: str) -> str:
    return f"Points are {middle}, and bars {percent(fit.document['spec']['interval'])} intervals."


def _left_off(count: int, why: str) -> list[str]:
    return [f"Not shown: {count:,} {why}."] * bool(count)


def _draw_estimates(fit: FinishedFit, people: list[Document], options: PersonOptions) -> Drawing:
    name = _index(options, INDICES)
    shown = [each for each in people if ((each[name] or {}).get("median") or 0) > 0]
    flag = {"breakpoint": "breakpoint_beyond_prices", "pmax": "pmax_at_edge", "omax": "pmax_at_edge"}.get(name)
    notes = [_bars(fit, "posterior medians"), *_left_off(len(people) - len(shown), "with no estimate above 0")]
    if beyond := sum(bool(each.get(flag or "")) for each in shown):
        cause = "lies beyond the prices asked" if name == "breakpoint" else "is cut off by the top price asked"
        notes.append(f"For {beyond:,} of them it {cause}.")
    rows = _ranked([_who(each, each["outlying"]) | _ends(each[name], "median") for each in shown])
    return _scatter(rows, ("Participants, in order", INDICES[name]), options, notes, (False, True))


def _draw_shrinkage(fit: FinishedFit, people: list[Document], options: PersonOptions) -> Drawing:
    name, rows = _index(options, {name: INDICES[name] for name in ("intensity", "omax")}), []
    for each in people:
        spent = np.multiply(each["prices"], each["quantities"])
        own = each["quantities"][0] if name == "intensity" else float(spent.max())
        if own > 0 and (estimate := (each[name] or {}).get("median") or 0) > 0:
            rows.append(_who(each, each["outlying"]) | {"x": own, "y": estimate})
    notes = ["On the line, the two are equal.", *_left_off(len(people) - len(rows), "with a value of 0 or none")]
    titles = ("Answer at the lowest price" if name == "intensity" else "Most spent", f"Estimated {INDICES[name]}")
    return _scatter(rows, titles, options, notes, (True, True), "equal")


def _draw_classic(fit: FinishedFit, people: list[Document], options: PersonOptions) -> Drawing:
    shown = [each for each in people if (each["q0"] or 0) > 0 and (each["alpha"] or 0) > 0]
    rows = [_who(each, False) | {"x": each["q0"], "y": each["alpha"]} for each in shown]
    return _scatter(rows, ("Q0", "Alpha"), options, _left_off(len(people) - len(rows), "with no curve"), (True, True))


def _draw_subjects(fit: FinishedFit, people: list[Document], options: PersonOptions) -> Drawing:
    terms = {effect["term"]: effect["term"] for effect in people[0]["effects"]}
    if not terms:
        raise InputError("The fitted model has no subject effect.", field="figure")
    at = list(terms).index(term := _index(options, terms))
    rows = _ranked([_who(each, each["outlier"]) | _ends(each["effects"][at], "mean") for each in people])
    return _scatter(
        rows, ("Subjects, in order", f"Subject effect: {term}"), options, [_bars(fit, "means")], reference=0
    )


def _observations(people: list[Document]) -> list[tuple[Document, Document]]:
    return [(_who(each, row["outlier"]), row) for each in people for row in each["observations"]]


def _draw_conjugate(fit: FinishedFit, people: list[Document], options: PersonOptions) -> Drawing:
    rows = [who | {"x": row["row"], "y": row["theta"]["mean"]} for who, row in _observations(people) if row["theta"]]
    if not rows:
        raise InputError("The fitted model has no conjugate effect that the data identify.", field="figure")
    return _scatter(rows, ("Row of the data", "Conjugate effect, theta"), options, ["Points are means."])


def _draw_residuals(fit: FinishedFit, people: list[Document], options: PersonOptions) -> Drawing:
    rows = _ranked([who | {"y": row["residual"]} for who, row in _observations(people) if row["residual"] is not None])
    rows = [row | {"x": float(ndtri((row["x"] - 0.5) / len(rows)))} for row in rows]
    notes = ["Points lie along the line if the model holds."]
    return _scatter(rows, ("Normal quantile", "Randomised quantile residual"), options, notes, reference="equal")


class PersonFigure(NamedTuple):
    title: str
    caption: str
    draw: Callable[[FinishedFit, list[Document], PersonOptions], Drawing]
    options: tuple[str, ...] = ("study",)


ONE, NAMED = ("study", "id"), ("study", "name")
PERSON_FIGURES = {
    "demand": {
        "consumption": PersonFigure("One person's demand", "What they buy.", partial(_draw_person, "consumption"), ONE),
        "expenditure": PersonFigure(
            "One person's spending", "What they spend.", partial(_draw_person, "expenditure"), ONE
        ),
        "estimates": PersonFigure(
            "Each person's estimate", "From their answers and everyone's.", _draw_estimates, NAMED
        ),
        "shrinkage": PersonFigure("Estimated against observed", "One point for each person.", _draw_shrinkage, NAMED),
    },
    "classic": {"estimates": PersonFigure("Each person's estimates", "By least squares.", _draw_classic)},
    "combined": {
        "estimates": PersonFigure("Subject effects", "Each subject's predicted normal effect.", _draw_subjects, NAMED),
        "conjugate": PersonFigure("Conjugate effects", "Each observation's predicted effect.", _draw_conjugate),
        "residuals": PersonFigure("Residuals", "Each observation, given the subject's others.", _draw_residuals),
    },
}


def person_spec(fit: FinishedFit, figure: PersonFigure, people: list[Document], options: PersonOptions) -> Chart:
    """`people` are those whom the options choose: one or more."""
    refuse_unused(options, PersonOptions, figure.options)
    drawing, converged = figure.draw(fit, people, options), fit.document["diagnostics"]["converged"]
    return finish(drawing, figure.title, figure.caption, options.width, options.notes, converged)
