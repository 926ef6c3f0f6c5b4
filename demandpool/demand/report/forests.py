"""A demand fit's forest plots."""

from collections.abc import Iterable

from demandpool.demand.model.naming import EFFECT_NAMES, family
from demandpool.demand.report.options import FigureOptions
from demandpool.demand.report.wording import INDEX_TITLES, index_titles, place, setting_notes
from demandpool.demand.results.heterogeneity import forest
from demandpool.demand.results.indices import OF_STOPPING
from demandpool.demand.results.questions import IndicesQuestion
from demandpool.demand.results.schema import Setting
from demandpool.errors import InputError, listing
from demandpool.finished import Fit
from demandpool.report.figures.intervals import Panel, Row, draw_intervals
from demandpool.report.figures.style import Drawing
from demandpool.report.wording import credible, joined, subgroup

MOST_PANELS = 8
PREDICTED = "The interval for a new study is a prediction interval."
LEVEL_ORDER = ["study", "population", "new_study"]


def chosen_names(name: str | None, usual: Iterable[str], known: Iterable[str]) -> list[str]:
    if name is not None and name not in (known := list(dict.fromkeys(known))):
        raise InputError(f"This plot has no {name!r}. It takes {listing(known)}.", field="name")
    return [name] if name else list(dict.fromkeys(usual))


def usual_indices(names: Iterable[str]) -> list[str]:
    return list(index_titles(names))[:MOST_PANELS]


def forest_names(fit: Fit) -> dict[str, str]:
    """The parameters that differ between a demand fit's studies, with their labels."""
    model = fit.posterior.model
    return {
        each.name: each.label for each in (family(model, fit.posterior.new_study, at) for at in model.reported_varying)
    }


def draw_parameters(fit: Fit, options: FigureOptions) -> Drawing:
    if options.name in INDEX_TITLES:
        return draw_indices(fit, options)
    if options.price_list:
        raise InputError("Only an index depends on the price list.", field="price_list")
    panels, every_level = [], options.views(fit.posterior)
    for name in [options.name] if options.name else forest_names(fit):
        found = forest(fit.posterior, name, every_level)
        rows = [Row(place(row.level, row.study), row, row.study is None, reason=row.reason) for row in found.rows]
        panels.append(Panel(found.label, rows, guides=[row.median for row in found.rows if row.level == "population"]))
    notes, setting = [credible(fit.parsed.spec.interval), PREDICTED], every_level[0].setting
    notes += [f"For {subgroup(setting.given)}."] if setting.given else []
    notes += _unsupported(setting)
    if moderators := [term.name for term in fit.posterior.model.terms if term.moderator]:
        notes.append(
            f"Unlike in the table of parameters, a study's value includes the effect of its {joined(moderators)}."
        )
    return draw_intervals(panels, options.width, notes)


def _unsupported(setting: Setting) -> list[str]:
    return [f"Nobody in the fit has such a value of {name}." for name in setting.beyond_sample]


def draw_indices(fit: Fit, options: FigureOptions) -> Drawing:
    found = IndicesQuestion(covariate=options.covariate, price_list=options.price_list).answer(fit).indices
    several, panels = len(fit.parsed.studies) > 1, []
    notes = [credible(fit.parsed.spec.interval)]
    if several:
        notes.append(PREDICTED)
    notes += setting_notes(found[0].setting) + _unsupported(found[0].setting)
    known = index_titles(each.name for each in found)
    for name in chosen_names(
        options.name, usual_indices(OF_STOPPING if fit.parsed.spec.stopping_only else known), known
    ):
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


def draw_covariates(fit: Fit, options: FigureOptions) -> Drawing:
    result, panels = fit.parsed, []
    alpha = "log alpha" if result.spec.alpha_link == "log" else "alpha"
    for name, part in zip(EFFECT_NAMES, ("stopping", "log intensity", alpha), strict=True):
        if rows := [Row(each.term or "", each) for each in result.parameters if each.name == name]:
            panels.append(Panel(f"Effect on {part}", rows, guides=[0]))
    references = {each.name: each.levels[0] for each in fit.posterior.model.variables if each.levels}
    notes = [credible(result.spec.interval), "A number's effect is of one unit more."]
    notes += [f"Levels of {name} are compared with {level}." for name, level in references.items()]
    return draw_intervals(panels, options.width, notes)
