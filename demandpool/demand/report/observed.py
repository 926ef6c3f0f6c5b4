"""What people answered, study by study; and that against what the model predicts."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import polars as pl

from demandpool.data.dataset import Dataset, long_form
from demandpool.data.observed import with_implied_zeros
from demandpool.demand.report.options import FigureOptions
from demandpool.demand.results.checks import FEWEST_PEOPLE
from demandpool.demand.results.schema import StudyCheck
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
    answers, quantity = with_implied_zeros(long_form(dataset.series), dataset.series["study"]), pl.col("quantity")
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


def draw_observed(studies: list[Observed], units: dict[str, str], whole_width: int, study: str | None) -> Drawing:
    named = _named(study, [each.study for each in studies])
    named = named if len(named) <= MOST_NAMED else []
    studies = sorted(studies, key=lambda each: each.study not in named)
    columns, width = grid(2, whole_width, 200)
    axis = PriceAxis.of((price for each in studies for price in each.prices), width, units)
    parts = {
        "stopped": Values("Share who buy nothing", "share"),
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
    drawing = draw_observed(studies, fit.parsed.units, options.width, options.study)
    return Drawing(
        drawing.chart, ["These are the answers that the fit used, with 0 once a person has stopped.", *drawing.notes]
    )


def draw_check(part: Literal["stopped", "consumption"], fit: Fit, options: FigureOptions) -> Drawing:
    named = _named(options.study, [each.study for each in _checks(fit)])
    studies, units = [each for each in _checks(fit) if each.study in named], fit.parsed.units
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
    values = Values("Share stopped", "share") if part == "stopped" else Values(_consumption(units), "log")
    x, y = small_axes(rows, axis, values)
    points = {"x": x, "y": observed_at(y)} | tooltip("name", "at", "answers", "people", "estimate")
    layers = [
        *curve_layers(x, y, {"value": BLUE}, {})[:3],
        layer("point", points, "!datum.disagrees", filled=True, color=INK, size=16, opacity=1),
        layer("point", points, "datum.disagrees", filled=True, color=RED, shape="triangle-up", size=50, opacity=1),
    ]
    notes = [
        f"Points are observed. Lines, bands and bars are the median and {percent(fit.parsed.spec.interval)} interval "
        "of new samples drawn from the model.",
    ]
    if any(row["disagrees"] for row in rows):
        notes.append("Triangles disagree with the model by more than chance.")
    if len(rows) < sum(len(each.prices) for each in studies):
        notes.append(TOO_FEW)
    return Drawing(by_study(rows, layers, axis, values, columns), notes)
