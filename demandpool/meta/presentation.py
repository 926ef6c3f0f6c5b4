"""How two-step and sensitivity fits are shown."""

from collections.abc import Iterator
from functools import partial

from demandpool.demand.describing import DESCRIPTIVE_ANSWERS
from demandpool.demand.report.methods import closing_sentences, data_sentences, model_sentences
from demandpool.demand.report.options import FigureOptions
from demandpool.demand.report.tables import sample_table
from demandpool.demand.report.wording import index_titles
from demandpool.finished import Fit
from demandpool.meta import tables
from demandpool.meta.figures import draw_sensitivity, draw_two_step
from demandpool.meta.sensitivity import SensitivityResult
from demandpool.meta.two_step import TwoStepResult
from demandpool.report.descriptives import DESCRIPTIVE_TABLES
from demandpool.report.figures.catalogue import Figure
from demandpool.report.presentation import Presentation
from demandpool.report.tables import ledger_table, tables_of
from demandpool.report.wording import joined, percent

ESTIMATORS = {"reml": "REML", "dersimonian_laird": "DerSimonian-Laird"}
CHANGES = {
    "without_study": "without each study in turn",
    "without_unsystematic": "without {} failed screening",
    "with_unsystematic": "with {} failed screening",
    "without_cleaning": "without the cleaning",
}


def _two_step_methods(result: TwoStepResult) -> Iterator[str]:
    spec = result.spec
    estimator = ESTIMATORS[spec.estimator] + (", with Hartung-Knapp intervals" if spec.hartung_knapp else "")
    yield from data_sentences(result.ledger, spec, result.studies)
    yield from model_sentences(spec, studies_vary=True)
    yield (
        "We also fitted each study alone and pooled the estimates, with indices on the log scale, by "
        f"random-effects meta-analysis ({estimator})."
    )
    pooled = f", but for pooled two-step estimates, which have {percent(spec.interval)} confidence intervals"
    yield from closing_sentences(result, "Indices", pooled)


def _two_step_figures(fit: Fit) -> dict[str, Figure]:
    caption = "From the hierarchical model (one step), and from each study alone, then pooled (two steps)."
    return {
        "forest": Figure("Forest plots of the parameters", caption, partial(draw_two_step, False), ("name",)),
        "indices": Figure("Forest plots of the indices", caption, partial(draw_two_step, True), ("name",)),
    }


def _sensitivity_methods(result: SensitivityResult) -> Iterator[str]:
    yield from data_sentences(result.ledger, result.spec, start="Before screening, we had")
    yield from model_sentences(result.spec, any(each.name.startswith("tau_") for each in result.parameters))
    who = "the tasks that" if result.ledger.used.repeated else "those who"
    changes = dict.fromkeys(CHANGES[each.change].format(who) for each in result.variations)
    yield f"We refitted the model {joined(changes)}."
    yield from closing_sentences(result, "Indices")


def _sensitivity_figures(fit: Fit) -> dict[str, Figure]:
    caption = "The population's indices in the whole fit, and in each refit."
    names = index_titles(each.name for each in fit.parsed.indices)
    return {"indices": Figure("Sensitivity", caption, draw_sensitivity, ("name",), names)}


TWO_STEP_PRESENTATION = Presentation(
    "Two-step meta-analysis of demand",
    tables={
        "sample": lambda fit: sample_table(fit.parsed.studies),
        "ledger": ledger_table,
        "indices": partial(tables.two_step, "indices"),
        "studies": partial(tables.two_step, "parameters"),
        "heterogeneity": tables.two_step_heterogeneity,
        **DESCRIPTIVE_TABLES,
    },
    figures=_two_step_figures,
    options=FigureOptions,
    methods=_two_step_methods,
    terminal=lambda fit: tables_of(fit, "studies", "indices", "heterogeneity", "ledger").values(),
    answers=DESCRIPTIVE_ANSWERS,
)
SENSITIVITY_PRESENTATION = Presentation(
    "Sensitivity analysis of demand",
    tables={
        "ledger": lambda fit: ledger_table(fit, "This is before any screening."),
        "indices": partial(tables.sensitivity, "indices"),
        "parameters": partial(tables.sensitivity, "parameters"),
        **DESCRIPTIVE_TABLES,
    },
    figures=_sensitivity_figures,
    options=FigureOptions,
    methods=_sensitivity_methods,
    answers=DESCRIPTIVE_ANSWERS,
    findings=lambda result: result.statements,
    terminal=lambda fit: tables_of(fit, "indices").values(),
)
