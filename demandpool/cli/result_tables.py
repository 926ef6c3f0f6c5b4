"""A demand fit as tables for a terminal."""

from collections.abc import Iterator, Sequence

from demandpool.cli.display import interval, number, say, show_table, with_interval
from demandpool.data.ledger import Exclusion, Ledger
from demandpool.demand.results.indices import OF_SUBGROUPS
from demandpool.demand.results.schema import DemandResult, IndexEstimate
from demandpool.labels import as_label, counted

BY_STUDY = ["intensity", "alpha", "pmax", "omax", "market_pmax", "market_omax", "breakpoint"]
MOST_SHOWN = 20


def _marked(index: IndexEstimate) -> str:
    return number(index.median) + "*" * index.beyond_prices


def show_result(result: DemandResult, exclusions: Sequence[Exclusion]) -> None:
    heading = f"{100 * result.spec.interval:g}% interval"
    _show_indices(result, heading)
    _show_subgroups(result)
    show_table(
        "Population parameters",
        ["Parameter", "Median", heading, "Meaning"],
        ([each.name, number(each.median), interval(each), each.label] for each in result.parameters if not each.study),
    )
    show_table(
        "Heterogeneity",
        ["Parameter", "Between-study SD", "Share of variance", "In a new study"],
        (
            [each.name, *map(with_interval, (each.between_study_sd, each.share_of_variance, each.new_study))]
            for each in result.heterogeneity
        ),
    )
    show_ledger(result.ledger)
    gone = [[each.study, each.id, each.reason] for each in exclusions if each.participant_left_out]
    more = f": the first {MOST_SHOWN}; --out writes them all" if len(gone) > MOST_SHOWN else ""
    show_table(f"People left out{more}", ["Study", "Id", "Reason"], gone[:MOST_SHOWN])
    found, dic = result.diagnostics, result.dic
    say(
        *_findings(result),
        *result.notes,
        *found.problems,
        f"{'Converged' if found.converged else 'NOT CONVERGED'}: {counted(found.draws, 'draw')}, "
        f"largest R-hat {found.max_r_hat or float('nan'):.3f}, "
        f"least ESS {min(found.min_ess_bulk or 0, found.min_ess_tail or 0):,.0f}, {found.divergences:,} divergent. "
        f"Person effects were {'sampled directly' if found.method == 'direct' else 'integrated out'}.",
        f"DIC {dic.dic or float('nan'):,.1f}, with {number(dic.effective_parameters)} effective parameters.",
    )


def show_ledger(ledger: Ledger) -> None:
    counts = [("Sent", ledger.sent), *((f"Left out: {each.reason}", each) for each in ledger.left_out)]
    rows = ([name, f"{each.participants:,}", f"{each.answers:,}"] for name, each in [*counts, ("Used", ledger.used)])
    show_table("Ledger", ["", "People", "Answers"], rows)


def _findings(result: DemandResult) -> Iterator[str]:
    yield from result.checks.statements if result.checks else []
    by_finding: dict[str, list[str]] = {}
    for each in result.prior_sensitivity:
        if each.finding:
            by_finding.setdefault(each.finding, []).append(each.name + (f" of {each.term}" if each.term else ""))
    yield from (f"By power-scaling, {finding}: {', '.join(names)}." for finding, names in by_finding.items())
    if outliers := result.outliers:
        people, answers = counted(outliers.participants, "person", "people"), counted(outliers.answers, "answer")
        yield f"Outlying: {people} and {answers}. They stay in the fit; --out writes who they are."
    if (loo := result.loo) and loo.elpd is not None:
        yield f"Leave-one-participant-out elpd {loo.elpd:,.1f}, with a standard error of {loo.se:,.1f}."


def _show_subgroups(result: DemandResult) -> None:
    rows: dict[str, list[str]] = {}
    for index in result.subgroups:
        setting = ", ".join(f"{name} {as_label(value)}" for name, value in index.setting.given.items())
        rows.setdefault(setting, []).append(_marked(index))
    title = "Medians by subgroup, for a typical person who still buys"
    show_table(title, ["Subgroup", *OF_SUBGROUPS], ([setting, *cells] for setting, cells in rows.items()))


def _show_indices(result: DemandResult, heading: str) -> None:
    population = [index for index in result.indices if index.level == "population"]
    people, studies = result.ledger.used.participants, len(result.studies)
    show_table(
        f"Population: {counted(people, 'person', 'people')} in {counted(studies, 'study', 'studies')}",
        ["Index", "Median", heading, "Meaning"],
        ([index.name, _marked(index), interval(index), index.label] for index in population),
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
