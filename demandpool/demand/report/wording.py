"""What a demand fit's indices, levels and settings are called."""

from demandpool.demand.results.schema import Setting
from demandpool.labels import as_label
from demandpool.report.wording import NEW_STUDY, POPULATION, subgroup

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
