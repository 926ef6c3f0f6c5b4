"""Prices written as text: `$0.25`, `25¢`, `0,25 €`, `Free`, or within a question."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from demandpool.errors import InputError, listing

NUMBER = r"(?:\d+(?:[.,'\u00a0\u202f]\d+)*|[.,]\d+)"
CURRENCIES = {
    "$": r"(?:us|ca?|au?|nz)?\$|usd|cad|aud|nzd|dollars?",
    "€": r"€|euros?|eur",
    "£": r"£|gbp|pounds?",
    "¥": r"¥|jpy|cny|yen",
    "₹": r"₹|inr",
    "kr": r"kr\.?|sek|nok|dkk",
    "CHF": r"chf",
}
MAJOR, MINOR = "|".join(CURRENCIES.values()), r"¢|cents?|cts?|c|pence|penny|p"
AMOUNT = re.compile(
    rf"(?<![a-z])(?P<before>{MAJOR})\s*(?P<first>{NUMBER})"
    rf"|(?<![\w.,])(?P<second>{NUMBER})\s*(?:(?P<after>{MAJOR})|(?P<minor>{MINOR}))(?![a-z])"
    r"|(?<![\w-])(?P<free>free|gratis|no cost)(?![\w-])",
    re.IGNORECASE,
)
TRIMMINGS = re.compile(r"^(price|cost|at)\b[\s:=]*|\s*(each|(per\s|/)\s*[a-z]+)\W*$", re.IGNORECASE)
PREFIXED = re.compile(r"(x|p|price|cost)[._ ]?((?:0|[1-9]\d*)(?:[.,]\d+)?)", re.IGNORECASE)
LOOKS_PRICED = re.compile(rf"[-+<>~]?\s*(({MAJOR})\s*\S{{0,2}}\d\S*|[\d.,]\S*\d\S*)\s*({MAJOR}|¢)?", re.IGNORECASE)
LEAST_SHARED_WORDS = 0.6


@dataclass(frozen=True)
class Written:
    """A price whose digits still wait for the file's decimal mark."""

    number: str
    divisor: int = 1
    currency: str | None = None


def _written(amount: re.Match[str]) -> Written:
    if amount["free"]:
        return Written("0")
    symbol = amount["before"] or amount["after"] or ""
    currency = next((name for name, forms in CURRENCIES.items() if re.fullmatch(forms, symbol, re.IGNORECASE)), None)
    return Written(amount["first"] or amount["second"], 100 if amount["minor"] else 1, currency)


def _amounts(text: str) -> list[Written]:
    """The distinct amounts in a text; `free ($0.00)` is one."""
    found = [_written(amount) for amount in AMOUNT.finditer(text)]
    return list(dict.fromkeys(each if each.number.strip("0.,") else Written("0") for each in found))


def written_price(text: str) -> Written | None:
    """The price, if the text is a price and nothing more."""
    text = TRIMMINGS.sub("", text).strip()
    if re.fullmatch(rf"{NUMBER}([eE][+-]?\d+)?", text):
        return Written(text)
    amounts = _amounts(text)
    rest = AMOUNT.sub("", text).strip(" ()[]-:/")
    if len(amounts) != 1:
        return None
    return amounts[0] if not rest or rest == amounts[0].number == "0" else None  # as in `0 (free)`


def priced_columns(names: list[str], labels: dict[str, str]) -> dict[str, Written]:
    """The columns whose names, or else whose questions, state a price."""
    for texts in ({name: name for name in names}, {name: labels[name] for name in names if name in labels}):
        plain = {name: price for name, text in texts.items() if (price := written_price(text))}
        for found in (plain, _prefixed(texts) | plain, _in_questions(texts) | plain):
            if len(found) > 1 and found.keys() >= plain.keys() and (found is not plain or len(plain) > 2):
                return {name: found[name] for name in names if name in found}
    return {}


def _prefixed(texts: dict[str, str]) -> dict[str, Written]:
    """`X0.25` and `price_0.5` are prices, but `price_1, price_2, price_3` only count the questions."""
    found = {name: match for name, text in texts.items() if (match := PREFIXED.fullmatch(text))}
    prefixes = {match[1].lower() for match in found.values()}
    if len(prefixes) != 1 or any(
        re.match(rf"{min(prefixes)}[._ ]?\d", texts[name], re.I) for name in texts.keys() - found
    ):
        return {}
    steps = [
        second - first for first, second in pairwise(float(match[2].replace(",", ".")) for match in found.values())
    ]
    counting = sum(step == 1 for step in steps) >= 0.8 * len(steps)
    return {} if counting or min(steps) <= 0 else {name: Written(match[2]) for name, match in found.items()}


def _in_questions(texts: dict[str, str]) -> dict[str, Written]:
    """Questions that are worded alike but for an amount. One that merely mentions money is not among them."""
    words = {name: frozenset(re.findall(r"[^\W\d_]+", AMOUNT.sub("", text).lower())) for name, text in texts.items()}
    amounts = {name: found for name, text in texts.items() if (found := _amounts(text)) and not written_price(text)}
    blocks = []
    while len(amounts) > 1:
        usual = Counter(words[name] for name in amounts).most_common(1)[0][0]
        alike = [name for name in amounts if len(words[name] & usual) >= LEAST_SHARED_WORDS * len(words[name] | usual)]
        blocks.append({name: amounts.pop(name) for name in alike})
    blocks = [block for block in blocks if len(block) > 1]
    if len(blocks) > 1:
        raise InputError(
            f"The file holds several sets of price questions, beginning with {listing(min(each) for each in blocks)}. "
            "Name the columns of one under `prices` in the mapping."
        )
    block = blocks[0] if blocks else {}
    # An amount in every question, such as a budget, is not the price.
    constant = {amount for amount in next(iter(block.values()), []) if all(amount in each for each in block.values())}
    own = {name: [amount for amount in found if amount not in constant] for name, found in block.items()}
    if unclear := [name for name, found in own.items() if len(found) > 1]:
        raise InputError(
            f"The question of column {unclear[0]!r} names more than one price. Give `prices` in the mapping.",
            column=unclear[0],
        )
    return {name: found[0] for name, found in own.items() if found}
