"""Decide which column is which, and so what layout the file has."""

from dataclasses import dataclass, field, replace

import polars as pl

from demandpool.data.intake import limits
from demandpool.data.intake.mapping import FileLayout, Mapping
from demandpool.data.intake.names import CONDITION, as_written, best_named, key, plainly_price
from demandpool.data.intake.numbers import BLANKS, YES_OR_NO
from demandpool.data.intake.prices_down import SUMMARY_COLUMN, numbers_in, runs_down
from demandpool.data.intake.table import TextTable
from demandpool.data.intake.tasks import Task, find_tasks
from demandpool.errors import InputError
from demandpool.labels import find

# The fields of a mapping that a layout has no use for.
NOT_FOR = {"long": ["tasks"], "wide": ["price", "quantity"], "prices_down": ["id", "quantity", "tasks"]}


@dataclass(frozen=True)
class Roles:
    layout: FileLayout
    id: str | None
    study: str | None
    others: list[str]
    price: str | None = None  # unless the file is wide
    quantity: str | None = None  # in a long file
    prices: Task = field(default_factory=dict)  # in a wide one
    # Where subjects, tasks or products lie side by side: whose each column of answers is, and what to call that.
    side_by_side: dict[str, str] = field(default_factory=dict)
    side_by_side_as: str | None = None
    product: str | None = None
    unused: dict[str, str] = field(default_factory=dict)  # with the reason

    @property
    def answers(self) -> list[str]:
        return list(self.side_by_side or self.prices or filter(None, [self.quantity]))


class FreeColumns:
    """The columns that have no role yet."""

    def __init__(self, table: TextTable, mapping: Mapping) -> None:
        self.table, dropped = table, table.dropped(mapping)
        self.given = {
            role: table.named(name, f"mapping.{role}")
            for role in ("id", "study", "price", "quantity")
            if (name := getattr(mapping, role))
        }
        if len({*self.given.values()}) < len(self.given):
            raise InputError("The mapping gives one column two roles.", field="mapping")
        for role, name in self.given.items():
            if name in dropped and role != "id":
                raise InputError(f"The mapping both drops {name!r} and names it as `{role}`.", field="mapping.drop")
        self.names = [name for name in table.columns if name not in dropped and name not in self.given.values()]

    def has(self, role: str) -> bool:
        return role in self.given or bool(best_named(role, self.names))

    def take(self, role: str) -> str | None:
        if role in self.given:
            return self.given[role]
        found = best_named(role, self.names)
        if role == "price" and len(found) > 1:  # R calls its row numbers X
            found = [name for name in found if name != "X" or not counts_rows(self.table.columns[name])]
        if not all(self._same_thing(role, found[0], other) for other in found[1:]):
            raise InputError(
                f"Any of {self.table.listed(found)} could be the {role} column. Name it as `{role}` in the mapping.",
                field=f"mapping.{role}",
            )
        self.names = self.besides(found)
        return found[0] if found else None

    def require(self, role: str, lack: str) -> str:
        if name := self.take(role):
            return name
        raise InputError(
            f"No column {lack}. Name one of {self.table.listed(self.names)} as `{role}` in the mapping.",
            field=f"mapping.{role}",
        )

    def besides(self, taken: list[str]) -> list[str]:
        return [name for name in self.names if name not in taken]

    def _same_thing(self, role: str, first: str, second: str) -> bool:
        both = pl.DataFrame([self.table.columns[first], self.table.columns[second]])
        if role in ("price", "quantity"):
            return both[first].equals(both[second])
        return both.n_unique() == both[first].n_unique() == both[second].n_unique()


def counts_rows(cells: pl.Series) -> bool:
    numbers = cells.cast(pl.Float64, strict=False)
    return len(cells) > 2 and not numbers.null_count() and bool((numbers.diff().drop_nulls() == 1).all())


def plain_roles(table: TextTable, mapping: Mapping) -> Roles:
    """A plain table has no prices or answers, and a study column only where the mapping names one."""
    free = FreeColumns(table, mapping)
    return Roles("long", free.take("id"), free.given.get("study"), free.names)


def task_roles(table: TextTable, mapping: Mapping) -> Roles:
    free = FreeColumns(table, mapping)
    study = None if mapping.study_name and not mapping.study else free.take("study")
    layout = mapping.layout or _layout(table, mapping, free, study)
    for name in NOT_FOR[layout]:
        if getattr(mapping, name):
            raise InputError(f"`{name}` does not apply to the layout {layout!r}.", field=f"mapping.{name}")
    roles = {"long": _long, "wide": _wide, "prices_down": _prices_down}[layout](table, mapping, free, study)
    if roles.product or not mapping.product:
        return roles
    if isinstance(mapping.product, list):
        raise InputError(
            "Only a long file has a column for each product. In a wide one, give each product's columns under `tasks`.",
            field="mapping.product",
        )
    by_columns = layout == "wide" and mapping.product == roles.side_by_side_as
    return replace(roles, product=mapping.product if by_columns else table.named(mapping.product, "mapping.product"))


def _layout(table: TextTable, mapping: Mapping, free: FreeColumns, study: str | None) -> FileLayout:
    by_column = isinstance(mapping.prices, dict) and all(find(name, table.columns) for name in mapping.prices)
    if mapping.tasks or (by_column and not mapping.price):
        return "wide"
    if mapping.quantity or isinstance(mapping.product, list) or (free.has("price") and free.has("quantity")):
        return "long"
    if not free.has("id") and not isinstance(mapping.prices, list):
        price, subjects, blocks = _down_columns(table, mapping, free)
        if price and runs_down(table, price, subjects, [*blocks, *filter(None, [study])], bool(mapping.price)):
            return "prices_down"
    return "long" if mapping.price else "wide"


def _long(table: TextTable, mapping: Mapping, free: FreeColumns, study: str | None) -> Roles:
    price = free.require("price", "is named as the prices")
    listed = mapping.product if isinstance(mapping.product, list) else []
    products = [table.named(name, "mapping.product") for name in listed]
    quantity = free.take("quantity") if products else free.require("quantity", "is named as the answers")
    person = free.require("id", "says whose answer a row is")
    if isinstance(mapping.product, str):
        name = table.named(mapping.product, "mapping.product")
        lines = pl.DataFrame([table.columns[each] for each in dict.fromkeys([person, name, price])])
        # Labels would tell apart a person's rows at one price, or else be the same in all their rows.
        if lines.n_unique([person, price]) == len(lines) and lines.drop(price).n_unique() > lines[person].n_unique():
            products = [name]
    if not products:
        return Roles("long", person, study, free.names, price, quantity)
    if taken := {*products} & {person, study, price}:
        raise InputError(f"The mapping gives the column {min(filter(None, taken))!r} two roles.", field="mapping")
    columns = {name: name for name in [quantity, *products] if name and name not in table.dropped(mapping)}
    if not columns:
        raise InputError("The mapping drops every column of answers.", field="mapping.drop")
    name = _unused_name("product", table)
    return Roles("long", person, study, free.besides(products), price, quantity, {}, columns, name, name)


def _wide(table: TextTable, mapping: Mapping, free: FreeColumns, study: str | None) -> Roles:
    person = free.take("id")
    tasks = find_tasks(table, mapping, free.names, person is not None)
    prices = {name: price for task in tasks.values() for name, price in task.items()}
    roles = Roles("wide", person, study, free.besides(list(prices)), prices=prices)
    if "" in tasks:
        return roles
    labels = {name: label for label, task in tasks.items() for name in task}
    return replace(roles, side_by_side=labels, side_by_side_as=_unused_name("task", table))


def _down_columns(table: TextTable, mapping: Mapping, free: FreeColumns) -> tuple[str | None, list[str], list[str]]:
    """The column that would hold the prices, those of subjects, and those of conditions or remarks."""
    stated = [*(mapping.conditions or []), *([mapping.product] if isinstance(mapping.product, str) else [])]
    named = {find(name, table.columns) for name in stated}
    price = free.given.get("price") or next(filter(plainly_price, free.names), next(iter(free.names), None))
    rest = [name for name in free.besides([price or ""]) if table.columns[name].count()]

    def subjects_own(name: str) -> bool:
        cells, described = table.columns[name], name in named or CONDITION.fullmatch(key(name))
        row_numbers = (name == "X" or name.startswith("unnamed column ")) and counts_rows(cells)
        answered = numbers_in(table, name).count() or cells.str.to_lowercase().is_in([*BLANKS, *YES_OR_NO]).any()
        return bool(answered and not described and not row_numbers)

    subjects = [*filter(subjects_own, rest)]
    return price, subjects, [name for name in rest if name not in subjects]


def _prices_down(table: TextTable, mapping: Mapping, free: FreeColumns, study: str | None) -> Roles:
    price, subjects, blocks = _down_columns(table, mapping, free)
    unused = dict.fromkeys(free.besides([price or "", *subjects, *blocks]), "it is empty")
    unused |= {name: "it sums up the subjects" for name in subjects if SUMMARY_COLUMN.fullmatch(as_written(name))}
    ids = {name: as_written(name) for name in subjects if name not in unused}
    if not ids:
        raise InputError("The file has no column of a subject's answers beside the prices.", field="mapping.layout")
    name = _unused_name("subject", table)
    return Roles("prices_down", None, study, blocks, price, side_by_side=ids, side_by_side_as=name, unused=unused)


def _unused_name(name: str, table: TextTable) -> str:
    while find(name, table.columns):
        name += "_"
    return name


def stacked(table: TextTable, roles: Roles) -> tuple[TextTable, Roles]:
    """What lay side by side, one under the other: the rows once for each, and a column that says for which."""
    if not roles.side_by_side_as:
        return table, roles
    labels, name = pl.Series(list(dict.fromkeys(roles.side_by_side.values()))), roles.side_by_side_as
    rest = {column: cells for column, cells in table.columns.items() if column not in roles.side_by_side}
    limits.refuse_above(limits.MOST_CELLS, len(labels) * len(table.rows) * len(rest), "cells")
    position = pl.int_range(len(labels) * len(table.rows), eager=True)
    line = position % len(table.rows)
    columns = {column: cells.gather(line) for column, cells in rest.items()}
    columns[name] = labels.gather(position // len(table.rows)).rename(name)
    roles = replace(roles, id=name) if roles.layout == "prices_down" else replace(roles, others=[*roles.others, name])
    return replace(table, columns=columns, rows=table.rows.gather(line)), roles
