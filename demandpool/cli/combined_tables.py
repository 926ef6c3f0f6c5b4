"""A fit of the combined model, and the report on a plain table, as tables for a terminal."""

from collections.abc import Sequence
from typing import Any

from demandpool.cli.display import number, say, show_report_tables, show_table
from demandpool.combined.results import CombinedResult, SubjectEstimate
from demandpool.data.intake.plain_table import TableReport
from demandpool.finished import FinishedFit
from demandpool.labels import counted
from demandpool.report.findings import convergence
from demandpool.report.table import Styled

MOST_SHOWN = 20


def show_table_report(report: TableReport) -> None:
    read = report.read
    details = {"encoding": read.encoding, "separator": read.separator, "decimal mark": read.mapping.decimal}
    details |= {role: getattr(read.mapping, role) for role in ("sheet", "id", "study")}
    found = ", ".join(f"{name} {value!r}" for name, value in details.items() if value)
    each = " to ".join(f"{size:,}" for size in sorted({report.fewest_rows, report.most_rows}))
    say(
        f"Read as a plain {read.format} table{': ' * bool(found)}{found}.",
        f"{counted(report.rows, 'row')} of {counted(report.participants, 'person', 'people')}, with {each} each.",
        "",
    )
    show_table(
        "Columns",
        ["Column", "Kind", "Different values", "Blank", "Changes within a person"],
        (
            [
                column.name,
                "ids" if column.name == read.mapping.id else read.covariates[column.name],
                f"{column.distinct:,}",
                f"{column.blanks:,}",
                "yes" if column.varies_within_people else "no",
            ]
            for column in report.columns
        ),
    )
    say(*(f"Dropped column {each.column!r}: {each.reason}." for each in read.dropped_columns))
    say(*read.notes, *report.warnings)


def show_combined(fit: FinishedFit, participants: Sequence[dict[str, Any]]) -> None:
    result = CombinedResult.model_validate(fit.document)
    show_report_tables(fit, "parameters", "models", "tests", "moments", "agreement")
    _show_outliers(result, [SubjectEstimate(**each) for each in participants])
    show_report_tables(fit, "ledger")
    say(*result.notes, *convergence(result))


def _with_se(mean: float | None, se: float | None) -> str:
    return "-" if mean is None else f"{number(mean)} ({number(se)})"


def _show_outliers(result: CombinedResult, subjects: list[SubjectEstimate]) -> None:
    def title(count: int, noun: str) -> str:
        return f"{counted(count, f'outlying {noun}')}{f'; the first {MOST_SHOWN} follow' * (count > MOST_SHOWN)}"

    odd = sorted((each for each in subjects if each.outlier), key=lambda each: each.p_value or 0)
    show_table(
        title(len(odd), "subject"),
        ["Study", "Id", "Intercept (SE)", "z", "Adjusted p"],
        (
            [
                each.study,
                each.id,
                _with_se(each.effects[0].mean, each.effects[0].se),
                number(each.z),
                Styled(each.p_adjusted, "p"),
            ]
            for each in odd[:MOST_SHOWN]
        ),
    )
    rows = [(each, row) for each in subjects for row in each.observations if row.outlier]
    show_table(
        title(len(rows), "observation"),
        ["Study", "Id", "Row", "Outcome", "Theta (SE)", "Adjusted p"],
        (
            [
                each.study,
                each.id,
                f"{row.row:,}",
                f"{row.outcome:g}",
                _with_se(row.theta.mean, row.theta.se) if row.theta else "-",
                Styled(row.p_adjusted, "p"),
            ]
            for each, row in sorted(rows, key=lambda pair: pair[1].p_value)[:MOST_SHOWN]
        ),
    )
    if not (result.outliers.subjects or result.outliers.observations):
        say(f"No subject or observation is outlying at the level {result.outliers.level:g}.", "")
