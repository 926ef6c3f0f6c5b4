"""What a fit's report holds, section by section. The page and the dashboard both show this."""

from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel, Field

from demandpool.finished import Fit
from demandpool.report.figures.catalogue import FigureInfo, list_figures
from demandpool.report.findings import diagnostics
from demandpool.report.presentation import Presentation
from demandpool.report.table import TableText
from demandpool.report.tables import tables_of
from demandpool.report.wording import UNCONVERGED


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
    routes: list[str] = Field(description="Its questions, and `draws` and `participants` where it has them.")
    record: dict[str, Any] = Field(description="The data's hash, the software's versions and the full spec.")


def _sections(fit: Fit) -> Iterator[Section]:
    presentation: Presentation = fit.analysis.presentation
    tables, figures = tables_of(fit), {each.name: each for each in list_figures(fit)}
    for name in presentation.repeated(fit):
        del tables[name]
    contents = {title: ([*own[0]], [*own[1]]) for title, own in presentation.sections.items()}
    other_tables = [name for name in tables if not any(name in names for names, _ in contents.values())]
    other_figures = [name for name in figures if not any(name in names for _, names in contents.values())]
    table_names, figure_names = contents.get("Estimates", ([], []))
    contents["Estimates"] = (table_names + other_tables, figure_names + other_figures)
    paragraphs = {"Checks": list(diagnostics(fit)), "Methods": [methods(fit)]}
    for title in [*(title for title in contents if title not in paragraphs), *paragraphs]:
        table_names, figure_names = contents.get(title, ([], []))
        yield Section(
            title=title,
            paragraphs=paragraphs.get(title, []),
            tables=[tables[name].text(name) for name in table_names if name in tables],
            figures=[figures[name] for name in figure_names if name in figures],
        )


def methods(fit: Fit) -> str:
    return " ".join(fit.analysis.presentation.methods(fit.parsed))


def _routes(fit: Fit) -> Iterator[str]:
    yield from fit.analysis.questions
    if fit.analysis.draws:
        yield "draws"
    if not fit.why_no_people():
        yield "participants"


def outline(fit: Fit) -> Outline:
    result, presentation = fit.parsed, fit.analysis.presentation
    return Outline(
        kind=result.kind,
        title=presentation.title,
        summary=presentation.summary(fit),
        warnings=[] if result.diagnostics.converged else [UNCONVERGED, *result.diagnostics.problems],
        notes=[*fit.document.get("notes", []), *presentation.cautions(result)],
        sections=[each for each in _sections(fit) if each.paragraphs or each.tables or each.figures],
        routes=list(_routes(fit)),
        record={name: fit.document[name] for name in ("data_hash", "versions", "spec") if name in fit.document},
    )
