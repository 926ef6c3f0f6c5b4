"""Which figures a fit has. None of them shows a single person."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from pydantic import BaseModel, Field

from demandpool.finished import FinishedFit
from demandpool.report.figures import forests, observed
from demandpool.report.figures.curves import draw_curve
from demandpool.report.figures.options import FigureOptions, refuse_unused
from demandpool.report.figures.style import Chart, Drawing, finish
from demandpool.report.figures.wording import INDEX_TITLES

SETTING = ("covariate", "price_list")
OF_CURVES = ("level", "study", "by", "max_price", *SETTING)
TYPICAL, EVERYONE = "of a typical person who still buys.", "per person, counting those who have stopped as 0."
CURVES = {
    "consumption": ("Demand curve", f"Consumption {TYPICAL}"),
    "expenditure": ("Expenditure", f"Spending {TYPICAL}"),
    "elasticity": ("Elasticity", f"Price elasticity of the consumption {TYPICAL}"),
    "stopped": ("Stopping", "The share of people who have stopped buying by each price."),
    "mean_consumption": ("Market demand", f"Mean consumption {EVERYONE}"),
    "mean_expenditure": ("Market expenditure", f"Mean spending {EVERYONE}"),
    "market_elasticity": ("Market elasticity", "Price elasticity of mean consumption, from stopping and buying less."),
}


class FigureInfo(BaseModel):
    name: str
    title: str
    caption: str
    options: list[str] = Field([], description="Those that it takes, beside the format, `width` and `notes`.")
    names: dict[str, str] = Field({}, description="What the option `name` can be, with labels.")


class Figure(NamedTuple):
    title: str
    caption: str
    draw: Callable[[FinishedFit, FigureOptions], Drawing]
    options: tuple[str, ...] = ()
    names: dict[str, str] | None = None


def _of_demand(fit: FinishedFit) -> dict[str, Figure]:
    result, found = fit.result, {}
    for name, (title, caption) in CURVES.items():
        no_mean = name.startswith(("mean", "market")) and result.spec.alpha_link == "identity"
        if not (no_mean or (name == "market_elasticity" and result.spec.hazard)):
            options = OF_CURVES + ("scale",) * name.endswith("consumption")
            found[name] = Figure(title, caption, partial(draw_curve, name), options)
    if result.checks and any(any(each.consumption.observed) for each in result.checks.studies):
        found["observed"] = Figure(observed.TITLE, observed.CAPTION, observed.draw_fitted_answers, ("study",))
        found["check_stopped"] = Figure(
            "Stopping, observed against predicted",
            "The share who have stopped by each price.",
            partial(observed.draw_check, "stopped"),
            ("study",),
        )
        found["check_consumption"] = Figure(
            "Consumption, observed against predicted",
            "The geometric mean among those who still buy.",
            partial(observed.draw_check, "consumption"),
            ("study",),
        )
    caption, options = "In each study, in the population, and predicted for a new study.", ("name", *SETTING)
    if len(result.studies) > 1:
        names = forests.forest_names(fit) | INDEX_TITLES
        found["forest"] = Figure("Forest plots of the parameters", caption, forests.draw_parameters, options, names)
        found["indices"] = Figure("Forest plots of the indices", caption, forests.draw_indices, options, INDEX_TITLES)
    if result.spec.covariates:
        found["covariates"] = Figure("Effects of covariates", "On each part of the model.", forests.draw_covariates)
    return found


def figures_of(fit: FinishedFit) -> dict[str, Figure]:
    match fit.document["kind"]:
        case "demand":
            return _of_demand(fit)
        case "two_step":
            caption = "From the hierarchical model (one step), and from each study alone, then pooled (two steps)."
            return {
                name: Figure(f"Forest plots of the {what}", caption, partial(forests.draw_two_step, indices), ("name",))
                for name, what, indices in (("forest", "parameters", False), ("indices", "indices", True))
            }
        case "sensitivity":
            caption = "The population's indices in the whole fit, and with some people left out."
            return {"indices": Figure("Sensitivity", caption, forests.draw_sensitivity, ("name",), INDEX_TITLES)}
        case "classic" if fit.document["groups"]:
            return {"forest": Figure("Group curves", "Least-squares estimates for each group.", forests.draw_classic)}
        case "combined" if any(each["term"] for each in fit.document["parameters"]):
            return {"covariates": Figure("Fixed effects", "The model's coefficients.", forests.draw_combined)}
        case "simulation" if fit.document["performance"]:
            caption = "How often intervals hold the true value, and how far estimates are from it on average."
            return {"performance": Figure("Coverage and bias", caption, forests.draw_simulation)}
    return {}


def list_figures(fit: FinishedFit) -> list[FigureInfo]:
    return [
        FigureInfo(name=name, title=each.title, caption=each.caption, options=[*each.options], names=each.names or {})
        for name, each in figures_of(fit).items()
    ]


def figure_spec(fit: FinishedFit, figure: Figure, options: FigureOptions) -> Chart:
    refuse_unused(options, FigureOptions, figure.options)
    converged = fit.document["diagnostics"]["converged"]
    return finish(figure.draw(fit, options), figure.title, figure.caption, options.width, options.notes, converged)
