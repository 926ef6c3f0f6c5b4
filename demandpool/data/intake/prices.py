"""Prices written as text: `$0.25`, `25¢`, `0,25 €`, `Free`, or within a question."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from demandpool.data.intake.currencies import LETTERED, UNMISTAKABLE, currency_of
from demandpool.data.intake.names import as_written
from demandpool.data.intake.numbers import LOOKALIKES
from demandpool.errors import InputError, listing

NUMBER = r"(?:\d+(?:[.,'\u00a0\u202f]\d+)*|[.,]\d+)"
MINOR = r"¢|cents?|cts?|c|pence|penny|p"
AMOUNT = re.compile(
    rf"(?P<before>(?<![a-z])(?:{UNMISTAKABLE})|(?<!\w)(?:{LETTERED}))\s*(?P<first>{NUMBER})"
    rf"|(?<![^\W_])(?<![.,])(?P<second>{NUMBER})\s*(?:(?P<after>{UNMISTAKABLE}|{LETTERED})|(?P<minor>{MINOR}))(?![a-z])"
    r"|(?<![^\W_])(?<!-)(?P<free>free|gratis|no cost)(?![^\W_]|-)",
    re.IGNORECASE,
)
TRIMMINGS = re.compile(r"^(price|cost|at)\b[\s:=]*|\s*(each|(per\s|/)\s*[a-z]+)\W*$", re.IGNORECASE)
PREFIXED = re.compile(r"(x|p|price|cost)[._ ]?((?:0|[1-9]\d*)(?:[.,]\d+)?)", re.IGNORECASE)
IN_TASK = re.compile(r"(.*?[^\W_])[._ ]?(?<![\d.,])((?:0|[1-9]\d*)(?:[.,]\d+)?)")
LOOKS_PRICED = re.compile(
    rf"[-+<>~]?\s*(({UNMISTAKABLE})\s*\S{{0,2}}\d\S*|[\d.,]\S*\d\S*)\s*({UNMISTAKABLE}|¢)?", re.IGNORECASE
)
PLAIN_CHARACTERS = str.maketrans(LOOKALIKES)
FEWEST_PRICES_BESIDE_A_TASK = 3
LEAST_SHARED_WORDS, LEAST_SHARED_IF_FREE = 0.6, 0.35


@dataclass(frozen=True)
class Written:
    """A price whose digits still wait for the file's decimal mark."""

    number: str
    divisor: int = 1
    currency: str | None = None
    lettered: bool = False  # as R5 is, which may be five rand or the fifth rat

    @property
    def size(self) -> float:
        """Near enough to put prices in order."""
        digits = re.sub(r"[^\d.,eE+-]|[.,](?=.*[.,])|(?<=[1-9]),(?=\d{3}$)|(?<=\d0),(?=\d{3}$)", "", self.number)
        return float(digits.replace(",", ".")) / self.divisor


def rising(prices: Sequence[Written | None]) -> bool:
    return all(first and second and first.size < second.size for first, second in pairwise(prices))


def _counting(prices: Sequence[Written]) -> bool:
    """Whether the numbers may only count questions."""
    steps = [second.size - first.size for first, second in pairwise(prices)]
    return sum(step == 1 for step in steps) >= 0.8 * len(steps)


def _written(amount: re.Match[str]) -> Written:
    if amount["free"]:
        return Written("0")
    symbol = amount["before"] or amount["after"] or ""
    lettered = bool(symbol) and not re.fullmatch(UNMISTAKABLE, symbol, re.IGNORECASE)
    return Written(amount["first"] or amount["second"], 100 if amount["minor"] else 1, currency_of(symbol), lettered)


def amounts_in(text: str) -> list[Written]:
    """The distinct amounts in a text; `free ($0.00)` is one."""
    found = [_written(amount) for amount in AMOUNT.finditer(text)]
    return list(dict.fromkeys(each if each.number.strip("0.,") or each.lettered else Written("0") for each in found))


def written_price(text: str) -> Written | None:
    """The price, if the text is a price and nothing more."""
    text = TRIMMINGS.sub("", text.translate(PLAIN_CHARACTERS)).strip()
    if re.fullmatch(rf"{NUMBER}([eE][+-]?\d+)?", text):
        return Written(text)
    amounts = amounts_in(text)
    rest = AMOUNT.sub("", text).strip(" ()[]-:/")
    if len(amounts) != 1:
        return None
    return amounts[0] if not rest or rest == amounts[0].number == "0" else None  # as in `0 (free)`


def priced_columns(names: list[str], labels: dict[str, str]) -> list[dict[str, Written]]:
    """The columns whose names, or else whose questions, state a price: a set for each way of asking."""
    written = {name: as_written(name) for name in names}
    for texts in (written, {name: labels[name] for name in names if name in labels}):
        plain = _without_items({name: price for name, text in texts.items() if (price := written_price(text))}, texts)
        found = plain if len(plain) > 2 else _prefixed(texts) | plain
        blocks = [found] if len(found) > 1 else _in_questions(texts)
        if len(blocks) == 1:
            return [{name: price for name in names if (price := blocks[0].get(name, plain.get(name)))}]
        if blocks and (plain or min(map(len, blocks)) < FEWEST_PRICES_BESIDE_A_TASK):
            raise InputError(
                f"The file holds several sets of price questions, beginning with {listing(map(min, blocks))}. "
                "Name the columns of one under `prices` in the mapping, or those of each under `tasks`."
            )
        if blocks:
            return sorted(blocks, key=lambda block: names.index(next(iter(block))))
    return _after_task_names(written)


def _without_items(found: dict[str, Written], texts: dict[str, str]) -> dict[str, Written]:
    """`R1, R2, R3` and `SOS1, SOS2` name items, though `R5, R10, R20` and `ZAR 1, ZAR 2` are prices."""
    glued = defaultdict(list)
    for name, price in found.items():
        if price.lettered and re.search(r"[A-Za-z]\d|\d[A-Za-z]", texts[name]):
            glued[price.currency].append(name)
    beside_others = any(price.size and not price.lettered for price in found.values())
    items = {name for run in glued.values() if beside_others or _counting([found[at] for at in run]) for name in run}
    return {name: price for name, price in found.items() if name not in items}


def _after_task_names(texts: dict[str, str]) -> list[dict[str, Written]]:
    """`pre_0, pre_0.5, ... post_0, post_0.5`. Whole numbers alone could be months, unless the names say price."""
    runs: dict[str, dict[str, Written]] = defaultdict(dict)
    for name, text in texts.items():
        if match := IN_TASK.fullmatch(text):
            runs[match[1].lower()][name] = Written(match[2])
    tasks = []
    for start, run in runs.items():
        prices = list(run.values())
        priced = re.search("price|cost", start) or any(0 < price.size < 1 for price in prices)
        if priced and len(run) >= FEWEST_PRICES_BESIDE_A_TASK and rising(prices) and not _counting(prices):
            tasks.append(run)
    return tasks if len(tasks) > 1 else []


def _prefixed(texts: dict[str, str]) -> dict[str, Written]:
    """`X0.25` and `price_0.5` are prices, but `price_1, price_2, price_3` only count the questions."""
    found = {name: match for name, text in texts.items() if (match := PREFIXED.fullmatch(text))}
    prefixes = {match[1].lower() for match in found.values()}
    if len(prefixes) != 1 or any(
        re.match(rf"{min(prefixes)}[._ ]?\d", texts[name], re.I) for name in texts.keys() - found
    ):
        return {}
    prices = {name: Written(match[2]) for name, match in found.items()}
    return prices if rising([*prices.values()]) and not _counting([*prices.values()]) else {}


def _in_questions(texts: dict[str, str]) -> list[dict[str, Written]]:
    """Questions that are worded alike but for an amount. One that merely mentions money is not among them."""
    words = {name: frozenset(re.findall(r"[^\W\d_]+", AMOUNT.sub("", text).lower())) for name, text in texts.items()}
    amounts = {name: found for name, text in texts.items() if (found := amounts_in(text)) and not written_price(text)}
    free = [name for name, found in amounts.items() if found == [Written("0")]]

    def shared(first: frozenset[str], second: frozenset[str]) -> float:
        return len(first & second) / len(first | second) if first != second else 1

    blocks, left = [], dict(amounts)
    while len(left) > 1:
        usual = Counter(words[name] for name in left).most_common(1)[0][0]
        alike = [name for name in left if shared(words[name], usual) >= LEAST_SHARED_WORDS]
        blocks.append({name: left.pop(name) for name in alike})
    priced = [_without_items(_own_amounts(block), texts) for block in blocks if len(block) > 1]
    priced = [block for block in priced if any(price.size for price in block.values()) and len(block) > 1]
    # The question for "free" is often worded otherwise. It joins the set most like it that lacks one.
    for name in (name for name in free if not any(name in block for block in priced)):
        lacking = [block for block in priced if _lacks_free(block)]
        likeness = [max(shared(words[name], words[other]) for other in block) for block in lacking]
        if max(likeness, default=0) >= LEAST_SHARED_IF_FREE:
            lacking[likeness.index(max(likeness))][name] = Written("0")
    return [{name: block[name] for name in texts if name in block} for block in priced]


def _lacks_free(block: dict[str, Written]) -> bool:
    counts = Counter(price.size for price in block.values())
    return counts[0] < max(counts.values())


def _own_amounts(block: dict[str, list[Written]]) -> dict[str, Written]:
    # An amount in every question, such as a budget, is not the price.
    constant = {amount for amount in next(iter(block.values())) if all(amount in each for each in block.values())}
    own = {name: [amount for amount in found if amount not in constant] for name, found in block.items()}
    if unclear := [name for name, found in own.items() if len(found) > 1]:
        raise InputError(
            f"The question of column {unclear[0]!r} names more than one price. Give `prices` in the mapping.",
            column=unclear[0],
        )
    return {name: found[0] for name, found in own.items() if found}
