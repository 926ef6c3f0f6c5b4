"""How an analysis shows its fits: in the report, the dashboard, spreadsheets and the terminal."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from demandpool.finished import Fit
from demandpool.labels import counted
from demandpool.report.descriptives import DESCRIPTIVE_TABLES
from demandpool.report.figures.catalogue import Figure
from demandpool.report.figures.options import Layout
from demandpool.report.figures.people import PersonFigure
from demandpool.report.table import Table
from demandpool.report.tables import tables_of
from demandpool.report.wording import joined, software


def _nothing(*_: Any) -> tuple[()]:
    return ()


def usual_summary(fit: Fit) -> str:
    """How much was used, where the result has a ledger, and with which covariates."""
    document = fit.document
    used = document["ledger"]["used"] if "ledger" in document else {}
    said = {noun: count for noun, count in used.items() if noun != "tasks" or count != used["participants"]}
    counts = [counted(count, noun.removesuffix("s")) for noun, count in said.items()]
    if "studies" in document:
        counts.insert(0, counted(len(document["studies"]), "study", "studies"))
    covariates = joined(each["name"] for each in document["spec"].get("covariates", []))
    return ", ".join(counts) + (f"; with {covariates}" if covariates else "")


@dataclass(frozen=True)
class Presentation:
    """Only the title is needed: `Presentation("Means", tables={"means": means_table})` makes a whole report.

    Attributes:
        tables: What makes each table from a fit, by name. One with no rows is left out.
        figures: The figures that a fit has. None of them shows a single person.
        options: What those figures can be asked, where that is more than their layout.
        person_figures: Those that do, which only the people's own lab may see.
        sections: The tables and figures of each section of the report. Any others go under "Estimates".
        repeated: The tables of a fit that only repeat others, which the report leaves out.
        summary: The line under the title.
        methods: The sentences of the methods paragraph, from the result.
        convergence: What the result's diagnostics say, beyond whether it converged.
        findings: What else the checks of the result found.
        cautions: What to know before relying on the result, beyond its own notes.
        terminal: The tables that a terminal shows, which may name people. By default, `tables`.
        answers: The tables of each type of answer to a question. Any other is shown as its rows.
    """

    title: str
    tables: Mapping[str, Callable[[Fit], Table]] = field(default_factory=dict)
    figures: Callable[[Fit], Mapping[str, Figure]] = lambda fit: {}
    options: type[Layout] = Layout
    person_figures: Mapping[str, PersonFigure] = field(default_factory=dict)
    sections: Mapping[str, tuple[Sequence[str], Sequence[str]]] = field(
        default_factory=lambda: {
            "Sample": (["sample", "ledger"], []),
            "Indices": (["indices"], ["indices"]),
            "Descriptives": (list(DESCRIPTIVE_TABLES), []),
        }
    )
    repeated: Callable[[Fit], Iterable[str]] = _nothing
    summary: Callable[[Fit], str] = usual_summary
    methods: Callable[[Any], Iterable[str]] = lambda result: [software(result)]
    convergence: Callable[[Any], Iterable[str]] = _nothing
    findings: Callable[[Any], Iterable[str]] = _nothing
    cautions: Callable[[Any], Iterable[str]] = _nothing
    terminal: Callable[[Fit], Iterable[Table]] = lambda fit: tables_of(fit).values()
    answers: Mapping[type, Callable[[Any], Iterable[Table]]] = field(default_factory=dict)
