"""How a demand fit is shown."""

from collections.abc import Iterator
from functools import partial

from demandpool.demand.describing import DESCRIPTIVE_ANSWERS
from demandpool.demand.report import findings, forests, groups, observed, tables
from demandpool.demand.report.answers import ANSWER_TABLES
from demandpool.demand.report.curves import draw_curve
from demandpool.demand.report.methods import methods
from demandpool.demand.report.options import FigureOptions
from demandpool.demand.report.people import PERSON_FIGURES
from demandpool.demand.report.wording import index_titles, leading_indices
from demandpool.demand.results.schema import DemandResult
from demandpool.finished import Fit
from demandpool.report.descriptives import DESCRIPTIVE_TABLES
from demandpool.report.figures.catalogue import Figure
from demandpool.report.figures.lines import MOST_NAMED
from demandpool.report.figures.style import Drawing
from demandpool.report.presentation import Presentation
from demandpool.report.table import Table
from demandpool.report.tables import ledger_table, tables_of

SETTING = ("covariate", "price_list")
OF_CURVES = ("level", "study", "by", "max_price", *SETTING)
TYPICAL, EVERYONE = "of a typical person who still buys.", "per person, counting those who have stopped as 0."
CURVES = {
    "mean_consumption": ("Market demand", f"Mean consumption {EVERYONE}"),
    "stopped": ("Stopping", "The share of people who have stopped buying by each price."),
    "mean_expenditure": ("Market expenditure", f"Mean spending {EVERYONE}"),
    "market_elasticity": ("Market elasticity", "Price elasticity of mean consumption, from stopping and buying less."),
    "consumption": ("A typical buyer's demand", f"Consumption {TYPICAL}"),
    "expenditure": ("A typical buyer's expenditure", f"Spending {TYPICAL}"),
    "elasticity": ("A typical buyer's elasticity", f"Price elasticity of the consumption {TYPICAL}"),
}
CHECKS = {
    "mean_consumption": ("Mean consumption", f"The mean {EVERYONE}"),
    "stopped": ("Stopping", "The share who have stopped by each price."),
    "consumption": ("Buyers' consumption", "The geometric mean among those who still buy."),
}


def _condition(fit: Fit) -> str | None:
    """The first covariate that differs between a person's tasks, and has few enough levels to draw."""
    variables = fit.posterior.model.variables
    return next(
        (each.name for each in variables if each.within_people and 0 < len(each.listed_levels) <= MOST_NAMED), None
    )


def _draw_by(name: str, fit: Fit, options: FigureOptions) -> Drawing:
    return draw_curve("mean_consumption", fit, options.model_copy(update={"by": name}))


def _figures(fit: Fit) -> dict[str, Figure]:
    result: DemandResult = fit.parsed
    found = {}
    for name, (title, caption) in CURVES.items():
        if result.spec.stopping_only and name in ("consumption", "expenditure", "elasticity"):
            continue
        no_mean = name.startswith(("mean", "market")) and result.spec.alpha_link == "identity"
        if not (no_mean or (name == "market_elasticity" and result.spec.stopping.depends_on_price_list)):
            options: tuple[str, ...] = (*OF_CURVES, "scale") if name.endswith("consumption") else OF_CURVES
            found[name] = Figure(title, caption, partial(draw_curve, name), options)
    if by := _condition(fit):
        title, caption = f"Market demand by {by}", CURVES["mean_consumption"][1]
        found["conditions"] = Figure(title, caption, partial(_draw_by, by), ("study", "max_price", "covariate"))
    if result.checks and any(any(each.consumption.observed) for each in result.checks.studies):
        found["observed"] = Figure(observed.TITLE, observed.FITTED_CAPTION, observed.draw_fitted_answers, ("study",))
        for name, (subject, caption) in CHECKS.items():
            if getattr(result.checks.studies[0], name) and (name == "stopped" or not result.spec.stopping_only):
                draw = partial(observed.draw_check, name)
                found[f"check_{name}"] = Figure(f"{subject}, observed against predicted", caption, draw, ("study",))
    caption, options = "In each study, in the population, and predicted for a new study.", ("name", *SETTING)
    if len(result.studies) > 1:
        titles = index_titles(each.name for each in result.indices)
        names = forests.forest_names(fit) | titles
        found["forest"] = Figure("Forest plots of the parameters", caption, forests.draw_parameters, options, names)
        found["indices"] = Figure("Forest plots of the indices", caption, forests.draw_indices, options, titles)
    if result.spec.covariates:
        found["covariates"] = Figure("Effects of covariates", "On each part of the model.", forests.draw_covariates)
    return found


def _repeated(fit: Fit) -> Iterator[str]:
    if len(fit.parsed.studies) == 1:
        yield "indices"
    if len(fit.posterior.model.levels()) == 1:
        yield "groups"  # they are the subgroups


def _terminal(fit: Fit) -> Iterator[Table]:
    yield tables.population(fit)
    if len(fit.parsed.studies) > 1:
        yield tables.by_level(fit)
    if fit.parsed.subgroups:
        yield tables.subgroups(
            fit, leading_indices(fit.parsed.spec.stopping_only)
        )  # the market's indices are not stored, and take a while
    yield from tables_of(fit, "parameters", "reliability", "heterogeneity", "sample", "ledger").values()


PRESENTATION = Presentation(
    "Demand analysis",
    tables={
        "sample": lambda fit: tables.sample_table(fit.parsed.studies, fit.parsed.indices),
        "ledger": ledger_table,
        "population": tables.population,
        "indices": tables.by_level,
        "subgroups": tables.subgroups,
        "groups": groups.levels_table,
        "comparisons": groups.comparisons_table,
        "parameters": tables.parameters,
        "reliability": tables.reliability,
        "studies": tables.studies,
        "heterogeneity": tables.heterogeneity,
        **DESCRIPTIVE_TABLES,
    },
    figures=_figures,
    options=FigureOptions,
    person_figures=PERSON_FIGURES,
    sections={
        "Sample": (["sample", "ledger"], ["observed"]),
        "Curves": ([], list(dict.fromkeys(["mean_consumption", "conditions", *CURVES]))),
        "Indices": (["population", "indices", "subgroups", "groups", "comparisons"], ["indices"]),
        "Descriptives": (list(DESCRIPTIVE_TABLES), []),
        "Checks": ([], [f"check_{name}" for name in CHECKS]),
    },
    repeated=_repeated,
    methods=methods,
    convergence=findings.convergence,
    findings=findings.findings,
    cautions=findings.cautions,
    answers=ANSWER_TABLES | DESCRIPTIVE_ANSWERS,
    terminal=_terminal,
)
