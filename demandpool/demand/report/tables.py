"""The tables of a demand fit. `parameters`, `studies` and `subgroups` are the paper's Tables 3, 4 and 5."""

from collections.abc import Iterable, Sequence

import numpy as np

from demandpool.data.covariates import PARTS
from demandpool.demand.model.structure import Study
from demandpool.demand.report.wording import INDEX_UNITS, index_titles, place, price_list_note, setting_notes
from demandpool.demand.results.indices import LABELS, indices
from demandpool.demand.results.schema import IndexEstimate
from demandpool.demand.results.views import NO_AMOUNTS, views
from demandpool.finished import Fit
from demandpool.labels import as_label
from demandpool.report.table import Cell, Estimate, Styled, Table
from demandpool.report.tables import parameters_table
from demandpool.report.wording import joined, medians, subgroup, units_note
from demandpool.summaries import summarise

MOST_WITH_MARKET = 16  # subgroups; each costs an integral for every draw and price
STOPPED_AT_PMAX = "Share stopped by Pmax (typical buyer)"


def sample_table(studies: Sequence[Study], estimates: Iterable[IndexEstimate] = ()) -> Table:
    means = {each.study: each.setting.typical for each in estimates if each.level != "new_study"}
    terms = list(means.get(None, {}))

    counts = ["participants", "tasks"] if any(each.tasks > each.participants for each in studies) else ["participants"]

    def row(label: str, study: str | None, among: Sequence[Study]) -> list[Cell]:
        prices = {price for each in among for price in each.prices}
        sizes = (sum(getattr(each, name) for each in among) for name in counts)
        ends = (Styled(price, ",g") for price in (min(prices), max(prices)))
        return [label, *sizes, len(prices), *ends, *(round(means[study][term], 12) + 0.0 for term in terms)]

    rows = [row(each.name, each.name, [each]) for each in studies]
    if len(studies) > 1:
        rows.append(row("All studies", None, studies))
    columns = [
        "Study",
        *map(str.capitalize, counts),
        "Prices",
        "Lowest price",
        "Highest price",
        *(f"Mean of {x}" for x in terms),
    ]
    notes = ["The mean of a level, or of a 0/1 covariate, is its share."] if terms else []
    if "tasks" in counts:
        notes.append(
            "A task is one participant's answers under one condition." + (" Means are over tasks." if terms else "")
        )
    return Table("The sample", columns, rows, notes)


def parameters(fit: Fit) -> Table:
    result = fit.parsed
    notes = [
        medians(result.spec.interval),
        "SD is the posterior standard deviation, and ESS the effective sample size.",
    ]
    if result.ledger.used.repeated:
        notes.append("Sigma is between people in any one task, and includes Sigma_person.")
    if centres := {name: centre for name, centre in result.covariate_centres.items() if centre}:
        notes.append(f"Intercepts are at {', '.join(f'{name} = {value:.3g}' for name, value in centres.items())}.")
    return parameters_table("Population parameters", (each for each in result.parameters if not each.study), notes)


def reliability(fit: Fit) -> Table:
    result, rows = fit.parsed, list[list[Cell]]()
    found = {each.name: each for each in result.parameters}
    for at, (part, title) in enumerate(zip(PARTS, ["Stopping (probit)", "Log intensity", "Log alpha"], strict=True)):
        if share := found.get(f"reliability_{part}"):
            draws = fit.posterior.draws
            whole, shared = draws.covariance[:, at, at], draws.person_covariance[:, at, at]
            sds = (summarise(np.sqrt(variance), result.spec.interval) for variance in (shared, whole - shared))
            rows.append([title, Estimate.of(share), *map(Estimate.of, sds)])
    notes = [
        medians(result.spec.interval),
        "Each effect on a task is a part that all of that person's tasks share, plus a part of the task's own. "
        "Reliability is the shared part's share of the variance, and so the correlation between two tasks of one "
        "person. It leaves out what the covariates and the study explain, and the noise of single answers.",
    ]
    columns = ["Effect on", "Reliability", "SD of the shared part", "SD of a task's own part"]
    return Table("Test-retest reliability", columns, rows, notes)


def studies(fit: Fit) -> Table:
    result = fit.parsed
    labels = {each.name: each.label for each in result.parameters if each.study}
    found = {(each.study, each.name): each for each in result.parameters if each.name in labels}
    rows: list[list[Cell]] = [
        [place("population", study), *(Estimate.of(found[study, name]) for name in labels)]
        for study in [*(each.name for each in result.studies), None]
        if labels
    ]
    notes = [
        medians(result.spec.interval),
        "These are one-step estimates; a two-step fit sets both kinds side by side.",
    ]
    if moderators := [term.name for term in fit.posterior.model.terms if term.moderator]:
        notes.append(f"A study's value is without the effect of its {joined(moderators)}.")
    return Table("Parameters by study", ["Study", *labels.values()], rows, notes)


def _index_table(title: str, first: str, groups: dict[str, list[IndexEstimate]], notes: list[str]) -> Table:
    titles = index_titles(each.name for found in groups.values() for each in found if each.reason != NO_AMOUNTS)
    rows: list[list[Cell]] = []
    for label, found in groups.items():
        by_name = {each.name: each for each in found}
        stopped = [Estimate.of(each.stopped_at_pmax) for each in found if each.name == "pmax" and "pmax" in titles]
        rows.append([label, *(Estimate.of(by_name[name]) for name in titles), *stopped])
    meanings = " ".join(f"{titles[name]}: {LABELS[name][0].lower()}{LABELS[name][1:]}." for name in titles)
    columns = [first, *titles.values(), *([STOPPED_AT_PMAX] if "pmax" in titles else [])]
    return Table(title, columns, rows if titles else [], [*notes, meanings])


def population(fit: Fit) -> Table:
    found = {each.name: each for each in fit.parsed.indices if each.level == "population"}
    rows: list[list[Cell]] = []
    for name, title in index_titles(name for name in found if found[name].reason != NO_AMOUNTS).items():
        rows.append([title, Estimate.of(found[name]), LABELS[name]])
        if stopped := found[name].stopped_at_pmax:
            rows.append([STOPPED_AT_PMAX, Estimate.of(stopped), "That Pmax ignores those who have stopped"])
    notes = [medians(fit.parsed.spec.interval), *setting_notes(found["pmax"].setting)]
    if fit.parsed.ledger.used.repeated:
        notes.append("These are over all tasks, and so mix the conditions as the sample does.")
    notes += [INDEX_UNITS, *units_note(fit.parsed.units)]
    return Table("The population's demand indices", ["Index", "Estimate", "Meaning"], rows, notes)


def by_level(fit: Fit) -> Table:
    groups: dict[str, list[IndexEstimate]] = {}
    for each in fit.parsed.indices:
        if each.level == "population" or len(fit.parsed.studies) > 1:
            groups.setdefault(place(each.level, each.study), []).append(each)
    notes = [medians(fit.parsed.spec.interval), *setting_notes(fit.parsed.indices[0].setting)]
    return _index_table("Demand indices by study", "Study", groups, notes)


def subgroups(fit: Fit, names: Sequence[str] = tuple(LABELS)) -> Table:
    """Of many subgroups, only the indices that are stored."""
    groups: dict[str, list[IndexEstimate]] = {}
    for each in fit.parsed.subgroups:
        groups.setdefault(subgroup(each.setting.given), []).append(each)
    for found in groups.values() if len(groups) <= MOST_WITH_MARKET else ():
        given = [(name, as_label(value)) for name, value in found[0].setting.given.items()]
        computed = indices(views(fit.posterior, "population", None, given)[0], [*names, "pmax"])
        found[:] = [each for each in computed if each.name in names]
    notes = [medians(fit.parsed.spec.interval), "For the population, with any other covariates as in the sample."]
    notes += [note for each in fit.parsed.subgroups[:1] for note in price_list_note(each.setting)]
    return _index_table("Demand indices by subgroup", "Subgroup", groups, notes)


def heterogeneity(fit: Fit) -> Table:
    rows: list[list[Cell]] = [
        [
            each.label,
            *map(Estimate.of, (each.population, each.between_study_sd, each.share_of_variance, each.new_study)),
        ]
        for each in fit.parsed.heterogeneity
    ]
    notes = [
        medians(fit.parsed.spec.interval),
        "The share is that of studies in the variance between studies and between people together, where people vary. "
        "The interval for a new study is a prediction interval.",
    ]
    columns = ["Parameter", "Population", "Between-study SD", "Share of variance", "A new study"]
    return Table("Heterogeneity between studies", columns, rows, notes)
