"""The figures of a fit of the combined model, and of its subjects."""

from scipy.special import ndtri

from demandpool.combined.parameters import LINKS
from demandpool.combined.results import CombinedResult
from demandpool.errors import InputError
from demandpool.finished import Fit
from demandpool.report.figures.catalogue import Figure
from demandpool.report.figures.intervals import Panel, Row, draw_intervals
from demandpool.report.figures.options import Layout, PersonOptions
from demandpool.report.figures.people import (
    Document,
    PersonFigure,
    bars_note,
    chosen_name,
    identity,
    ranked,
    scatter,
    with_ends,
)
from demandpool.report.figures.style import Drawing
from demandpool.report.wording import credible, percent


def _draw_coefficients(fit: Fit, options: Layout) -> Drawing:
    result: CombinedResult = fit.parsed
    rows = [Row(each.term, each) for each in result.parameters if each.term]
    interval = result.spec.interval
    note = (
        credible(interval) if result.method == "bayes" else f"Estimates with {percent(interval)} confidence intervals."
    )
    panel = Panel(f"Coefficient, on the {LINKS[result.spec.family]}", rows, guides=[0])
    return draw_intervals([panel], options.width, [note, *result.spec.coding_notes])


def _draw_subjects(fit: Fit, people: list[Document], options: PersonOptions) -> Drawing:
    terms = {effect["term"]: effect["term"] for effect in people[0]["effects"]}
    if not terms:
        raise InputError("The fitted model has no subject effect.", field="figure")
    at = list(terms).index(term := chosen_name(options, terms))
    rows = ranked([identity(each, each["outlier"]) | with_ends(each["effects"][at], "mean") for each in people])
    return scatter(
        rows, ("Subjects, in order", f"Subject effect: {term}"), options, [bars_note(fit, "means")], reference=0
    )


def _observations(people: list[Document]) -> list[tuple[Document, Document]]:
    return [(identity(each, row["outlier"]), row) for each in people for row in each["observations"]]


def _draw_conjugate(fit: Fit, people: list[Document], options: PersonOptions) -> Drawing:
    rows = [who | {"x": row["row"], "y": row["theta"]["mean"]} for who, row in _observations(people) if row["theta"]]
    if not rows:
        raise InputError("The fitted model has no conjugate effect that the data identify.", field="figure")
    return scatter(rows, ("Row of the data", "Conjugate effect, theta"), options, ["Points are means."])


def _draw_residuals(fit: Fit, people: list[Document], options: PersonOptions) -> Drawing:
    rows = ranked([who | {"y": row["residual"]} for who, row in _observations(people) if row["residual"] is not None])
    rows = [row | {"x": float(ndtri((row["x"] - 0.5) / len(rows)))} for row in rows]
    notes = ["Points lie along the line if the model holds."]
    return scatter(rows, ("Normal quantile", "Randomised quantile residual"), options, notes, reference="equal")


def figures(fit: Fit) -> dict[str, Figure]:
    if not any(each.term for each in fit.parsed.parameters):
        return {}
    return {"covariates": Figure("Fixed effects", "The model's coefficients.", _draw_coefficients)}


SUBJECT_FIGURES = {
    "estimates": PersonFigure(
        "Subject effects", "Each subject's predicted normal effect.", _draw_subjects, ("study", "name")
    ),
    "conjugate": PersonFigure("Conjugate effects", "Each observation's predicted effect.", _draw_conjugate),
    "residuals": PersonFigure("Residuals", "Each observation, given the subject's others.", _draw_residuals),
}
