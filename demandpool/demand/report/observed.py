"""What people answered, study by study; and that against what the model predicts."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from demandpool.data.dataset import Dataset, long_form
from demandpool.data.observed import FEWEST_PEOPLE, price_lists, with_implied_zeros
from demandpool.demand.report.options import FigureOptions
from demandpool.demand.results.schema import Check, Checks, ObservedSubgroup, StudyCheck
from demandpool.demand.results.views import View
from demandpool.errors import InputError, listing
from demandpool.finished import Fit
from demandpool.labels import as_labels, find
from demandpool.report.figures.axes import PriceAxis, titled
from demandpool.report.figures.lines import (
    MOST_NAMED,
    Series,
    Values,
    by_study,
    curve_layers,
    line_panel,
    observed_at,
    panel_width,
    small_axes,
)
from demandpool.report.figures.style import BLUE, INK, RED, Drawing, grid, layer, lettered, tooltip
from demandpool.report.wording import number, percent

TITLE = "Observed demand"
CAPTION = (
    "The share of participants who buy nothing (A), and the geometric mean of consumption among those who buy (B), "
    "at each price in each study."
)
FITTED_CAPTION = CAPTION.replace("buy nothing", "have stopped buying")
TOGETHER = "All studies together"
OF_TASKS = "All conditions are together, and a participant counts once for each task."
TOO_FEW = f"Points that would rest on fewer than {FEWEST_PEOPLE} people are left out."


class Observed(NamedTuple):
    study: str
    prices: list[float]
    stopped: list[float | None]
    consumption: list[float | None]


def observed_in(dataset: Dataset) -> list[Observed]:
    """Every answer, and 0 where a task ended because the person had stopped. Conditions are kept apart."""
    conditions = [f"{name} = " + as_labels(dataset.covariates[name]).fill_null("blank") for name in dataset.conditions]
    labels = dataset.series.select(group=pl.concat_str("study", *map(pl.lit, conditions), separator=", "))["group"]
    tasks, quantity = dataset.series.with_columns(condition=labels), pl.col("quantity")
    answers = with_implied_zeros(long_form(tasks), price_lists(tasks))
    points = (
        answers.with_columns(labels.gather(answers["series"]))
        .group_by("group", "price")
        .agg(
            stopped=pl.when(pl.len() >= FEWEST_PEOPLE).then((quantity == 0).mean()),
            consumption=pl.when((quantity > 0).sum() >= FEWEST_PEOPLE).then(
                quantity.filter(quantity > 0).log().mean().exp()
            ),
        )
        .sort("group", "price")
    )
    return [Observed(*row) for row in points.group_by("group", maintain_order=True).agg(pl.all()).rows()]


def _consumption(units: dict[str, str]) -> str:
    return titled("Consumption", units) + ", log scale"


def _named(study: str | None, names: Sequence[str]) -> Sequence[str]:
    if study is None:
        return names
    if (found := find(study, names)) is None:
        raise InputError(f"There is no study {study!r}, only {listing(names)}.", field="study")
    return [found]


def draw_observed(
    studies: list[Observed],
    units: dict[str, str],
    whole_width: int,
    study: str | None,
    share: str = "Share who buy nothing",
) -> Drawing:
    named = _named(study, [each.study for each in studies])
    named = named if len(named) <= MOST_NAMED else []
    studies = sorted(studies, key=lambda each: each.study not in named)
    columns, width = grid(2, whole_width, 200)
    axis = PriceAxis.of((price for each in studies for price in each.prices), width, units)
    parts = {
        "stopped": Values(share, "share"),
        "consumption": Values(_consumption(units), "log"),
    }
    panels = []
    for part, values in parts.items():
        series = [Series.of_points(one.study, one.prices, getattr(one, part), one.study in named) for one in studies]
        panels.append(line_panel(series, axis, values, whole_width, points=True))
    notes = [TOO_FEW] if any(None in each.stopped + each.consumption for each in studies) else []
    if not named:
        notes.append(f"Each of the {len(studies)} lines is one study.")
    chart = lettered(panels, ["Zero consumption", "Consumption among buyers"], columns)
    return Drawing(chart | {"resolve": {"legend": {"color": "shared", "shape": "shared"}}}, notes)


def _checks(fit: Fit) -> list[StudyCheck]:
    return fit.parsed.checks.studies if fit.parsed.checks else []


def draw_fitted_answers(fit: Fit, options: FigureOptions) -> Drawing:
    studies = [Observed(one.study, one.prices, one.stopped.observed, one.consumption.observed) for one in _checks(fit)]
    drawing = draw_observed(studies, fit.parsed.units, options.width, options.study, "Share who have stopped")
    used = "These are the answers that the fit used, with 0 once a person has stopped."
    return Drawing(drawing.chart, [used, *_of_tasks(fit), *drawing.notes])


def _of_tasks(fit: Fit) -> list[str]:
    return [OF_TASKS] if fit.parsed.ledger.used.repeated else []


def observed_points(name: str, checks: Checks | None, view: View) -> dict[float, float]:
    """By price: what the people whom a view is of answered, where the result has that."""
    answered = _answers_of(checks, view) if checks else None
    if not answered or not (curve := getattr(answered, name.replace("mean_expenditure", "mean_consumption"), None)):
        return {}
    # Where most were not asked a price, the point would be of other people than the curve is.
    asked = answered.stopped.people
    most = max(asked) / 2
    return {
        price: value * (price if name == "mean_expenditure" else 1)
        for price, value, people in zip(answered.prices, curve.observed, asked, strict=True)
        if value is not None and people > most
    }


def _answers_of(checks: Checks, view: View) -> Check | ObservedSubgroup | None:
    given, lone = view.setting.given, len(checks.studies) == 1
    if view.level == "new_study" or (given and view.study and not lone):
        return None
    if given:
        return next((each for each in checks.subgroups if given == {each.covariate: each.value}), None)
    return next((each for each in checks.studies if lone or each.study == view.study), checks.together)


def draw_check(part: str, fit: Fit, options: FigureOptions) -> Drawing:
    named = _named(options.study, [each.study for each in _checks(fit)])
    studies, units = [each for each in _checks(fit) if each.study in named], fit.parsed.units
    if options.study is None and (together := fit.parsed.checks.together):
        label = f"({TOGETHER})" if TOGETHER in named else TOGETHER
        studies.insert(0, StudyCheck(study=label, **dict(together)))
    columns, width = panel_width(len(studies), options.width)
    axis = PriceAxis.of((price for each in studies for price in each.prices), width, units)
    rows = []
    for study in studies:
        curve = getattr(study, part)
        predicted = Series(study.study, study.prices, curve.predicted).rows(axis)
        rows += [
            row | {"observed": observed, "answers": number(observed), "people": people, "disagrees": disagrees}
            for row, observed, people, disagrees in zip(
                predicted, curve.observed, curve.people, curve.disagrees, strict=True
            )
            if observed is not None
        ]
    if not rows:
        raise InputError(f"No price was answered by {FEWEST_PEOPLE} people or more.", field="figure")
    values = {
        "stopped": Values("Share stopped", "share"),
        "consumption": Values(_consumption(units), "log"),
        "mean_consumption": Values(titled("Mean consumption", units), "linear"),
    }[part]
    x, y = small_axes(rows, axis, values)
    points = {"x": x, "y": observed_at(y)} | tooltip("name", "at", "answers", "people", "estimate")
    layers = [
        *curve_layers(x, y, {"value": BLUE}, {})[:4],
        layer("point", points, "!datum.disagrees", filled=True, color=INK, size=16, opacity=1),
        layer("point", points, "datum.disagrees", filled=True, color=RED, shape="triangle-up", size=50, opacity=1),
    ]
    notes = [
        f"Points are observed. Lines, bands and bars are the median and {percent(fit.parsed.spec.interval)} interval "
        "of new samples drawn from the model.",
        *_of_tasks(fit),
    ]
    if fit.parsed.spec.robust:
        notes.append("This is the model before its averages are anchored to the answers.")
    if studies[0].study not in named and any(each.prices != studies[0].prices for each in studies):
        notes.append("In the first panel each price has only the studies that asked it, so the line can zigzag.")
    if any(row["disagrees"] for row in rows):
        notes.append("Triangles disagree with the model by more than chance.")
    if len(rows) < sum(len(each.prices) for each in studies):
        notes.append(TOO_FEW)
    return Drawing(by_study(rows, layers, axis, values, columns), notes)
