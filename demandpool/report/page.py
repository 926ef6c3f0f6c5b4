"""The report as one HTML page that runs no script and loads nothing."""

import json
from base64 import b64encode
from typing import Any

from demandpool.finished import Fit
from demandpool.report.figures.catalogue import figure_spec, figures_of
from demandpool.report.figures.render import render
from demandpool.report.outline import outline

POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"
FIGURE_WIDTH = 720


def report_page(fit: Fit) -> bytes:
    from jinja2 import Environment, PackageLoader, StrictUndefined  # slow to load

    figures, report = figures_of(fit), outline(fit)

    def drawn(name: str) -> dict[str, Any]:
        spec = figure_spec(fit, figures[name], fit.analysis.presentation.options(width=FIGURE_WIDTH, notes=False))
        return {"notes": spec["usermeta"]["notes"], "svg": b64encode(render(spec, "svg")).decode()}

    record = json.dumps(report.record, indent=1, ensure_ascii=False)
    pages = Environment(loader=PackageLoader("demandpool.report", "."), autoescape=True, undefined=StrictUndefined)
    return pages.get_template("report.html").render(report=report, drawn=drawn, record=record, policy=POLICY).encode()
