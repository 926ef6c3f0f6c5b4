"""Tables of groups: those that a question asks for, and the report's for each categorical covariate."""

from collections.abc import Iterator, Sequence
from math import prod

from demandpool.demand.report.wording import INDEX_TITLES, index_titles, leading_indices, place
from demandpool.demand.results.groups import MOST_GROUPS, GroupRow, GroupsAnswer
from demandpool.demand.results.questions import GroupsQuestion
from demandpool.finished import Fit
from demandpool.labels import as_label
from demandpool.report.table import Cell, Estimate, Styled, Table
from demandpool.report.wording import joined, medians, subgroup

MOST_LEVELS_WITH_ALL_PAIRS = 4


def groups_tables(answer: GroupsAnswer, estimates: str) -> Iterator[Table]:
    """`estimates` says what the numbers are."""
    notes = [estimates, _for_whom(answer)]
    yield _levels(answer.rows, f"Demand indices by {joined(answer.by)}", notes)
    yield _comparisons(answer.rows, notes)


def levels_table(fit: Fit) -> Table:
    rows, notes = fit.derived(_for_the_report)
    return _levels(rows, "Demand indices at each level of each covariate", notes)


def comparisons_table(fit: Fit) -> Table:
    return _comparisons(*fit.derived(_for_the_report))


def _for_the_report(fit: Fit) -> tuple[list[GroupRow], list[str]]:
    """Each covariate with levels and each pair that interact, for as long as the groups are few enough."""
    model, room, rows = fit.posterior.model, MOST_GROUPS, list[GroupRow]()
    notes = [medians(fit.parsed.spec.interval)]
    for by in (each for each in model.classifications() if len(each) <= 2):
        sizes = [len(model.levels()[name]) for name in by]
        if prod(sizes) > room:
            notes.append(f"There are too many groups to show those by {joined(by)}. The `groups` question gives them.")
            continue
        room -= prod(sizes)
        few = max(sizes) <= MOST_LEVELS_WITH_ALL_PAIRS
        answer = GroupsQuestion(
            by=by, name=leading_indices(model.stopping_only), pairs="all" if few else "first"
        ).answer(fit)
        rows += answer.rows
        notes.append(_for_whom(answer))
        if not few:
            notes.append("Many levels are compared only with the first. The `groups` question gives every pair.")
    return rows, notes


def _for_whom(answer: GroupsAnswer) -> str:
    where = ", ".join(filter(None, [place(answer.level, answer.study), subgroup(answer.given)]))
    prices = f" People stop on the prices {joined(map(as_label, answer.price_list))}." if answer.price_list else ""
    return f"{where}, with any other covariates as in the sample.{prices}"


def _levels(rows: Sequence[GroupRow], title: str, notes: list[str]) -> Table:
    titles, groups = index_titles(row.name for row in rows), dict[str, dict[str, Estimate]]()
    for row in rows:
        if row.kind == "level":
            groups.setdefault(subgroup(row.group), {})[row.name] = Estimate.of(row)
    cells: list[list[Cell]] = [[label, *(own[name] for name in titles)] for label, own in groups.items()]
    return Table(title, ["Group", *titles.values()], cells, notes)


def _comparisons(rows: Sequence[GroupRow], notes: list[str]) -> Table:
    compared = [row for row in rows if row.kind != "level"]
    cells: list[list[Cell]] = [
        [_against(row), INDEX_TITLES[row.name], Estimate.of(row), Styled(row.probability, ".3f"), Estimate.of(ratio)]
        for row, ratio in zip(compared[::2], compared[1::2], strict=True)
    ]
    notes = [*notes, "P(> 0) is the probability that the difference is above 0. None is adjusted for the others."]
    if any(row.kind == "ratio_of_ratios" for row in rows):
        notes.append("Where two comparisons are crossed, these are a difference of differences and a ratio of ratios.")
    return Table(
        "Differences between groups", ["Comparison", "Index", "Difference", "P(> 0)", "Ratio"], cells, notes, keys=2
    )


def _against(row: GroupRow) -> str:
    same = {name: level for name, level in row.group.items() if level == row.versus[name]}
    changes = [
        f"{name} = {as_label(level)} against {as_label(row.versus[name])}"
        for name, level in row.group.items()
        if name not in same
    ]
    if len(changes) > 1:
        return " \N{MULTIPLICATION SIGN} ".join(f"({each})" for each in changes)
    return f"{changes[0]}, at {subgroup(same)}" if same else changes[0]
