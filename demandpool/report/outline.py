"""What a fit's report holds, section by section. The page and the dashboard both show this."""

from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel, Field

from demandpool.finished import FinishedFit
from demandpool.labels import counted
from demandpool.report.figures.catalogue import FigureInfo, list_figures
from demandpool.report.figures.wording import UNCONVERGED, joined
from demandpool.report.findings import convergence, findings
from demandpool.report.methods import methods
from demandpool.report.table import TableText
from demandpool.report.tables import result_of, tables_of

TITLES = {
    "demand": "Demand analysis",
    "two_step": "Two-step meta-analysis of demand",
    "sensitivity": "Sensitivity analysis of demand",
    "classic": "Classic demand curves",
    "combined": "Combined-model analysis",
    "simulation": "Simulation study",
}
CURVES = ["consumption", "stopped", "expenditure", "elasticity", "mean_consumption", "mean_expenditure"]
# Each section's tables and figures, of which a fit has only some.
SECTIONS: dict[str, tuple[list[str], list[str]]] = {
    "Sample": (["sample", "ledger"], ["observed"]),
    "Curves": ([], [*CURVES, "market_elasticity"]),
    "Indices": (["population", "indices", "subgroups"], ["indices"]),
    "Estimates": (
        ["parameters", "studies", "heterogeneity", "models", "tests", "moments", "agreement", "performance"],
        ["forest", "covariates", "performance"],
    ),
    "Checks": ([], ["check_stopped", "check_consumption"]),
    "Methods": ([], []),
}


class Section(BaseModel):
    title: str
    paragraphs: list[str]
    tables: list[TableText]
    figures: list[FigureInfo]


class Outline(BaseModel):
    kind: str
    title: str
    summary: str
    warnings: list[str] = Field(description="Why the estimates may be wrong.")
    notes: list[str] = Field(description="What else to know before relying on them.")
    sections: list[Section]
    record: dict[str, Any] = Field(description="The data's hash, the software's versions and the full spec.")


def _summary(document: dict[str, Any]) -> str:
    if "ledger" not in document:
        return counted(document["spec"]["replicates"], "replicate")
    counts = [counted(count, noun.removesuffix("s")) for noun, count in document["ledger"]["used"].items()]
    studies = [counted(len(document["studies"]), "study", "studies")] if "studies" in document else []
    covariates = joined(each["name"] for each in document["spec"].get("covariates", []))
    return ", ".join(studies + counts) + f"; with {covariates}" * bool(covariates)


def _cautions(document: dict[str, Any]) -> Iterable[str]:
    yield from document.get("notes", [])
    if (checks := document.get("checks")) and not checks["passed"]:
        failed = counted(sum(not each["passed"] for each in checks["studies"]), "study", "studies")
        yield f"The model does not match the answers at some prices in {failed}. See the checks."


def outline(fit: FinishedFit) -> Outline:
    result, tables, figures = result_of(fit), tables_of(fit), {each.name: each for each in list_figures(fit)}
    if result.kind == "demand" and len(result.studies) == 1:
        del tables["indices"]  # it would repeat the population's
    paragraphs = {"Checks": [*convergence(result), *findings(result)], "Methods": [methods(result)]}
    sections = [
        Section(
            title=title,
            paragraphs=paragraphs.get(title, []),
            tables=[tables[name].text(name) for name in table_names if name in tables],
            figures=[figures[name] for name in figure_names if name in figures],
        )
        for title, (table_names, figure_names) in SECTIONS.items()
    ]
    return Outline(
        kind=result.kind,
        title=TITLES[result.kind],
        summary=_summary(fit.document),
        warnings=[] if result.diagnostics.converged else [UNCONVERGED, *result.diagnostics.problems],
        notes=list(_cautions(fit.document)),
        sections=[each for each in sections if each.paragraphs or each.tables or each.figures],
        record={name: fit.document[name] for name in ("data_hash", "versions", "spec") if name in fit.document},
    )
