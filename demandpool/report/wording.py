"""How numbers and names are written, in the report, the dashboard and the terminal alike."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from pydantic import BaseModel

from demandpool.labels import as_label
from demandpool.summaries import LEAST_DEFINED_SHARE

UNCONVERGED = "This fit did not converge, and its estimates may be wrong."
POPULATION, NEW_STUDY = "Population", "A new study"
MINUS, NO_NUMBER = "\N{MINUS SIGN}", "\N{EN DASH}"


def number(value: float | None) -> str:
    """A count in full, and anything else to three significant figures."""
    if value is None or not math.isfinite(value):
        return NO_NUMBER
    if isinstance(value, int) or value == 0:
        return f"{value:,.0f}".replace("-0", "0").replace("-", MINUS)
    power = math.floor(math.log10(abs(float(f"{value:.3g}"))))
    return (f"{value:,.{max(2 - power, 0)}f}" if -5 < power < 7 else f"{value:.2e}").replace("-", MINUS)


def with_interval(median: float | None, lower: float | None, upper: float | None, starred: bool = False) -> str:
    ends = "" if median is None or lower is upper is None else f" ({number(lower)} to {number(upper)})"
    return number(median) + ends + ("*" if starred else "")


def percent(share: float) -> str:
    return f"{100 * share:g}%"


def joined(words: Iterable[str]) -> str:
    *first, last = list(words) or [""]
    return f"{', '.join(first)} and {last}" if first else last


def subgroup(given: dict[str, float | str]) -> str:
    return ", ".join(f"{name} = {as_label(value)}" for name, value in given.items())


def merged(reasons: Iterable[str]) -> dict[str, str]:
    """How to word each. Thirty studies would otherwise give thirty that differ only in their share of draws."""
    causes = {reason: reason.partition(" That is so in ")[0] for reason in reasons}
    counts, often = Counter(causes.values()), f" That is so in over {1 - LEAST_DEFINED_SHARE:.0%} of draws."
    return {reason: cause + often if counts[cause] > 1 else reason for reason, cause in causes.items()}


def medians(interval: float) -> str:
    return f"Posterior medians, with {percent(interval)} credible intervals in brackets."


def credible(interval: float) -> str:
    return f"Posterior medians with {percent(interval)} credible intervals."


def units_note(units: dict[str, str]) -> list[str]:
    stated = "; ".join(f"{name.replace('_', ' ')}: {value}" for name, value in units.items())
    return [f"Units, as stated with the data ({stated})."] if units else []


def software(result: Any, stan: bool = True, seeded: bool = True) -> str:
    used = f"demandpool {result.versions['demandpool']}"
    if stan and result.versions.get("cmdstan"):
        used += f" and CmdStan {result.versions['cmdstan']}"
    if seeded:
        used += f", with random seed {result.spec.seed}"
    return f"The analysis used {used}."


def effect_name(name: str, term: str | None) -> str:
    return f"{name} of {term}" if term else name


def match_in_words(name: str, match: BaseModel) -> str:
    tests = [
        " or ".join(map(as_label, value)) if test == "one_of" else f"{test.replace('_', ' ')} {as_label(value)}"
        for test, value in match.model_dump(exclude_none=True).items()
    ]
    return f"{name} was {' and '.join(tests)}"


def filter_sentences(where: dict[str, Any]) -> Iterator[str]:
    if where:
        yield f"Only data in which {joined(match_in_words(*each) for each in where.items())} were used."
