"""Decide which column is which, and so whether the file is long or wide."""

import re
from collections import defaultdict
from dataclasses import dataclass

import polars as pl

from demandpool.data.intake.mapping import Mapping
from demandpool.data.intake.names import best_named
from demandpool.data.intake.prices import LOOKS_PRICED, Written, priced_columns
from demandpool.data.intake.table import TextTable
from demandpool.errors import InputError, listing

REPEAT_MARK = re.compile(r" \[again in column \d+\]$")


class NoTaskError(InputError):
    """Nothing in the table looks like a purchase task."""


@dataclass(frozen=True)
class Roles:
    id: str | None
    study: str | None
    price: str | None  # these two in a long file
    quantity: str | None
    prices: dict[str, Written | float]  # this in a wide one
    others: list[str]


def assign_roles(table: TextTable, mapping: Mapping, plain: bool = False) -> Roles:
    """A plain table has no prices or answers, and a study column only where the mapping names one."""
    dropped = {table.named(name, "mapping.drop") for name in mapping.drop}
    given = {
        role: table.named(name, f"mapping.{role}")
        for role in ("id", "study", "price", "quantity")
        if (name := getattr(mapping, role))
    }
    if len({*given.values()}) < len(given):
        raise InputError("The mapping gives one column two roles.", field="mapping")
    free = [name for name in table.columns if name not in dropped and name not in given.values()]

    def take(role: str) -> str | None:
        if role in given:
            return given[role]
        found = best_named(role, free)
        if not all(_same_thing(table, role, found[0], other) for other in found[1:]):
            raise InputError(
                f"Any of {listing(found)} could be the {role} column. Name it as `{role}` in the mapping.",
                field=f"mapping.{role}",
            )
        free[:] = [name for name in free if name not in found]
        return found[0] if found else None

    person = take("id")
    if plain:
        return Roles(person, given.get("study"), None, None, {}, free)
    study = None if mapping.study_name and "study" not in given else take("study")
    if all(role in given or best_named(role, free) for role in ("price", "quantity")):
        price, quantity = take("price"), take("quantity")
        if person is None:
            raise InputError(
                f"No column says whose answer a row is. Name one of {listing(free)} as `id` in the mapping.",
                field="mapping.id",
            )
        return Roles(person, study, price, quantity, {}, free)
    prices = _mapped_prices(table, mapping, free) if mapping.prices else _header_prices(table, free, person)
    return Roles(person, study, None, None, prices, [name for name in free if name not in prices])


def _same_thing(table: TextTable, role: str, first: str, second: str) -> bool:
    both = pl.DataFrame([table.columns[first], table.columns[second]])
    if role in ("price", "quantity"):
        return both[first].equals(both[second])
    return both.n_unique() == both[first].n_unique() == both[second].n_unique()


def _mapped_prices(table: TextTable, mapping: Mapping, free: list[str]) -> dict[str, Written | float]:
    if isinstance(mapping.prices, dict):
        return {table.named(name, "mapping.prices"): price for name, price in mapping.prices.items()}
    prices = mapping.prices or []
    numbered: dict[str, list[str]] = defaultdict(list)
    for name in free:
        if re.search(r"\d", name):
            numbered[re.sub(r"[\d.,_]+", "", name).lower()].append(name)
    runs = [names for names in numbered.values() if len(names) == len(prices)]
    if len(runs) != 1:
        sizes = [f"{len(names)} like {names[0]!r}" for names in numbered.values() if len(names) > 1]
        raise InputError(
            f"The mapping lists {len(prices)} prices, which must match exactly one set of numbered columns. "
            f"The file has {', '.join(sizes) or 'none'}. Correct the list, or give each price by its column's name.",
            field="mapping.prices",
        )
    numbers = [[int(digits) for digits in re.findall(r"\d+", name)] for name in runs[0]]
    if numbers != sorted(numbers):
        raise InputError(
            f"The columns {listing(runs[0])} are not in the order of their numbers, so a list of prices could mean "
            "either order. Give each price by its column's name.",
            field="mapping.prices",
        )
    return dict(zip(runs[0], prices, strict=True))


def _header_prices(table: TextTable, free: list[str], person: str | None) -> dict[str, Written | float]:
    found: dict[str, Written] = priced_columns(free, table.labels)
    found |= {name: found[plain] for name in free if (plain := REPEAT_MARK.sub("", name)) in found}
    if len(found) < 2:
        raise NoTaskError(
            "Found neither columns named price and quantity nor prices in the header, "
            f"which is {listing(table.columns)}. "
            "In the mapping, name `price` and `quantity` for a long file, or give `prices` for a wide one.",
            row=table.header_row,
            field="mapping",
        )
    for position, name in enumerate(free):
        beside_prices = found.keys() & free[max(position - 1, 0) : position + 2]
        if name not in found and (LOOKS_PRICED.fullmatch(name) or (beside_prices and re.match(r"\W*\d", name))):
            raise InputError(
                f"The header {name!r} looks like a price but cannot be read as one. "
                "Correct it, or list it under `drop` in the mapping.",
                row=table.header_row,
                column=name,
            )
    _refuse_year(table, found)
    bare = [price.number for name, price in found.items() if name == price.number]
    if person is None and len(bare) == len(found) and not _rising(bare):
        raise NoTaskError(
            f"The first row, {listing(table.columns)}, looks like answers. Add a header with the prices.",
            row=table.header_row,
        )
    return dict(found)


def _refuse_year(table: TextTable, found: dict[str, Written]) -> None:
    """A bare 2019 among prices that are all far lower."""
    years = [name for name in found if re.fullmatch(r"(19|20)\d\d", name)]
    if years and not any(re.match(r"\d{3}|\d+[.,]\d{3}$", found[name].number) for name in found.keys() - years):
        raise InputError(
            f"The header {years[0]!r} could be a price or a year. In the mapping, `drop` it or give `prices`.",
            row=table.header_row,
            column=years[0],
        )


def _rising(numbers: list[str]) -> bool:
    values = pl.Series(numbers).str.replace(",", ".").cast(pl.Float64, strict=False)
    return bool((values.diff().drop_nulls() > 0).all())
