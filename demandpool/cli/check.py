"""`demandpool check`: the intake report."""

from argparse import Namespace

import polars as pl

from demandpool.cli.combined_tables import show_table_report
from demandpool.cli.display import number, say, show_table
from demandpool.cli.inputs import read_files
from demandpool.data.intake.report import Report
from demandpool.labels import as_label, counted

MOST_SHOWN = 20
CRITERIA = ("trend", "bounce", "reversals")


def check(arguments: Namespace) -> None:
    ((_, report, people),) = read_files([arguments.file], arguments.mapping, arguments.kind)
    if not isinstance(report, Report):
        print(report.model_dump_json()) if arguments.json else show_table_report(report)
        return
    if arguments.json:
        print(f'{report.model_dump_json()[:-1]},"participants":{people.write_json()}}}')
        return
    _show_reading(report)
    show_table(
        "Studies",
        ["Study", "People", "Prices", "Answers", "Blank", "Zero", "Pass screening", "Extreme answers"],
        (
            [
                study.study,
                f"{study.participants:,}",
                f"{len(study.prices)} ({study.prices[0]:g} to {study.prices[-1]:g})",
                f"{study.answers:,}",
                f"{study.blanks:,}",
                f"{study.zero_share or 0:.0%}",
                f"{study.systematic:,} of {study.series:,}",
                f"{study.extreme_answers:,} above {number(study.extreme_above)}",
            ]
            for study in report.studies
        ),
    )
    _show_flagged(people)
    say(*report.warnings)


def _show_reading(report: Report) -> None:
    read, mapping = report.read, report.read.mapping
    details = {"encoding": read.encoding, "separator": read.separator, "decimal mark": mapping.decimal}
    details |= {role: getattr(mapping, role) for role in ("sheet", "id", "study", "price", "quantity")}
    say(f"Read as a {read.layout} {read.format} file: {', '.join(f'{k} {v!r}' for k, v in details.items() if v)}.")
    if isinstance(mapping.prices, dict):
        prices = (
            f"{price:g}" if name == f"{price:g}" else f"{name} = {price:g}" for name, price in mapping.prices.items()
        )
        say(f"Prices: {', '.join(prices)}.")
    if read.covariates:
        say(f"Covariates: {', '.join(f'{name} ({kind})' for name, kind in read.covariates.items())}.")
    say(*(f"Conditions by {name}: {', '.join(map(as_label, levels))}." for name, levels in report.conditions.items()))
    say(*(f"Dropped column {dropped.column!r}: {dropped.reason}." for dropped in read.dropped_columns), *read.notes, "")


def _show_flagged(people: pl.DataFrame) -> None:
    flagged = people.filter(~pl.col("systematic") | (pl.col("extreme_answers") > 0))
    more = f"; the first {MOST_SHOWN} follow, and --json has everyone" if len(flagged) > MOST_SHOWN else ""
    show_table(
        f"{counted(len(flagged), 'series', 'series')} flagged{more}",
        ["Study", "Id", "Condition", "Intensity", "BP1", "Omax", "Pmax", "Fails", "Extreme answers"],
        (
            [
                row["study"],
                row["id"],
                ", ".join(as_label(value) for value in (row["condition"] or {}).values() if value is not None),
                *(number(row[name]) for name in ("intensity", "bp1", "omax", "pmax")),
                "too few answers"
                if row["n_prices"] < 2
                else ", ".join(name for name in CRITERIA if not row[f"passes_{name}"]),
                row["extreme_answers"] or "",
            ]
            for row in flagged.head(MOST_SHOWN).to_dicts()
        ),
    )
