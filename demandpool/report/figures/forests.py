"""Forest plots, for every kind of fit."""

from collections.abc import Iterable

from demandpool.classic.spec import ClassicResult
from demandpool.combined.parameters import LINKS
from demandpool.combined.results import CombinedResult
from demandpool.demand.model.naming import EFFECT_NAMES, family
from demandpool.demand.results.heterogeneity import forest
from demandpool.demand.results.questions import IndicesQuestion
from demandpool.demand.results.schema import Setting, Summary
from demandpool.errors import InputError, listing
from demandpool.finished import FinishedFit
from demandpool.meta.sensitivity import SensitivityResult, words
from demandpool.meta.two_step import TwoStepResult
from demandpool.report.figures.intervals import Panel, Row, draw_intervals
from demandpool.report.figures.options import FigureOptions
from demandpool.report.figures.style import Drawing
from demandpool.report.figures.wording import INDEX_TITLES, joined, percent, place, setting_notes, subgroup
from demandpool.simulation.summary import SimulationResult

USUAL_INDICES = ["intensity", "alpha", "breakpoint", "pmax", "omax", "market_pmax", "market_omax"]
PREDICTED = "The interval for a new study is a prediction interval."
LEVEL_ORDER = ["study", "population", "new_study"]


def _credible(interval: float) -> str:
    return f"Posterior medians with {percent(interval)} credible intervals."


def _choose(name: str | None, usual: Iterable[str], known: Iterable[str]) -> list[str]:
    if name is not None and name not in (known := list(dict.fromkeys(known))):
        raise InputError(f"This plot has no {name!r}. It takes {listing(known)}.", field="name")
    return [name] if name else list(dict.fromkeys(usual))


def forest_names(fit: FinishedFit) -> dict[str, str]:
    """The parameters that differ between a demand fit's studies, with their labels."""
    model = fit.posterior.model
    return {each.name: each.label for each in (family(model, fit.posterior.new_study, at) for at in model.varying)}


def draw_parameters(fit: FinishedFit, options: FigureOptions) -> Drawing:
    if options.name in INDEX_TITLES:
        return draw_indices(fit, options)
    if options.price_list:
        raise InputError("Only an index depends on the price list.", field="price_list")
    panels, every_level = [], options.views(fit.posterior)
    for name in [options.name] if options.name else forest_names(fit):
        found = forest(fit.posterior, name, every_level)
        rows = [Row(place(row.level, row.study), row, row.study is None, reason=row.reason) for row in found.rows]
        panels.append(Panel(found.label, rows, guides=[row.median for row in found.rows if row.level == "population"]))
    notes, setting = [_credible(fit.result.spec.interval), PREDICTED], every_level[0].setting
    notes += [f"For {subgroup(setting.given)}."] * bool(setting.given) + _unsupported(setting)
    if moderators := [term.name for term in fit.posterior.model.terms if term.moderator]:
        notes.append(
            f"Unlike in the table of parameters, a study's value includes the effect of its {joined(moderators)}."
        )
    return draw_intervals(panels, options.width, notes)


def _unsupported(setting: Setting) -> list[str]:
    return [f"Nobody in the fit has such a value of {name}." for name in setting.beyond_sample]


def draw_indices(fit: FinishedFit, options: FigureOptions) -> Drawing:
    found = IndicesQuestion(covariate=options.covariate, price_list=options.price_list).answer(fit).indices
    several, panels = len(fit.result.studies) > 1, []
    notes = [_credible(fit.result.spec.interval), *[PREDICTED] * several, *setting_notes(found[0].setting)]
    notes += _unsupported(found[0].setting)
    for name in _choose(options.name, USUAL_INDICES, INDEX_TITLES):
        own = sorted((each for each in found if each.name == name), key=lambda each: LEVEL_ORDER.index(each.level))
        rows = [
            Row(place(each.level, each.study), each, each.study is None, reason=each.reason)
            for each in own
            if several or each.level == "population"
        ]
        panels.append(Panel(INDEX_TITLES[name], rows, "log", [one.median for one in own if one.level == "population"]))
    shown = [panel for panel in panels if any(row.estimate.median is not None for row in panel.rows)] or panels
    notes += [f"No {each.title}: {each.rows[-1].reason}" for each in panels if each not in shown]
    return draw_intervals(shown, options.width, notes)


def draw_covariates(fit: FinishedFit, options: FigureOptions) -> Drawing:
    result, panels = fit.result, []
    alpha = "log alpha" if result.spec.alpha_link == "log" else "alpha"
    for name, part in zip(EFFECT_NAMES, ("stopping", "log intensity", alpha), strict=True):
        if rows := [Row(each.term or "", each) for each in result.parameters if each.name == name]:
            panels.append(Panel(f"Effect on {part}", rows, guides=[0]))
    references = {term.covariate: term.reference for term in fit.posterior.model.terms if term.reference}
    notes = [_credible(result.spec.interval), "A number's effect is of one unit more."]
    notes += [f"Levels of {name} are compared with {level}." for name, level in references.items()]
    return draw_intervals(panels, options.width, notes)


def draw_two_step(indices: bool, fit: FinishedFit, options: FigureOptions) -> Drawing:
    result = TwoStepResult.model_validate(fit.document)
    every = [each for each in (*result.parameters, *result.indices) if each.term is None]
    varying = [each.name for each in result.parameters if each.study and each.one_step != _whole(result, each.name)]
    usual = USUAL_INDICES if indices else [name for name in varying if name not in EFFECT_NAMES]
    panels = []
    for name in _choose(options.name, usual, (each.name for each in every)):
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


def draw_sensitivity(fit: FinishedFit, options: FigureOptions) -> Drawing:
    result, panels = SensitivityResult.model_validate(fit.document), []
    whole = {each.name: each for each in (*result.parameters, *result.indices) if each.term is None}
    for name in _choose(options.name, USUAL_INDICES, whole):
        rows = [Row("Whole fit", whole[name], True, reason=whole[name].reason)]
        for variation in result.variations:
            label = f"Without {variation.study}" if variation.study else words(variation)
            own = [each for each in (*variation.parameters, *variation.indices) if each.key == (name, None)]
            rows.append(Row(label, own[0], reason=own[0].reason) if own else Row(label, Summary()))
        title, index = INDEX_TITLES.get(name, whole[name].label), name in INDEX_TITLES
        panels.append(Panel(title, rows, "log" if index else "linear", [whole[name].median]))
    return draw_intervals(panels, options.width, [_credible(result.spec.interval)])


def draw_classic(fit: FinishedFit, options: FigureOptions) -> Drawing:
    result = ClassicResult.model_validate(fit.document)
    methods = {"mean": "Fitted to the means", "pooled": "Fitted to all answers"}
    panels = []
    for name, title in {"q0": "Q0", "alpha": "Alpha"}.items():
        rows = []
        for each in result.groups:
            median, lower, upper = (getattr(each, name + end) for end in ("", "_lower", "_upper"))
            estimate, label = Summary(median=median, lower=lower, upper=upper), each.group or "Everyone"
            rows.append(Row(label, estimate, each.group is None, methods[each.method], each.reason))
        panels.append(Panel(title, rows))
    note = f"Bars are {percent(result.spec.interval)} confidence intervals, which take the points as independent."
    return draw_intervals(panels, options.width, [note])


def draw_combined(fit: FinishedFit, options: FigureOptions) -> Drawing:
    result = CombinedResult.model_validate(fit.document)
    rows = [Row(each.term, each) for each in result.parameters if each.term]
    interval = result.spec.interval
    note = (
        _credible(interval) if result.method == "bayes" else f"Estimates with {percent(interval)} confidence intervals."
    )
    panel = Panel(f"Coefficient, on the {LINKS[result.spec.family]}", rows, guides=[0])
    return draw_intervals([panel], options.width, [note, *result.spec.coding_notes])


def draw_simulation(fit: FinishedFit, options: FigureOptions) -> Drawing:
    result = SimulationResult.model_validate(fit.document)

    def around(value: float, error: float, least: float = -1e300, most: float = 1e300) -> Summary:
        return Summary(median=value, lower=max(value - 2 * error, least), upper=min(value + 2 * error, most))

    coverage, bias = [], []
    for each in result.performance:
        label, sd = each.name + (f" of {each.term}" if each.term else ""), each.posterior_sd.value
        coverage.append(Row(label, around(each.coverage.value, each.coverage.error, 0, 1)))
        bias.append(Row(label, around(each.bias.value / sd, each.bias.error / sd) if sd else Summary()))
    panels = [
        Panel("Coverage", coverage, guides=[result.spec.interval]),
        Panel("Bias, in posterior SDs", bias, guides=[0]),
    ]
    return draw_intervals(panels, options.width, ["Bars reach two Monte Carlo standard errors to each side."])
