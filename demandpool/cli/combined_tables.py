"""A fit of the combined model, and the report on a plain table, as tables for a terminal."""

from demandpool.cli.display import say, show_table
from demandpool.data.intake.plain_table import TableReport
from demandpool.labels import counted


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
