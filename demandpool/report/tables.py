"""Which tables a fit has, and those that several analyses have in common."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from pydantic import BaseModel

from demandpool.finished import Fit
from demandpool.report.spreadsheet import flat_rows
from demandpool.report.table import Cell, Estimate, Styled, Table


def tables_of(fit: Fit, *only: str) -> dict[str, Table]:
    """Those that have rows: all, or `only` these, in this order."""
    makers = fit.analysis.presentation.tables
    made = {name: fit.derived(makers[name]) for name in only or makers if name in makers}
    return {name: replace(table, converged=fit.converged) for name, table in made.items() if table.rows}


def answer_tables(fit: Fit, answer: BaseModel) -> list[Table]:
    """Of an answer to a question about the fit, of its scores for new people, or of its comparison with others."""
    make = fit.analysis.presentation.answers.get(type(answer), _as_rows)
    return [replace(table, converged=fit.converged) for table in make(answer)]


def _as_rows(answer: BaseModel) -> list[Table]:
    """Its first list of records, or else the answer itself as one row."""
    fields = answer.model_dump(mode="json")
    lists = (value for value in fields.values() if isinstance(value, list) and value and isinstance(value[0], dict))
    rows = flat_rows(next(lists, [fields]))
    columns = list(dict.fromkeys(name for row in rows for name in row))
    return [Table("Answer", columns, [[row.get(name) for name in columns] for row in rows])]


def ledger_table(fit: Fit, *notes: str) -> Table:
    ledger = fit.document["ledger"]
    steps = [("Sent", ledger["sent"]), *((f"Left out: {each['reason']}", each) for each in ledger["left_out"])]
    changed = [(f"Of those, {each['reason']}", each) for each in ledger.get("changed", [])]
    counted = list(ledger["used"])
    if "tasks" in counted and ledger["sent"]["tasks"] in (None, ledger["sent"]["participants"]):
        counted.remove("tasks")
    rows = [
        [step, *(counts[name] for name in counted)] for step, counts in [*steps, ("Used", ledger["used"]), *changed]
    ]
    if "answers" in counted:
        whole = "participant or a task" if "tasks" in counted else "participant"
        notes = (f"A {whole} counts as left out only if none of their answers is used.", *notes)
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
