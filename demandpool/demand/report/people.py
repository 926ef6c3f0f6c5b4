"""Figures of a demand fit's people: one person's curve, and everyone's empirical Bayes estimates."""

from functools import partial

import numpy as np

from demandpool.demand.report.curves import POINTS, TITLES, price_grid
from demandpool.errors import InputError, listing
from demandpool.finished import Fit
from demandpool.labels import condition_in_words, counted
from demandpool.report.figures.axes import PriceAxis, titled
from demandpool.report.figures.lines import Series, Values, curve_layers, height_for, observed_at
from demandpool.report.figures.options import PersonOptions
from demandpool.report.figures.people import (
    OUTLYING,
    USUAL,
    Document,
    PersonFigure,
    bars_note,
    chosen_name,
    identity,
    marked_points,
    not_shown,
    ranked,
    scatter,
    under_condition,
    with_ends,
)
from demandpool.report.figures.style import BLUE, INK, RED, Drawing, grid, layer
from demandpool.report.wording import number, percent
from demandpool.summaries import Band

INDICES = {"intensity": "Intensity", "alpha": "Alpha", "pmax": "Pmax", "omax": "Omax", "breakpoint": "Breakpoint"}


def _draw_person(name: str, fit: Fit, people: list[Document], options: PersonOptions) -> Drawing:
    if options.id is None or len({each["study"] for each in people}) > 1:
        raise InputError("Name one person, by `id` and, where studies share it, `study`.", field="id")
    if len(chosen := under_condition(people, options)) > 1:
        known = listing(condition_in_words(each["condition"]) for each in chosen)
        raise InputError(f"This person has several tasks: {known}. Choose one, as `name:value`.", field="condition")
    result, (person,) = fit.parsed, chosen
    asked = sorted({*next(each.prices for each in result.studies if each.name == person["study"]), *person["prices"]})
    prices = sorted({*price_grid(asked, None, POINTS), *asked[:: len(asked) // 100 + 1]})
    if not (curves := fit.with_curves(chosen, people, prices)[0]["curves"]):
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
    points = marked_points(answers, x, observed_at(y), options.width, "at", "answer", size=45, usual=INK)
    layers = [*curve_layers(x, y, {"value": BLUE}, {}), points | {"data": {"values": answers}}, *axis.break_marks()]
    lapse_prices = person.get("lapse_prices", [])
    if unused := [price for price in lapse_prices if price not in person["prices"]]:
        zeros = [{"position": axis.position(price), "observed": 0, "at": f"{price:g}"} for price in unused]
        crosses = layer(
            "point", {"x": x, "y": observed_at(y)}, shape="cross", angle=45, filled=True, color=RED, size=70
        )
        layers.append(crosses | {"data": {"values": zeros}})
    under = f", under {condition_in_words(person['condition'])}" if person.get("condition") else ""
    notes = [
        f"Participant {person['id']} of study {person['study']}{under}. Points are the answers used; the line and "
        f"band are the posterior median and {percent(result.spec.interval)} credible interval, with 0 once they have "
        "stopped.",
    ]
    if len(people) > 1:
        notes.append(f"The estimate also draws on their {counted(len(people) - 1, 'other task')}.")
    if lapse_prices and result.spec.after_first_zero == "drop_answers":
        notes.append("They bought again after their first zero, and the fit leaves those purchases out.")
    if unused:
        notes.append("Crosses are zeros before their last purchase, which the curve leaves out.")
    if asked[0] > 0:
        notes.append("An open point is an extrapolation: no free price was asked.")
    chart = {"data": {"values": rows}, "layer": layers, "width": axis.width, "height": height}
    return Drawing(chart | {"resolve": {"scale": {"color": "independent"}, "legend": {"color": "independent"}}}, notes)


def _draw_estimates(fit: Fit, people: list[Document], options: PersonOptions) -> Drawing:
    name = chosen_name(options, {"breakpoint": INDICES["breakpoint"]} if fit.parsed.spec.stopping_only else INDICES)
    shown = [each for each in people if ((each[name] or {}).get("median") or 0) > 0]
    flag = {"breakpoint": "breakpoint_beyond_prices", "pmax": "pmax_at_edge", "omax": "pmax_at_edge"}.get(name)
    notes = [bars_note(fit, "posterior medians"), *not_shown(len(people) - len(shown), "with no estimate above 0")]
    if beyond := sum(bool(each.get(flag or "")) for each in shown):
        cause = "lies beyond the prices asked" if name == "breakpoint" else "is cut off by the top price asked"
        notes.append(f"For {beyond:,} of them it {cause}.")
    rows = ranked([identity(each, each["outlying"]) | with_ends(each[name], "median") for each in shown])
    what = "Tasks" if fit.posterior.model.repeated else "Participants"
    return scatter(rows, (f"{what}, in order", INDICES[name]), options, notes, (False, True))


def _draw_shrinkage(fit: Fit, people: list[Document], options: PersonOptions) -> Drawing:
    name, rows = chosen_name(options, {name: INDICES[name] for name in ("intensity", "omax")}), []
    for each in people:
        spent = np.multiply(each["prices"], each["quantities"])
        own = each["quantities"][0] if name == "intensity" else float(spent.max())
        if name == "intensity" and any(price < each["prices"][0] for price in each.get("lapse_prices", [])):
            own = 0
        if own > 0 and (estimate := (each[name] or {}).get("median") or 0) > 0:
            rows.append(identity(each, each["outlying"]) | {"x": own, "y": estimate})
    notes = ["On the line, the two are equal.", *not_shown(len(people) - len(rows), "with a value of 0 or none")]
    titles = ("Answer at the lowest price" if name == "intensity" else "Most spent", f"Estimated {INDICES[name]}")
    return scatter(rows, titles, options, notes, (True, True), "equal")


def _of_one(title: str, caption: str, curve: str) -> PersonFigure:
    return PersonFigure(title, caption, partial(_draw_person, curve), ("study", "id"), needs_other_tasks=True)


NAMED = ("study", "name")
PERSON_FIGURES = {
    "consumption": _of_one("One person's demand", "What they buy.", "consumption"),
    "expenditure": _of_one("One person's spending", "What they spend.", "expenditure"),
    "estimates": PersonFigure("Each person's estimate", "From their answers and everyone's.", _draw_estimates, NAMED),
    "shrinkage": PersonFigure("Estimated against observed", "One point for each task.", _draw_shrinkage, NAMED),
}
