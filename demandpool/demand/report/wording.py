"""What a demand fit's indices, levels and settings are called."""

from collections.abc import Iterable

from demandpool.demand.results.indices import OF_STOPPING
from demandpool.demand.results.schema import Setting
from demandpool.labels import as_label
from demandpool.report.wording import NEW_STUDY, POPULATION, subgroup

INDEX_TITLES = {
    "intensity": "Intensity (typical buyer)",
    "median_pmax": "Pmax (median)",
    "median_omax": "Omax (median)",
    "breakpoint": "Breakpoint",
    "alpha": "Alpha",
    "market_intensity": "Intensity (market)",
    "market_pmax": "Pmax (market)",
    "market_omax": "Omax (market)",
    "pmax": "Pmax (typical buyer)",
    "omax": "Omax (typical buyer)",
    "essential_value": "Essential value",
}
LEADING_INDICES = list(INDEX_TITLES)[:5]  # what most papers report
INDEX_UNITS = "Intensity is a quantity, Pmax and the breakpoint are prices, Omax is spending, and alpha is per price."


def leading_indices(stopping_only: bool | None) -> list[str]:
    return list(OF_STOPPING) if stopping_only else LEADING_INDICES


def index_titles(names: Iterable[str]) -> dict[str, str]:
    """Of those that a fit has, in the order in which a reader needs them. Earlier releases stored fewer."""
    present = set(names)
    return {name: title for name, title in INDEX_TITLES.items() if name in present}


def place(level: str, study: str | None) -> str:
    if study is None:
        return NEW_STUDY if level == "new_study" else POPULATION
    return f"{study} (study)" if study in (POPULATION, NEW_STUDY) else study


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
    return [note] if prices else []
