"""A demand fit's curves: of the population, of studies, of a new study, and of subgroups."""

from typing import Literal

import numpy as np

from demandpool.demand.report.observed import observed_points
from demandpool.demand.report.options import FigureOptions
from demandpool.demand.report.wording import place, setting_notes
from demandpool.demand.results.contrasts import why_unsupported
from demandpool.demand.results.curves import curve_draws, default_prices, few_buyers, why_missing
from demandpool.demand.results.posterior import Posterior
from demandpool.demand.results.questions import levels_by
from demandpool.demand.results.schema import FEW_BUYERS
from demandpool.demand.results.views import View
from demandpool.errors import InputError
from demandpool.finished import Fit
from demandpool.labels import find
from demandpool.report.figures.axes import PriceAxis, scale_title, titled
from demandpool.report.figures.lines import (
    MOST_NAMED,
    Series,
    Values,
    by_study,
    curve_layers,
    line_panel,
    observed_layer,
    panel_width,
    small_axes,
)
from demandpool.report.figures.style import BLUE, INK, Drawing, grid, guide
from demandpool.report.wording import number, percent, subgroup
from demandpool.summaries import band, summarise_defined

TITLES = {
    "consumption": "Consumption",
    "expenditure": "Expenditure",
    "elasticity": "Elasticity",
    "stopped": "Share who have stopped",
    "mean_consumption": "Mean consumption",
    "mean_expenditure": "Mean expenditure",
    "market_elasticity": "Elasticity of the mean",
    "market_elasticity_stopping": "Elasticity from stopping",
    "market_elasticity_buying_less": "Elasticity from buying less",
}
OF_BUYERS = ("consumption", "expenditure", "elasticity")
OBSERVED_BUYERS = "Diamonds are geometric means of those who bought. Those left at high prices need not be typical."
POINTS, FEWER_POINTS = 60, 24
Role = Literal["band", "line", "background"]


def price_grid(asked: list[float], top: float | None, points: int) -> list[float]:
    """Free, and even steps of log price from the lowest positive one."""
    low = min(filter(None, asked), default=top or 1)
    return [0.0, *np.unique(np.geomspace(low, max(top or asked[-1], low), points)).tolist()]


def draw_curve(name: str, fit: Fit, options: FigureOptions) -> Drawing:
    chosen, units = _chosen(fit.posterior, options), fit.parsed.units
    apart, first = options.level == "study" and options.study is None, chosen[0][1]
    asked = fit.posterior.model.prices_asked().tolist() if apart else first.prices_asked.tolist()
    lowest, top = min(filter(None, asked), default=0), options.max_price or asked[-1]
    if top <= lowest and options.max_price:
        raise InputError(f"max_price must be above the lowest positive price, {lowest:g}.", field="max_price")

    scale = options.scale or ("log" if name == "consumption" else "linear")
    if scale == "log" and name not in ("consumption", "mean_consumption"):
        raise InputError("Only consumption can go on a log scale: the other curves reach 0.", field="scale")

    notes, series = setting_notes(first.setting, options.by and find(options.by, first.setting.given)), []
    ends = {label: _last_with_buyers(view) for label, view, role in chosen if name in OF_BUYERS and role == "band"}
    if (earliest := min(ends.values(), default=np.inf)) < top:
        if options.max_price:
            notes.append(f"At the prices asked above {earliest:g}, {FEW_BUYERS}.")
        else:
            notes.append(f"A curve ends before the prices at which {FEW_BUYERS}.")
            top = min(top, max(ends.values()))
    for label, view, role in chosen:
        # A study among others is drawn only over its own prices; whatever is compared with the first, over the first's.
        own, many = view.prices_asked.tolist(), len(chosen) > MOST_NAMED + 1 and view.study
        end = options.max_price or min(top, ends.get(label, top))
        reach = (own, min(end, own[-1])) if apart or role != "band" else (asked, end)
        prices = price_grid(*reach, FEWER_POINTS if many else POINTS)
        if stepped := view.setting.price_list:
            prices = sorted({*prices, *(price for price in stepped if prices[1] <= price <= prices[-1])})
        prices = [price for price in prices if price <= end and (price or role == "band" or own[0] == 0)]
        draws = curve_draws(view, np.array(prices), [name])
        if name not in draws:
            raise InputError(why_missing(view, draws, [name]) or "The fit has no such curve.", field="figure")
        answered = observed_points(name, fit.parsed.checks, view) if role == "band" else {}
        points = {price: value for price, value in answered.items() if price <= end and (value or scale != "log")}
        series.append(Series(label, prices, band(draws[name], view.interval), role, own[0] == 0, points))
        if None in series[-1].values.median:
            notes.append(why_missing(view, draws, [name]) or "A curve ends where nobody is left to buy.")
        if why := why_unsupported(fit.posterior, view):
            notes.append(f"{why} That curve is an extrapolation.")

    notes.insert(0, f"Lines are posterior medians; bands and bars are {percent(first.interval)} credible intervals.")
    if any(each.observed for each in series):
        notes.insert(1, OBSERVED_BUYERS if name in OF_BUYERS else "Diamonds are observed.")
    if any(each.role == "band" and not each.free_asked for each in series):
        notes.append("An open point is an extrapolation: no free price was asked.")
    if name in OF_BUYERS and not (apart or options.by):
        half = summarise_defined(first.stopping_market().breakpoint(), first.interval).median
        if half is not None and half < min(top, asked[-1]):
            notes.append(f"By a price of {number(half)}, half of people have stopped; this curve ignores them.")
    title = scale_title(titled(TITLES[name], units), scale == "log")
    values = Values(
        title,
        "share" if name == "stopped" else scale,
        name == "stopped" and fit.posterior.model.stopping.depends_on_price_list and not first.anchored,
    )
    guides = []
    if "elasticity" in name:
        guides.append(guide("y", -1))
        notes.append("Demand is elastic below the dashed line.")

    columns, width = panel_width(len(series), options.width) if apart else grid(1, options.width, 0)
    axis = PriceAxis.of([0, lowest, min(top, asked[-1]) if apart else top], width, units)
    if apart:
        rows = [row for each in series for row in each.rows(axis)]
        x, y = small_axes(rows, axis, values)
        layers = curve_layers(x, y, {"value": BLUE}, {}, values.steps)
        if any(each.observed for each in series):
            layers.append(observed_layer(x, y, {"value": INK}))
        return Drawing(by_study(rows, [*guides, *layers], axis, values, columns), notes)
    if shades := axis.shade_unasked(lowest, asked[-1]):
        notes.append("The shaded prices were not asked.")
    return Drawing(line_panel(series, axis, values, options.width, [*shades, *guides]), notes)


def _last_with_buyers(view: View) -> float:
    """The last price asked before nearly nobody buys, or infinity. A curve keeps at least two positive prices."""
    prices = default_prices(view)
    if len(prices := prices[prices > 0]) <= 2 or not (few := few_buyers(view, prices))[2:].any():
        return np.inf
    return float(prices[few[2:].argmax() + 1])


def _chosen(posterior: Posterior, options: FigureOptions) -> list[tuple[str, View, Role]]:
    if options.by is not None:
        by, levels = levels_by(posterior, options.by)
        if options.level == "study" and options.study is None:
            raise InputError("Subgroups are drawn for the population or for one study. Name one.", field="study")
        one = options.by_default_the_population()
        found = [(subgroup({by: level}), one.views(posterior, (by, level))[0]) for level in levels]
        return [(f"{view.study}: {label}" if view.study else label, _available(view), "band") for label, view in found]

    views = [_available(view) for view in options.views(posterior)]
    several = len(posterior.model.studies) > 1
    if options.level is None and options.study is None:
        studies = [view for view in views if view.level == "study" and several]
        role: Role = "line" if len(studies) <= MOST_NAMED else "background"
        return [_labelled(views[0], "band"), *(_labelled(view, role) for view in studies)]
    if several and (options.study or options.level == "new_study"):
        (population,) = options.model_copy(update={"level": "population", "study": None}).views(posterior)
        views.append(population)
    return [_labelled(view, "band") for view in views]


def _labelled(view: View, role: Role) -> tuple[str, View, Role]:
    return place(view.level, view.study), view, role


def _available(view: View) -> View:
    if view.unavailable:
        raise InputError(view.unavailable, field="level")
    return view
