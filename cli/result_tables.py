"""A demand fit as tables for a terminal."""

from collections.abc import Sequence

from analysis.indices import OF_SUBGROUPS
from analysis.labels import as_label, counted
from analysis.ledger import Exclusion
from analysis.results import DemandResult, IndexEstimate, Summary
from cli.display import number, say, show_table

BY_STUDY = ["intensity", "alpha", "pmax", "omax", "market_pmax", "market_omax", "breakpoint"]
MOST_SHOWN = 20


def _interval(summary: Summary) -> str:
    return "" if summary.median is None else f"{number(summary.lower)} to {number(summary.upper)}"


def _marked(index: IndexEstimate) -> str:
    return number(index.median) + "*" * index.beyond_prices


def show_result(result: DemandResult, exclusions: Sequence[Exclusion]) -> None:
    interval = f"{100 * result.spec.interval:g}% interval"
    _show_indices(result, interval)
    _show_subgroups(result)
    show_table(
        "Population parameters",
        ["Parameter", "Median", interval, "Meaning"],
        ([each.name, number(each.median), _interval(each), each.label] for each in result.parameters if not each.study),
    )
    ledger = result.ledger
    counts = [
        ("Sent", ledger.sent),
        *((f"Left out: {each.reason}", each) for each in ledger.left_out),
        ("Used", ledger.used),
    ]
    show_table(
        "Ledger",
        ["", "People", "Answers"],
        ([name, f"{each.participants:,}", f"{each.answers:,}"] for name, each in counts),
    )
    gone = [[each.study, each.id, each.reason] for each in exclusions if each.participant_left_out]
    more = f": the first {MOST_SHOWN}; --out writes them all" if len(gone) > MOST_SHOWN else ""
    show_table(f"People left out{more}", ["Study", "Id", "Reason"], gone[:MOST_SHOWN])
    found, dic = result.diagnostics, result.dic
    say(
        *result.notes,
        *found.problems,
        f"{'Converged' if found.converged else 'NOT CONVERGED'}: {counted(found.draws, 'draw')}, "
        f"largest R-hat {found.max_r_hat or float('nan'):.3f}, "
        f"least ESS {min(found.min_ess_bulk or 0, found.min_ess_tail or 0):,.0f}, {found.divergences:,} divergent. "
        f"Person effects were {'sampled directly' if found.method == 'direct' else 'integrated out'}.",
        f"DIC {dic.dic or float('nan'):,.1f}, with {number(dic.effective_parameters)} effective parameters.",
    )


def _show_subgroups(result: DemandResult) -> None:
    rows: dict[str, list[str]] = {}
    for index in result.subgroups:
        setting = ", ".join(f"{name} {as_label(value)}" for name, value in index.setting.given.items())
        rows.setdefault(setting, []).append(_marked(index))
    title = "Medians by subgroup, for a typical person who still buys"
    show_table(title, ["Subgroup", *OF_SUBGROUPS], ([setting, *cells] for setting, cells in rows.items()))


def _show_indices(result: DemandResult, interval: str) -> None:
    population = [index for index in result.indices if index.level == "population"]
    people, studies = result.ledger.used.participants, len(result.studies)
    show_table(
        f"Population: {counted(people, 'person', 'people')} in {counted(studies, 'study', 'studies')}",
        ["Index", "Median", interval, "Meaning"],
        ([index.name, _marked(index), _interval(index), index.label] for index in population),
    )
    remarks = [f"No {index.name}: {index.reason}" for index in population if index.reason]
    for index in population:
        if stopped := index.stopped_at_pmax:
            remarks.append(
                f"By pmax, {stopped.median:.0%} of people have stopped ({stopped.lower:.0%} to {stopped.upper:.0%})."
            )
    if typical := population[0].setting.typical:
        remarks.append(f"The typical person has {', '.join(f'{name} {number(x)}' for name, x in typical.items())}.")
    if listed := population[0].setting.price_list:
        remarks.append(f"Stopping is for the price list {', '.join(f'{price:g}' for price in listed)}.")
    if any(index.beyond_prices for index in result.indices):
        remarks.append("* rests on prices that were not asked.")
    say(*remarks, "")
    if studies > 1:
        rows: dict[str | None, dict[str, str]] = {}
        for index in result.indices:
            if index.level != "population":
                rows.setdefault(index.study, {})[index.name] = _marked(index)
        show_table(
            "Medians by study, each for its own participants",
            ["Study", *BY_STUDY],
            ([study or "(a new study)", *(row[name] for name in BY_STUDY)] for study, row in rows.items()),
        )
