"""The tables that describe the answers, for any analysis of purchase tasks."""

from collections.abc import Sequence
from dataclasses import replace

from demandpool.data.descriptives import AtPrice, Described, ObservedIndex
from demandpool.data.observed import FEWEST_PEOPLE
from demandpool.finished import Fit
from demandpool.report.table import Cell, Styled, Table

INDEX_TITLES = {
    "intensity": "Intensity",
    "bp0": "Breakpoint (first zero)",
    "bp1": "Breakpoint (last purchase)",
    "omax": "Omax",
    "pmax": "Pmax",
    "auc": "Area under the curve",
}
COLUMNS = ["People", "Mean", "SD", "Median", "Share of zeros"]
NOTES = [
    "Of the participants whom the ledger counts as used, after any cleaning, but for those in a study or group "
    f"of fewer than {FEWEST_PEOPLE}.",
    f"A row of fewer than {FEWEST_PEOPLE} people is left out, and so are amounts that fewer than {FEWEST_PEOPLE} "
    "bought. So is the next smallest, where a total would otherwise give them away.",
]
OF_TASKS = "People are counted once. The other figures are over tasks, of which a person may have several."


def _row(each: Described, what: Cell) -> list[Cell]:
    group = "Everyone"
    if each.study is not None:
        group = f"study = {each.study}"
    elif each.covariate is not None:
        group = f"{each.covariate} = {each.level}"
    return [group, what, each.people, each.mean, each.sd, each.median, Styled(each.zero_share, ".0%")]


def prices_table(rows: Sequence[AtPrice]) -> Table:
    notes = [*NOTES, "Prices that a task skipped once someone had stopped count as zeros."]
    cells = [_row(each, Styled(each.price, ",g")) for each in rows]
    return Table("Answers at each price", ["Group", "Price", *COLUMNS], cells, notes, keys=2)


def indices_table(rows: Sequence[ObservedIndex]) -> Table:
    notes = [*NOTES, "Those who never stop have no first zero, and those who never buy have no breakpoint."]
    cells = [_row(each, INDEX_TITLES[each.name]) for each in rows]
    return Table("Observed indices", ["Group", "Index", *COLUMNS], cells, notes, keys=2)


def _of_fit(fit: Fit, table: Table) -> Table:
    return replace(table, notes=[*table.notes, OF_TASKS]) if fit.parsed.ledger.used.repeated else table


def _prices(fit: Fit) -> Table:
    return _of_fit(fit, prices_table(fit.parsed.descriptives.prices if fit.parsed.descriptives else []))


def _indices(fit: Fit) -> Table:
    return _of_fit(fit, indices_table(fit.parsed.descriptives.indices if fit.parsed.descriptives else []))


DESCRIPTIVE_TABLES = {"answers": _prices, "observed_indices": _indices}
