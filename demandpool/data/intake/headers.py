"""Find a table's header. A further row is part of it only on evidence that a row of data could not give."""

import re
from dataclasses import dataclass, field, replace
from itertools import groupby
from statistics import median_low

from demandpool.data.intake.mapping import Mapping
from demandpool.data.intake.names import best_named, key, plainly_price
from demandpool.data.intake.prices import amounts_in, rising, written_price
from demandpool.labels import counted

Row = tuple[str | None, ...]

HEADER_WITHIN, LONGEST_NAME = 100, 1000
# Not "IP Address" or "Finished", which are also what these columns say of a respondent.
QUALTRICS_LABELS = {"startdate", "enddate", "responseid", "recordeddate", "responsetype"}
OPEN_ENDED = "Open-Ended Response"  # SurveyMonkey's, under a question that has no parts
NO_PART = {None, OPEN_ENDED, "Response"}


@dataclass(frozen=True)
class Header:
    top: int  # the position of its first row
    names: Row
    size: int = 1
    labels: dict[int, str] = field(default_factory=dict)  # by position: each column's question
    headings: dict[int, str] = field(default_factory=dict)  # what stands over a run of columns
    note: str | None = None


def plain_header(rows: list[Row], mapping: Mapping) -> Header:
    top = _plain_top(*_filled_cells(rows), mapping)
    if top and OPEN_ENDED in rows[top]:
        top -= 1
    return _questions_in_parts(rows, top) or _with_further_rows(rows, top)


def task_header(rows: list[Row], mapping: Mapping) -> Header:
    top = _task_top(*_filled_cells(rows), mapping)
    for upper in range(max(top - 2, 0), top + 1):
        if header := _questions_in_parts(rows, upper):
            return header
    header = _with_further_rows(rows, top)
    return replace(header, headings=_spans(rows[top - 1])) if top else header


def _filled_cells(rows: list[Row]) -> tuple[list[list[str]], list[int]]:
    """The filled cells of the rows that could be the header, and which of those rows are nearly full."""
    texts = [[cell for cell in row if cell and len(cell) < LONGEST_NAME] for row in rows]
    usual = sorted(map(len, filter(None, texts)))[len([*filter(None, texts)]) // 2] if any(texts) else 0
    full = [index for index, row in enumerate(texts) if row and len(row) >= 0.6 * usual]
    return texts, [index for index in full if not texts[index][0].startswith("# ")]


def _plain_top(texts: list[list[str]], full: list[int], mapping: Mapping) -> int:
    """Of the rows above the first with a number: the first that names the ids, or else the first of the fullest."""
    for index in full:
        if mapping.id and key(mapping.id) in map(key, texts[index]):
            return index
    width = median_low(len(texts[index]) for index in full) if full else 0
    numbered = (index for index in full if len(texts[index]) >= width and any(map(written_price, texts[index])))
    first_numbered = next(numbered, len(texts))
    above = [index for index in full if index < first_numbered] or full or [0]
    # A group may be called `patient` or `case`, so only a row that no full row precedes can win by such a name.
    fullest = max(above, key=lambda index: min(len(texts[index]), width))
    return next((index for index in above if index < fullest and best_named("id", texts[index])), fullest)


def _task_top(texts: list[list[str]], full: list[int], mapping: Mapping) -> int:
    """The first row that names the columns of a purchase task; failing that, the first that is as full as any."""
    mapped = {key(name) for name in (mapping.id, mapping.price, mapping.quantity) if name}
    width = max((len(texts[index]) for index in full), default=0)
    priced = next((index for index in full if sum(bool(written_price(cell)) for cell in texts[index]) > 1), None)
    for index, cells in enumerate(texts):
        if len(cells) < 3 or cells[0].startswith("# "):
            continue
        if _names_long_file(cells) or mapped & {*map(key, cells)}:
            return index
        # A group may be called `patient` or `case`, but such a row lies under one that is as full.
        under_header = priced is not None and priced <= index and any(len(row) == width for row in texts[:index])
        if index in full and best_named("id", cells) and not (under_header and _has_numbers_like(texts, index)):
            return index
    above = [index for index in full if priced is not None and index <= priced]
    if named := [index for index in above if any(map(plainly_price, texts[index]))]:
        return named[-1]
    # With no name to go by, only a row above all the answers can be the header.
    return max(above, key=lambda index: len(texts[index])) if above else (full or [0])[0]


def _has_numbers_like(texts: list[list[str]], index: int) -> bool:
    """Whether a row has numbers as the next does, and they do not rise as prices would."""
    own, following = ([*filter(None, map(written_price, row))] for row in (texts[index], *texts[index + 1 :], [])[:2])
    return len(own) > 1 and len(following) > 1 and not rising(own[-3:])


def _names_long_file(cells: list[str]) -> bool:
    return bool(best_named("price", cells) and best_named("quantity", cells))


def _spans(row: Row) -> dict[int, str]:
    """A heading holds until the next."""
    spans, heading = {}, None
    for index, cell in enumerate(row):
        if heading := cell or heading:
            spans[index] = heading
    return spans


def _worded_price(cell: str | None) -> bool:
    return bool(cell and len(cell) < LONGEST_NAME and amounts_in(cell))


def _any_price(cell: str | None) -> bool:
    return bool(cell and len(cell) < LONGEST_NAME and (written_price(cell) or amounts_in(cell)))


def _complete(header: Row) -> bool:
    """Whether a row says all that is needed, so that prices under it are data."""
    return _names_long_file([*filter(None, header)]) or sum(map(_any_price, header)) > 1


def _id_position(header: Row) -> int | None:
    ids = best_named("id", [name for name in header if name])
    return header.index(ids[0]) if ids else None


def _questions_in_parts(rows: list[Row], top: int) -> Header | None:
    """A question over several columns, with its parts, such as prices, in the row below."""
    if top + 2 >= len(rows):
        return None
    upper, lower = rows[top : top + 2]
    spans, person = _spans(upper), _id_position(upper)
    whole = [index for index, name in enumerate(upper) if name and lower[index] in {*NO_PART, name}]
    if OPEN_ENDED not in lower and (not whole or person not in [None, *whole] or _complete(upper)):
        return None
    priced = [index for index, cell in enumerate(lower) if _any_price(cell) and index in spans]
    runs = [run for _, found in groupby(priced, spans.get) if len(run := list(found)) > 1]
    grids = [run for run in runs if any(_worded_price(lower[index]) for index in run)]
    grids = grids or [run for run in runs if rising([written_price(lower[index] or "") for index in run])]
    # A title over a header with an empty corner is no question.
    under_question = (
        grids and (person is not None or upper[grids[0][0]]) and not (person is None and _id_position(lower))
    )
    if OPEN_ENDED not in lower and not under_question:
        return None
    prices = {index for run in grids for index in run}
    names = []
    for index, part in enumerate(lower):
        if part in {*NO_PART, upper[index]}:
            names.append(upper[index])
        else:
            names.append(part if index in prices or index not in spans else f"{spans[index]} - {part}")
    note = f"Read rows {top + 1:,} and {top + 2:,} as one header, of questions and their parts."
    return Header(top, tuple(names), 2, headings=spans, note=note)


def _with_further_rows(rows: list[Row], top: int) -> Header:
    header, below = rows[top], rows[top + 1 : top + 7]
    if extra := _question_rows(header, below):
        labels = {index: text for index, text in enumerate(below[0]) if text and "ImportId" not in text}
        note = f"Read {counted(extra, 'further header row')} as the survey's questions."
        return Header(top, header, 1 + extra, labels, note=note)
    if _states_units(header, below):
        return Header(top, header, 2, note=f"Skipped row {top + 2:,}, which seems to give the columns' units.")
    return Header(top, header)


def _question_rows(header: Row, below: list[Row]) -> int:
    """Qualtrics puts each column's question under its name, and in CSV a row of import ids under that."""
    for count, row in enumerate(below[:2], start=1):
        if any(cell and cell.startswith('{"ImportId"') for cell in row):
            return count
    if len(below) < 2 or below[0] == header:
        return 0
    first, person = below[0], _id_position(header)
    if any(key(cell or "") in QUALTRICS_LABELS for cell in first):
        return 1
    if (person is not None and re.search(r"\d", first[person] or "")) or _complete(header):
        return 0
    # Prices in words, where everyone below has an answer, in a row with no answer of its own.
    asks = [index for index, cell in enumerate(first) if _worded_price(cell)]
    answers = [cell for cell in first if cell and re.fullmatch(r"[\d.,]+", cell)]
    return int(len(asks) > 1 and not answers and not any(_worded_price(row[at]) for row in below[1:] for at in asks))


def _states_units(header: Row, below: list[Row]) -> bool:
    """Whether the row under the header has neither a number nor an id, unlike the next."""
    person = _id_position(header)
    if person is None:  # where prices run down, a row is known by its price
        person = next((at for at, name in enumerate(header) if name and plainly_price(name)), None)
    if len(below) < 2 or person is None or not any(below[0]):
        return False
    first, second = ("".join(filter(None, row)) for row in below[:2])
    anonymous = not re.match(r"\w", below[0][person] or "")
    alike = any(cell and cell == under for cell, under in zip(*below[:2], strict=True))
    return anonymous and not alike and not re.search(r"\d", first) and bool(re.search(r"\d", second))
