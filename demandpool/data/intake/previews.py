"""Set aside the responses that Qualtrics marks as previews, tests or spam."""

from dataclasses import replace

import polars as pl

from demandpool.data.dataset import SetAside
from demandpool.data.intake.mapping import Mapping
from demandpool.data.intake.names import key
from demandpool.data.intake.roles import Roles
from demandpool.data.intake.table import TextTable
from demandpool.errors import InputError, listing

TEST, SPAM = "a survey preview or test", "marked as spam by the survey"
WORDS = {"survey preview": TEST, "survey test": TEST, "offline survey preview": TEST}
WORDS |= dict.fromkeys(["spam", "survey preview spam", "imported spam"], SPAM)
CODES = dict.fromkeys(["1", "2", "17"], TEST) | dict.fromkeys(["8", "9", "12"], SPAM)
CHANNELS = {"preview": TEST, "test": TEST}


def without_previews(table: TextTable, roles: Roles, mapping: Mapping) -> tuple[TextTable, list[SetAside]]:
    marks = {name: found for name in table.columns if (found := _marks(table, name))}
    if not marks or marks.keys() & {table.named(name, "mapping.keep") for name in mapping.keep}:
        return table, []
    each_column = [
        table.columns[name].str.to_lowercase().str.strip_suffix(".0").replace_strict(found, default=None)
        for name, found in marks.items()
    ]
    reason = pl.select(pl.coalesce(each_column)).to_series()
    real, to_keep = reason.is_null(), f"To read them as people, list {next(iter(marks))!r} under `keep` in the mapping."
    if real.all():
        return table, []
    if not real.any():
        raise InputError(f"Every response is a preview, a test or spam. {to_keep}", field="mapping.keep")
    set_aside, notes = [], list(table.notes)
    for why in reason.drop_nulls().unique().sort():
        which = (reason == why).fill_null(False)
        rows = table.rows.filter(which)
        people = table.columns[roles.id].filter(which).n_unique() if roles.id else len(rows)
        set_aside.append(SetAside(reason=why, participants=people, answers=len(rows) * (len(roles.answers) or 1)))
        notes.append(f"Left out as {why}: rows {listing(rows)}. {to_keep}")
    columns = {name: cells.filter(real) for name, cells in table.columns.items()}
    return replace(table, columns=columns, rows=table.rows.filter(real), notes=notes), set_aside


def _marks(table: TextTable, name: str) -> dict[str, str]:
    if key(name) == "distributionchannel":
        return CHANNELS
    label = key(table.labels.get(name, ""))
    if key(name) not in ("status", "responsetype") and label != "responsetype":
        return {}
    # A lab's own `status` may hold 1 and 2 as well. The survey's comes before the ids that it gives.
    later = [key(other) for other in table.columns][list(table.columns).index(name) :]
    surveys_own = label == "responsetype" or (name == "Status" and "responseid" in later and label in ("", "status"))
    return WORDS | CODES if surveys_own else WORDS
