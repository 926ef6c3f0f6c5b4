"""Print tables and sentences in which users' text stays text."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from demandpool.demand.results.schema import Summary
from demandpool.finished import FinishedFit
from demandpool.report.tables import tables_of

PIPED_WIDTH = 130
DASHES = str.maketrans("\N{MINUS SIGN}\N{EN DASH}", "--")


def _plain(value: object) -> Text:
    """No markup, and no control character for a terminal to obey."""
    return Text("".join(character if character.isprintable() else repr(character)[1:-1] for character in str(value)))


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
    table = Table(title=_plain(title), title_justify="left", title_style="bold", box=box.SIMPLE_HEAD, pad_edge=False)
    for header in headers:
        table.add_column(_plain(header), overflow="fold")
    for row in rows:
        table.add_row(*map(_plain, row))
    if table.rows:
        table.min_width = len(title)
        _console().print(table)


def show_report_tables(fit: FinishedFit, *names: str) -> None:
    """Those of them that the fit has."""
    tables = tables_of(fit)
    for found in (tables[name].text(name) for name in names if name in tables):
        show_table(found.title, found.columns, ([cell.translate(DASHES) for cell in row] for row in found.rows))
        say(*found.notes, "")
