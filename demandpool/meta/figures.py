"""The forest plots of two-step and sensitivity fits."""

from demandpool.demand.model.naming import EFFECT_NAMES
from demandpool.demand.report.forests import chosen_names, usual_indices
from demandpool.demand.report.options import FigureOptions
from demandpool.demand.report.wording import INDEX_TITLES, place
from demandpool.finished import Fit
from demandpool.meta.sensitivity import SensitivityResult, words
from demandpool.meta.two_step import TwoStepResult
from demandpool.report.figures.intervals import Panel, Row, draw_intervals
from demandpool.report.figures.style import Drawing
from demandpool.report.wording import credible, percent
from demandpool.summaries import Summary


def draw_two_step(indices: bool, fit: Fit, options: FigureOptions) -> Drawing:
    result: TwoStepResult = fit.parsed
    every = [each for each in (*result.parameters, *result.indices) if each.term is None]
    varying = [each.name for each in result.parameters if each.study and each.one_step != _whole(result, each.name)]
    parameters = [name for name in varying if name not in EFFECT_NAMES]
    usual = usual_indices(each.name for each in every) if indices else parameters
    panels = []
    for name in chosen_names(options.name, usual, (each.name for each in every)):
        own, rows = [each for each in every if each.name == name], []
        for each in own:
            label, pooled = place(each.level, each.study), each.study is None
            rows += [Row(label, each.one_step, pooled, "One-step"), Row(label, each, pooled, "Two-step", each.reason)]
        guides = [own[-1].one_step.median, own[-1].median]
        panels.append(
            Panel(INDEX_TITLES.get(name, own[0].label), rows, "log" if name in INDEX_TITLES else "linear", guides)
        )
    notes = [
        f"Bars are {percent(result.spec.interval)} intervals: credible, but for the pooled two-step estimate's "
        "confidence interval. Vertical lines are the population's: solid for one step, dashed for two."
    ]
    return draw_intervals(panels, options.width, notes)


def _whole(result: TwoStepResult, name: str) -> Summary | None:
    return next((each.one_step for each in result.parameters if each.name == name and each.study is None), None)


def draw_sensitivity(fit: Fit, options: FigureOptions) -> Drawing:
    result: SensitivityResult = fit.parsed
    panels = []
    whole = {each.name: each for each in (*result.parameters, *result.indices) if each.term is None}
    for name in chosen_names(options.name, usual_indices(whole), whole):
        rows = [Row("Whole fit", whole[name], True, reason=whole[name].reason)]
        for variation in result.variations:
            label = f"Without {variation.study}" if variation.study else words(variation)
            own = [each for each in (*variation.parameters, *variation.indices) if each.key == (name, None)]
            rows.append(Row(label, own[0], reason=own[0].reason) if own else Row(label, Summary()))
        title, index = INDEX_TITLES.get(name, whole[name].label), name in INDEX_TITLES
        panels.append(Panel(title, rows, "log" if index else "linear", [whole[name].median]))
    return draw_intervals(panels, options.width, [credible(result.spec.interval)])
