"""How figures and reports write numbers, names and settings."""

import math
from collections import Counter
from collections.abc import Iterable

from demandpool.demand.results.schema import Setting
from demandpool.labels import as_label
from demandpool.summaries import LEAST_DEFINED_SHARE

UNCONVERGED = "This fit did not converge, and its estimates may be wrong."
POPULATION, NEW_STUDY = "Population", "A new study"
MINUS = "\N{MINUS SIGN}"
INDEX_TITLES = {
    "intensity": "Intensity",
    "alpha": "Alpha",
    "pmax": "Pmax (typical buyer)",
    "omax": "Omax (typical buyer)",
    "market_pmax": "Pmax (market)",
    "market_omax": "Omax (market)",
    "breakpoint": "Breakpoint",
    "essential_value": "Essential value",
}


def number(value: float | None) -> str:
    """A count in full, and anything else to three significant figures."""
    if value is None:
        return "\N{EN DASH}"
    if isinstance(value, int) or value == 0:
        return f"{value:,.0f}".replace("-0", "0").replace("-", MINUS)
    power = math.floor(math.log10(abs(float(f"{value:.3g}"))))
    return (f"{value:,.{max(2 - power, 0)}f}" if -5 < power < 7 else f"{value:.2e}").replace("-", MINUS)


def with_interval(median: float | None, lower: float | None, upper: float | None) -> str:
    ends = "" if median is None or lower is upper is None else f" ({number(lower)} to {number(upper)})"
    return number(median) + ends


def percent(share: float) -> str:
    return f"{100 * share:g}%"


def joined(words: Iterable[str]) -> str:
    *first, last = list(words) or [""]
    return f"{', '.join(first)} and {last}" if first else last


def place(level: str, study: str | None) -> str:
    if study is None:
        return NEW_STUDY if level == "new_study" else POPULATION
    return f"{study} (study)" if study in (POPULATION, NEW_STUDY) else study


def subgroup(given: dict[str, float | str]) -> str:
    return ", ".join(f"{name} = {as_label(value)}" for name, value in given.items())


def setting_notes(setting: Setting, varied: str | None = None) -> list[str]:
    """`varied` is a covariate that the figure or table shows at several values."""
    given = {name: value for name, value in setting.given.items() if name != varied}
    notes = [f"For {subgroup(given)}."] if given else []
    if any(not any(term == name or term.startswith(f"{name}[") for name in setting.given) for term in setting.typical):
        which = "Other covariates" if setting.given else "Covariates"
        notes.append(f"{which} are those of the sample, and for a study those of its own participants.")
    return notes + price_list_note(setting)


def price_list_note(setting: Setting) -> list[str]:
    prices = ", ".join(map(as_label, setting.price_list or []))
    note = f"Stopping is for the price list {prices}. Unless a list is named, any other study shown has its own."
    return [note] * bool(prices)


def merged(reasons: Iterable[str]) -> dict[str, str]:
    """How to word each. Thirty studies would otherwise give thirty that differ only in their share of draws."""
    causes = {reason: reason.partition(" That is so in ")[0] for reason in reasons}
    counts, often = Counter(causes.values()), f" That is so in over {1 - LEAST_DEFINED_SHARE:.0%} of draws."
    return {reason: cause + often if counts[cause] > 1 else reason for reason, cause in causes.items()}
