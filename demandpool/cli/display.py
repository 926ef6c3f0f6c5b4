"""Print tables and sentences in which users' text stays text."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import rich.table
from rich import box
from rich.console import Console, JustifyMethod
from rich.text import Text

from demandpool.data.ledger import Exclusion
from demandpool.demand.results.schema import Summary
from demandpool.finished import FinishedFit
from demandpool.report.figures.people import Document
from demandpool.report.findings import diagnostics
from demandpool.report.presentation import Presentation
from demandpool.report.table import Table
from demandpool.report.tables import tables_of

PIPED_WIDTH, WRAPPED_WIDTH, GAP = 130, 22, 2
DASHES = str.maketrans("\N{MINUS SIGN}\N{EN DASH}", "--")


def _plain(value: object) -> Text:
    """No markup, and no control character for a terminal to obey."""
    return Text(
        "".join(
            character if character.isprintable() else repr(character)[1:-1]
            for character in str(value).translate(DASHES)
        )
    )


def _console() -> Console:
    console = Console()
    return console if console.is_terminal else Console(width=PIPED_WIDTH)


def number(value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e9 else f"{value:.3g}" if abs(value) < 100 else f"{value:.4g}"


def interval(summary: Summary) -> str:
    return "" if summary.median is None else f"{number(summary.lower)} to {number(summary.upper)}"


def with_interval(summary: Summary | None) -> str:
    return "-" if summary is None or summary.median is None else f"{number(summary.median)} ({interval(summary)})"


def say(*sentences: str) -> None:
    for sentence in sentences:
        _console().print(_plain(sentence), soft_wrap=True)


def show_table(title: str, headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = rich.table.Table(
        title=_plain(title), title_justify="left", title_style="bold", box=box.SIMPLE_HEAD, pad_edge=False
    )
    for header in headers:
        table.add_column(_plain(header), overflow="fold")
    for row in rows:
        table.add_row(*map(_plain, row))
    if table.rows:
        table.min_width = len(title)
        _console().print(table)


def show(*parts: Table | str) -> None:
    for part in parts:
        if isinstance(part, str):
            say(part)
        elif part.rows:
            _print_table(part)


def show_fit(fit: FinishedFit, people: Sequence[Document] = (), exclusions: Sequence[Exclusion] = ()) -> None:
    presentation: Presentation = fit.analysis.presentation
    names = [name for name in presentation.terminal or presentation.tables if name not in presentation.repeated(fit)]
    gone = [[each.study, each.id, each.reason] for each in exclusions if each.participant_left_out]
    show(
        f"{presentation.title}: {presentation.summary(fit)}".removesuffix(": "),
        "",
        *(table for name in names for table in tables_of(fit, name).values()),
        *presentation.details(fit, people),
        Table("People left out", ["Study", "Id", "Reason"], gone, keys=2, most_shown=20),
        *fit.document.get("notes", []),
        *diagnostics(fit),
    )


def _print_table(table: Table) -> None:
    """One that is too wide is printed in parts, each of which repeats the columns that name the rows."""
    text, console = replace(table, rows=table.rows[: table.most_shown]).text(""), _console()
    cells = [[_plain(cell) for cell in column] for column in zip(*text.rows, strict=True)]
    filled = [at for at, column in enumerate(cells) if any(cell.plain not in ("", "-") for cell in column)]

    def least_width(at: int) -> int:
        """Headings and words may wrap; numbers may not."""
        widest = max(cell.cell_len for cell in cells[at])
        longest_word = max((_plain(word).cell_len for word in text.columns[at].split()), default=0)
        return max(widest if text.numeric[at] else min(widest, WRAPPED_WIDTH), longest_word) + GAP

    keys = [at for at in filled if at < table.keys]
    parts = [list(keys)]
    for at in filled[len(keys) :]:
        if parts[-1] != keys and sum(map(least_width, [*parts[-1], at])) - GAP > console.width:
            parts.append(list(keys))
        parts[-1].append(at)
    console.print(_plain(text.title), style="bold", soft_wrap=True)
    for part in parts:
        grid = rich.table.Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, padding=(0, 1, 0, 0))
        widths, spare = {}, console.width + GAP - sum(map(least_width, part))
        for at in sorted(part, key=lambda at: text.numeric[at]):
            wanted = max(cell.cell_len for cell in [*cells[at], _plain(text.columns[at])]) + GAP
            extra = max(min(spare, wanted - least_width(at)), 0)
            spare -= extra
            widths[at] = least_width(at) - GAP + extra
        for at in part:
            justify: JustifyMethod = "right" if text.numeric[at] else "left"
            grid.add_column(_plain(text.columns[at]), width=widths[at], justify=justify, overflow="fold")
        for row in zip(*(cells[at] for at in part), strict=True):
            grid.add_row(*row)
        console.print(grid, "")
    notes = text.notes
    if len(table.rows) > len(text.rows):
        notes = [
            f"These are the first {len(text.rows)} of {len(table.rows):,}; --json or --out gives them all.",
            *notes,
        ]
    if notes:
        say(*notes, "")
