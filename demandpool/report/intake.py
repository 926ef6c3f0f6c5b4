"""What was found in a file as it was read, as sentences and tables."""

from collections.abc import Iterator

import polars as pl

from demandpool.data.intake.plain_table import TableReport
from demandpool.data.intake.read import FileReading
from demandpool.data.intake.report import Report
from demandpool.labels import as_label, counted
from demandpool.report.table import Cell, Styled, Table
from demandpool.report.wording import number

CRITERIA = ("trend", "bounce", "reversals")


def intake_parts(report: Report | TableReport, people: pl.DataFrame) -> list[str | Table]:
    """`people` has the rows of a purchase task's participants."""
    if isinstance(report, TableReport):
        sizes = " to ".join(f"{size:,}" for size in sorted({report.fewest_rows, report.most_rows}))
        rows = (
            f"{counted(report.rows, 'row')} of {counted(report.participants, 'person', 'people')}, with {sizes} each."
        )
        start, tables = [_read_as(f"plain {report.read.format} table", report.read), rows], [_columns_table(report)]
    else:
        start, tables = list(_task_sentences(report)), [_studies_table(report), _flagged_table(people)]
    dropped = [f"Dropped column {each.column!r}: {each.reason}." for each in report.read.dropped_columns]
    return [*start, *dropped, *report.read.notes, "", *tables, *report.warnings]


def _read_as(what: str, read: FileReading) -> str:
    details = {"encoding": read.encoding, "separator": read.separator, "decimal mark": read.mapping.decimal}
    details |= {role: getattr(read.mapping, role) for role in ("sheet", "id", "study", "price", "quantity")}
    found = ", ".join(f"{name} {value!r}" for name, value in details.items() if value)
    return f"Read as a {what}: {found}." if found else f"Read as a {what}."


def _prices(prices: dict[str, float]) -> str:
    return ", ".join(name if name == f"{price:g}" else f"{name} = {price:g}" for name, price in prices.items())


def _task_sentences(report: Report) -> Iterator[str]:
    read = report.read
    yield _read_as(f"{read.layout.replace('_', '-')} {read.format} file", read)
    if isinstance(prices := read.mapping.prices, dict):
        yield f"Prices: {_prices(prices)}."
    for label, task in (read.mapping.tasks or {}).items():
        if isinstance(task, dict):
            yield f"Prices of {label}: {_prices(task)}."
    if report.covariates:
        yield f"Covariates: {'; '.join(map(str, report.covariates))}."
    for name, levels in report.conditions.items():
        yield f"Conditions by {name}: {', '.join(map(as_label, levels))}."


def _studies_table(report: Report) -> Table:
    rows: list[list[Cell]] = [
        [
            study.study,
            study.participants,
            f"{len(study.prices)} ({study.prices[0]:g} to {study.prices[-1]:g})",
            study.answers,
            study.blanks,
            Styled(study.zero_share, ".0%"),
            f"{study.systematic:,} of {study.series:,}",
            f"{study.extreme_answers:,} above {number(study.extreme_above)}",
        ]
        for study in report.studies
    ]
    return Table(
        "Studies", ["Study", "People", "Prices", "Answers", "Blank", "Zero", "Pass screening", "Extreme answers"], rows
    )


def _flagged_table(people: pl.DataFrame) -> Table:
    rows: list[list[Cell]] = [
        [
            row["study"],
            row["id"],
            ", ".join(as_label(value) for value in (row["condition"] or {}).values() if value is not None),
            *(row[name] for name in ("intensity", "bp1", "omax", "pmax")),
            "too few answers"
            if row["n_prices"] < 2
            else ", ".join(name for name in CRITERIA if not row[f"passes_{name}"]),
            row["extreme_answers"] or None,
        ]
        for row in people.filter(~pl.col("systematic") | (pl.col("extreme_answers") > 0)).to_dicts()
    ]
    columns = ["Study", "Id", "Condition", "Intensity", "BP1", "Omax", "Pmax", "Fails", "Extreme answers"]
    return Table(f"{len(rows):,} series flagged", columns, rows, keys=3, most_shown=20)


def _columns_table(report: TableReport) -> Table:
    values = {each.name: each.values for each in report.covariates}
    rows: list[list[Cell]] = [
        [
            column.name,
            "ids" if column.name == report.read.mapping.id else report.read.covariates[column.name],
            values.get(column.name),
            column.distinct,
            column.blanks,
            "yes" if column.varies_within_people else "no",
        ]
        for column in report.columns
    ]
    return Table("Columns", ["Column", "Kind", "Values", "Different values", "Blank", "Changes within a person"], rows)
