"""A fit as a file: a figure, the tables, the report, the bundle or the draws."""

from typing import Any, Literal

from pydantic import Field
from pydantic_core import to_json

from demandpool.bundle import write_bundle
from demandpool.demand.report.options import FigureOptions
from demandpool.errors import from_query, one_of
from demandpool.finished import Fit
from demandpool.report.figures.catalogue import figure_spec, figures_of
from demandpool.report.figures.render import render
from demandpool.report.figures.style import Chart
from demandpool.report.page import report_page
from demandpool.report.table import Table, workbook
from demandpool.report.tables import tables_of
from demandpool.types import Strict


class Drawn(Strict):
    format: Literal["json", "svg", "png", "pdf"] = Field("json", description="`json` is a Vega-Lite spec.")
    dpi: int = Field(300, ge=72, le=600, description="Of a PNG.")


class DrawnFigure(FigureOptions, Drawn):
    pass


def named_figure(fit: Fit, name: str, options: FigureOptions) -> Chart:
    return figure_spec(fit, one_of(figures_of(fit), name, "This fit has no such figure."), options)


def named_table(fit: Fit, name: str) -> Table:
    return one_of(tables_of(fit, name) or tables_of(fit), name, "This fit has no such table.")


def export(fit: Fit, route: str, query: dict[str, Any]) -> bytes:
    """What the HTTP API gives at this route of a fit."""
    match route.split("/", 1):
        case ["figures", name]:
            asked = from_query(DrawnFigure, query)
            spec = named_figure(fit, name, asked)
            return (
                to_json(spec, inf_nan_mode="null") if asked.format == "json" else render(spec, asked.format, asked.dpi)
            )
        case ["tables"] if query.get("format") == "xlsx":
            return workbook(tables_of(fit))
        case ["tables"]:
            return to_json({"tables": [table.text(name) for name, table in tables_of(fit).items()]})
        case ["tables", name]:
            return named_table(fit, name).csv()
        case ["report"]:
            return report_page(fit)
        case ["bundle"]:
            return write_bundle(fit, fit.sources)
        case ["draws"] if fit.analysis.draws:
            return fit.derived(fit.analysis.draws)
    raise fit.absent(route)
