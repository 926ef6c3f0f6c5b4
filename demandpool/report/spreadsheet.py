"""Documents as the rows of a spreadsheet, in which users' text stays text."""

import csv
import io
from collections.abc import Iterable, Iterator
from typing import Any

from demandpool.report.wording import UNCONVERGED

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def flat_rows(documents: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    """Nested fields get joined names. A subject of the combined model gets a row for each observation."""
    return [
        dict(_cells(document | {"observations": observation} if observation else document, ""))
        for document in documents
        for observation in document.get("observations") or [None]
    ]


def participants_csv(people: Iterable[dict[str, Any]], converged: bool) -> bytes:
    """With a byte-order mark, without which Excel misreads accents."""
    people = list(people)
    rows = flat_rows(
        {name: value for name, value in each.items() if name not in ("covariates", "terms")}
        if "covariates" in each
        else each
        for each in people
    )
    taken = {"warning"} | {name for row in rows for name in row}
    for row, person in zip(rows, people, strict=False):
        for name, value in person.get("covariates", {}).items():
            row[f"covariates_{name}" if name in taken else name] = value
    return to_csv(rows if converged else [{"warning": UNCONVERGED} | row for row in rows]).encode("utf-8-sig")


def _cells(value: Any, name: str) -> Iterator[tuple[str, Any]]:
    if isinstance(value, list) and value and isinstance(value[0], dict):
        value = dict(enumerate(value, start=1))
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _cells(inner, f"{name}_{key}" if name else key)
    elif isinstance(value, list):
        yield name, " ".join("NA" if each is None else str(each) for each in value)
    else:
        yield name, value


def to_csv(rows: list[dict[str, Any]]) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""

    def as_text(value: Any) -> Any:
        return f"'{value}" if isinstance(value, str) and value.startswith(FORMULA_STARTS) else value

    columns, text = list(dict.fromkeys(name for row in rows for name in row)), io.StringIO()
    # Quoted, so that a program that splits at semicolons starts no new cell within a text.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerow(map(as_text, columns))
    writer.writerows([as_text(row.get(name)) for name in columns] for row in rows)
    return text.getvalue()
