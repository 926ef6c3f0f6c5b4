"""Print tables and sentences in which users' text stays text."""

from dataclasses import replace
from typing import NamedTuple

import rich.table
from pydantic import BaseModel
from rich import box
from rich.cells import cell_len
from rich.console import Console, JustifyMethod
from rich.text import Text

from demandpool.data.ledger import FILTERED
from demandpool.finished import Fit
from demandpool.labels import condition_in_words
from demandpool.report.findings import diagnostics
from demandpool.report.table import Table
from demandpool.report.tables import answer_tables
from demandpool.report.wording import NO_NUMBER

PIPED_WIDTH, GAP = 130, 2
WRAPPED_WIDTH = 20  # words are wrapped no narrower than this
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


def say(*sentences: str) -> None:
    for sentence in sentences:
        _console().print(_plain(sentence), soft_wrap=True)


def show(*parts: Table | str) -> None:
    for part in parts:
        if isinstance(part, str):
            say(part)
        else:
            _show_table(part)


def show_answer(fit: Fit, answer: BaseModel) -> None:
    show(*answer_tables(fit, answer))


def show_fit(fit: Fit) -> None:
    presentation, said = fit.analysis.presentation, set[str]()
    say(": ".join(filter(None, [presentation.title, presentation.summary(fit)])), "")
    for table in presentation.terminal(fit):
        show(replace(table, notes=[note for note in table.notes if note not in said]))
        said.update(table.notes)
    gone = [[each.study, each.id, each.reason] for each in fit.exclusions if each.participant_left_out]
    show(Table("People left out", ["Study", "Id", "Reason"], gone, keys=2, most_shown=20))
    lost = [each for each in fit.exclusions if each.condition and each.task_left_out and each.reason != FILTERED]
    tasks = [[each.study, each.id, condition_in_words(each.condition), each.reason] for each in lost]
    show(Table("Tasks left out", ["Study", "Id", "Condition", "Reason"], tasks, keys=3, most_shown=20))
    say(*fit.document.get("notes", []), *diagnostics(fit))
    if fit.people:
        say("--json and --out give all that is known of each person.")


class _Column(NamedTuple):
    heading: Text
    cells: list[Text]
    numeric: bool

    @property
    def full_width(self) -> int:
        return max(cell.cell_len for cell in [self.heading, *self.cells])

    @property
    def least_width(self) -> int:
        """Headings and words may be wrapped. Numbers and ids, which have to be read whole, are not."""
        widest = max(cell.cell_len for cell in self.cells)
        words = [word for cell in [self.heading, *self.cells] for word in cell.plain.split()]
        return max(
            widest if self.numeric else min(widest, WRAPPED_WIDTH),
            min(max(map(cell_len, words), default=0), 2 * WRAPPED_WIDTH),
        )


def _least_width(columns: list[_Column]) -> int:
    return sum(column.least_width + GAP for column in columns) - GAP


def _show_table(table: Table) -> None:
    """Empty columns are left out. A wide table comes in parts, and each repeats the columns that name the rows."""
    if not (table.rows or table.notes):
        return
    text, console = replace(table, rows=table.rows[: table.most_shown]).text(), _console()
    keys, others = list[_Column](), list[_Column]()
    for at, cells in enumerate(zip(*text.rows, strict=True)):
        if set(cells) - {"", NO_NUMBER}:
            column = _Column(_plain(text.columns[at]), [_plain(cell) for cell in cells], text.numeric[at])
            (keys if at < table.keys else others).append(column)
    parts: list[list[_Column]] = [[]]
    for column in others:
        if parts[-1] and _least_width([*keys, *parts[-1], column]) > console.width:
            parts.append([])
        parts[-1].append(column)
    console.print(_plain(text.title), style="bold", soft_wrap=True)
    for at, part in enumerate(parts):
        console.print(_grid([*keys, *part], console.width), end="")
        if at < len(parts) - 1:
            say("")
    if len(table.rows) > len(text.rows):
        say(f"These are the first {len(text.rows)} of {len(table.rows):,} rows. All are in --json, or a fit's --out.")
    say(*text.notes, "")


def _grid(columns: list[_Column], width: int) -> rich.table.Table:
    grid = rich.table.Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, GAP - 1, 0, 0))
    widths, spare = [column.least_width for column in columns], max(width - _least_width(columns), 0)
    for at in sorted(range(len(columns)), key=lambda at: columns[at].numeric):  # room goes to words, then headings
        extra = min(spare, columns[at].full_width - widths[at])
        widths[at] += extra
        spare -= extra
    for column, room in zip(columns, widths, strict=True):
        justify: JustifyMethod = "right" if column.numeric else "left"
        grid.add_column(column.heading, width=room, justify=justify, overflow="fold")
    for row in zip(*(column.cells for column in columns), strict=True):
        grid.add_row(*row)
    return grid
