"""Which tables a fit has, and those that several analyses have in common."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from demandpool.finished import FinishedFit
from demandpool.report.table import Cell, Estimate, Styled, Table


def tables_of(fit: FinishedFit, only: str | None = None) -> dict[str, Table]:
    """Those that have rows."""
    made = {name: make(fit) for name, make in fit.analysis.presentation.tables.items() if only in (None, name)}
    converged = fit.document["diagnostics"]["converged"]
    return {name: replace(table, converged=converged) for name, table in made.items() if table.rows}


def ledger_table(fit: FinishedFit, *notes: str) -> Table:
    ledger = fit.document["ledger"]
    steps = [("Sent", ledger["sent"]), *((f"Left out: {each['reason']}", each) for each in ledger["left_out"])]
    counted = list(ledger["used"])
    rows = [[step, *(counts[name] for name in counted)] for step, counts in [*steps, ("Used", ledger["used"])]]
    if "answers" in counted:
        notes = ("A participant counts as left out only if none of their answers is used.", *notes)
    return Table("What was used and what was left out", ["Step", *map(str.capitalize, counted)], rows, notes)


def parameter_name(name: str, term: str | None) -> str:
    return f"{name}: {term}" if term else name


def parameters_table(title: str, parameters: Iterable[Any], notes: list[str]) -> Table:
    rows: list[list[Cell]] = [
        [
            parameter_name(each.name, each.term),
            Estimate(each.median, each.lower, each.upper),
            each.mean,
            each.sd,
            Styled(each.r_hat, ".3f"),
            Styled(each.ess_bulk, ",.0f"),
            each.label,
        ]
        for each in parameters
    ]
    return Table(title, ["Parameter", "Median", "Mean", "SD", "R-hat", "ESS", "Meaning"], rows, notes)
