"""Find the columns of each task in a wide file, and their prices."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable

from demandpool.data.intake.mapping import Mapping
from demandpool.data.intake.names import as_written
from demandpool.data.intake.prices import AMOUNT, LOOKS_PRICED, Written, priced_columns, rising
from demandpool.data.intake.privacy import quoted
from demandpool.data.intake.table import TextTable
from demandpool.errors import InputError, listing
from demandpool.labels import folded

Task = dict[str, Written | float]  # each column's price
SAY_TASKS = "Give each task's columns under `tasks` in the mapping, or those of one under `prices`."
MOST_WORDS_IN_LABEL = 4


def find_tasks(table: TextTable, mapping: Mapping, free: list[str], has_ids: bool) -> dict[str, Task]:
    """By their labels. That of a lone task is empty, unless the mapping gives one."""
    if not mapping.tasks and not mapping.prices:
        return _tasks_in_header(table, free, has_ids)
    dropped = table.dropped(mapping)
    if mapping.tasks:
        tasks = {label: _mapped_task(table, mapping, label) for label in mapping.tasks}
    elif isinstance(mapping.prices, dict):
        tasks = {"": _by_name(table, mapping.prices, "mapping.prices")}
    else:
        tasks = {"": _by_order(table, mapping.prices or [], free, dropped)}
    tasks = {label: {name: task[name] for name in task if name not in dropped} for label, task in tasks.items()}
    for name, count in Counter(name for task in tasks.values() for name in task).items():
        if count > 1 or name not in free:
            raise InputError(f"The mapping gives the column {name!r} two roles.", field="mapping")
    if not any(tasks.values()):
        raise InputError("The mapping drops every column of answers.", field="mapping.drop")
    return {label: task for label, task in tasks.items() if task}


def _by_name(table: TextTable, prices: dict[str, float], field: str) -> Task:
    return {table.named(name, field): price for name, price in prices.items()}


def _mapped_task(table: TextTable, mapping: Mapping, label: str) -> Task:
    given, field = (mapping.tasks or {})[label], f"mapping.tasks.{label}"
    if isinstance(given, dict):
        return _by_name(table, given, field)
    if isinstance(given, str):
        # Q1 begins Q1_2 but not Q10_2.
        begins = re.compile(re.escape(folded(given)) + (r"(?!\d)" if given[-1].isdigit() else ""))
        names = [name for name in table.columns if begins.match(folded(name))]
        if isinstance(mapping.prices, list):
            names = _in_numbered_order([name for name in names if re.search(r"\d", name[len(given) :])])
    else:
        names = [table.named(name, field) for name in given]
    if isinstance(mapping.prices, list):
        if len(names) == len(mapping.prices):
            return dict(zip(names, mapping.prices, strict=True))
        raise InputError(
            f"The mapping lists {len(mapping.prices)} prices, but task {label!r} has {len(names)} columns.", field=field
        )
    stated = (
        [_by_name(table, mapping.prices, "mapping.prices")] if mapping.prices else priced_columns(names, table.labels)
    )
    prices = {name: price for found in stated for name, price in found.items() if name in names}
    if not names or len(prices) < len(names):
        lacking = f"no price for {table.listed(name for name in names if name not in prices)}" if names else "no column"
        raise InputError(f"Task {label!r} has {lacking}. Give each of its columns with its price.", field=field)
    return prices


def _by_order(table: TextTable, prices: list[float], free: list[str], dropped: set[str]) -> Task:
    """A list of prices is for the one run of numbered columns that is as long."""
    sizes: list[str] = []
    for names in (free, [name for name in table.columns if name in free or name in dropped]):
        numbered = [name for name in names if re.search(r"\d", name)]
        for family in (lambda name: re.sub(r"[\d.,_]+", "", name).lower(), _stem):
            runs = _grouped(numbered, family)
            matching = [run for run in runs if len(run) == len(prices)]
            if len(matching) == 1:
                return dict(zip(_in_numbered_order(matching[0]), prices, strict=True))
            sizes = (
                sizes if names is not free else [f"{len(run)} like {table.listed(run[:1])}" for run in runs if run[1:]]
            )
    raise InputError(
        f"The mapping lists {len(prices)} prices, which must match exactly one set of numbered columns. "
        f"The file has {', '.join(sizes) or 'none'}. Correct the list, give each price by its column's name, "
        "or name several sets under `tasks`.",
        field="mapping.prices",
    )


def _in_numbered_order(names: list[str]) -> list[str]:
    numbers = [[int(digits) for digits in re.findall(r"\d+", name)] for name in names]
    if numbers != sorted(numbers):
        raise InputError(
            f"The columns {listing(names, quoted)} are not in the order of their numbers, so a list of prices could "
            "mean either order. Give each price by its column's name.",
            field="mapping.prices",
        )
    return names


def _stem(name: str) -> str:
    """`Q3_1` and `Q3_2` have the stem `Q3`."""
    return re.sub(r"(?<![\d.,])[\d.,]+(?=\D*$)", "", as_written(name)).strip("_ -#")


def _grouped(names: list[str], by: Callable[[str], Hashable]) -> list[list[str]]:
    groups = defaultdict(list)
    for name in names:
        groups[by(name)].append(name)
    return list(groups.values())


def _tasks_in_header(table: TextTable, free: list[str], has_ids: bool) -> dict[str, Task]:
    blocks = priced_columns(free, table.labels)
    found = {name: price for block in blocks for name, price in block.items()}
    _refuse_unclear_header(table, free, found, has_ids)
    parts = [part for block in blocks for part in _split(table, block)]
    labels = [""] if len(parts) == 1 else _labels(table, parts)
    return {label: {name: found[name] for name in part} for label, part in zip(labels, parts, strict=True)}


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", AMOUNT.sub(" ", as_written(text)))


def _split(table: TextTable, block: dict[str, Written]) -> list[list[str]]:
    """Into tasks, if the prices start over just where the heading, the wording or the names change."""
    names = list(block)
    if rising(list(block.values())) or rising(list(block.values())[::-1]):
        return [names]
    words = {name: frozenset(_words(table.labels.get(name, name).lower())) for name in names}
    repeated = len({price.size for price in block.values()}) < len(block)
    for parts in (
        _grouped(names, table.headings.get),
        _by_wording(words),
        _by_wording({name: frozenset(filter(str.isalpha, found)) for name, found in words.items()}),
        _grouped(names, _stem),
    ):
        sizes = [[block[name].size for name in part] for part in parts]
        in_runs = [name for part in parts for name in part] == names and all(each == sorted(each) for each in sizes)
        if (repeated or in_runs) and len(parts) > 1 and all(len({*each}) == len(each) > 1 for each in sizes):
            return parts
    return [names]


def _by_wording(words: dict[str, frozenset[str]]) -> list[list[str]]:
    """A question worded like no other, as that for "free" often is, goes with the next of those most like it."""
    counts, names = Counter(words.values()), list(words)
    usual = [index for index, name in enumerate(names) if counts[words[name]] > 1]

    def wording(name: str) -> frozenset[str] | None:
        if counts[words[name]] > 1 or not usual:
            return words[name]
        own = names.index(name)
        return words[names[min(usual, key=lambda at: (-len(words[name] & words[names[at]]), at < own, abs(at - own)))]]

    return _grouped(names, wording)


def _labels(table: TextTable, parts: list[list[str]]) -> list[str]:
    """What the columns of each task have in common, and the other tasks' lack."""
    for texts in (
        table.headings,
        table.labels,
        {name: _stem(AMOUNT.sub("0", name)) for part in parts for name in part},
    ):
        common = []
        for part in parts:
            first, *others = (_words(texts.get(name, "")) for name in part)
            common.append([word for word in first if all(word in other for other in others)])
        if max(map(len, common)) > MOST_WORDS_IN_LABEL - 1:
            common = [[word for word in own if not all(word in other for other in common)] for own in common]
        labels = [" ".join(own[:MOST_WORDS_IN_LABEL]) for own in common]
        if all(labels) and len({*map(folded, labels)}) == len(parts):
            return labels
    raise InputError(
        f"The file holds several sets of price questions, beginning with {listing(part[0] for part in parts)}. "
        + SAY_TASKS,
        field="mapping.tasks",
    )


def _refuse_unclear_header(table: TextTable, free: list[str], found: dict[str, Written], has_ids: bool) -> None:
    if len(found) < 2:
        raise InputError(
            "Found neither columns named price and quantity nor prices in the header, "
            f"which is {table.listed(table.columns)}. In the mapping, name `price` and `quantity` for a long file, "
            'give `prices` for a wide one, or give "layout": "prices_down" for one with a row per price.',
            row=table.header_row,
            field="mapping",
        )
    bare = [price for name, price in found.items() if as_written(name) == price.number]
    if not has_ids and len(bare) == len(found) and not rising(bare) and len({*map(table.headings.get, found)}) == 1:
        raise InputError(
            f"The first row, {table.listed(found)}, looks like answers. Add a header with the prices.",
            row=table.header_row,
        )
    for position, name in enumerate(free):
        beside_prices = found.keys() & free[max(position - 1, 0) : position + 2]
        if name not in found and (LOOKS_PRICED.fullmatch(name) or (beside_prices and re.match(r"\W*\d", name))):
            raise InputError(
                f"The header {table.listed([name])} looks like a price but cannot be read as one. "
                "Correct it, or list it under `drop` in the mapping.",
                row=table.header_row,
                column=name,
            )
    # A bare 2019 among prices that are all far lower.
    years = [name for name in found if re.fullmatch(r"(19|20)\d\d", name)]
    if years and not any(re.match(r"\d{3}|\d+[.,]\d{3}$", found[name].number) for name in found.keys() - years):
        raise InputError(
            f"The header {years[0]!r} could be a price or a year. In the mapping, `drop` it or give `prices`.",
            row=table.header_row,
            column=years[0],
        )
