"""How classic fits are shown."""

from collections.abc import Iterator

from demandpool.classic.spec import FEWEST_IN_A_GROUP, ClassicCurve, ClassicGroup, ClassicPerson, ClassicResult
from demandpool.demand.describing import DESCRIPTIVE_ANSWERS
from demandpool.demand.report.methods import data_sentences
from demandpool.finished import Fit
from demandpool.labels import condition_in_words, counted
from demandpool.report.descriptives import DESCRIPTIVE_TABLES
from demandpool.report.figures.catalogue import Figure
from demandpool.report.figures.intervals import Panel, Row, draw_intervals
from demandpool.report.figures.options import Layout, PersonOptions
from demandpool.report.figures.people import Document, PersonFigure, identity, not_shown, scatter
from demandpool.report.figures.style import Drawing
from demandpool.report.presentation import Presentation
from demandpool.report.table import Cell, Estimate, Styled, Table
from demandpool.report.tables import ledger_table, tables_of
from demandpool.report.wording import joined, percent, software, units_note
from demandpool.summaries import Summary

EQUATIONS = {
    "exponential": "Hursh and Silberberg's exponential equation, which leaves out zeros,",
    "exponentiated": "The exponentiated equation of Koffarnus and colleagues",
    "simplified": "The simplified exponential equation, which has no k,",
}
CHOICES_OF_K = {
    "range": "set from the range of the means",
    "shared": "fitted, as one value for all",
    "fitted": "fitted for each curve",
}
FITTED_TO = {"mean": "the means", "pooled": "all answers"}
CURVE_COLUMNS = ["Q0", "Alpha", "k", "Pmax", "Omax", "Essential value", "R²"]


def _peak_and_fit(curve: ClassicCurve) -> list[Cell]:
    beyond = bool(curve.pmax_beyond_prices)
    peaks = [
        Estimate(peak, reason=curve.reason if peak is None else None, beyond_prices=beyond)
        for peak in (curve.pmax, curve.omax)
    ]
    return [curve.k, *peaks, curve.essential_value, curve.r_squared]


def _whose(curve: ClassicGroup) -> str:
    return ", ".join(filter(None, [curve.group or "Everyone", condition_in_words(curve.condition)]))


def _groups_table(fit: Fit) -> Table:
    result: ClassicResult = fit.parsed
    rows: list[list[Cell]] = [
        [
            _whose(each),
            FITTED_TO[each.method],
            each.participants,
            Estimate(each.q0, each.q0_lower, each.q0_upper, each.q0_se, each.reason if each.q0 is None else None),
            Estimate(each.alpha, each.alpha_lower, each.alpha_upper, each.alpha_se),
            *_peak_and_fit(each),
        ]
        for each in result.groups
    ]
    note = f"Least-squares estimates, with {percent(result.spec.interval)} confidence intervals in brackets."
    return Table(
        "Group curves",
        ["Group", "Fitted to", "People", *CURVE_COLUMNS],
        rows,
        [note, *units_note(result.units)],
        keys=2,
    )


def _tests_table(fit: Fit) -> Table:
    result: ClassicResult = fit.parsed
    rows: list[list[Cell]] = [
        [
            each.group or condition_in_words(each.condition) or "Everyone",
            f"{len(each.curves)} {each.among}",
            FITTED_TO[each.method],
            {"alpha": "Alpha", "q0": "Q0"}[each.parameter],
            each.shared,
            each.f,
            each.df,
            each.residual_df,
            Styled(each.p, "p"),
        ]
        for each in result.tests
    ]
    columns = ["Within", "Across", "Fitted to", "Parameter", "Shared value", "F", "df", "Residual df", "p"]
    note = "Extra-sum-of-squares tests, which take the points as independent. A small p speaks against one value."
    return Table("One alpha, or one Q0, for several curves", columns, rows, [note], keys=4)


def _terminal(fit: Fit) -> list[Table]:
    rows = [
        [each.study, each.id, condition_in_words(each.condition), each.q0, each.alpha, *_peak_and_fit(each)]
        for each in map(ClassicPerson.model_validate, fit.people)
    ]
    title = counted(len({(each["study"], each["id"]) for each in fit.people}), "person", "people")
    curves = Table(title, ["Study", "Id", "Condition", *CURVE_COLUMNS], rows, keys=3, most_shown=50)
    return [curves, *tables_of(fit, "indices", "tests", "ledger").values()]


def _draw_groups(fit: Fit, options: Layout) -> Drawing:
    result: ClassicResult = fit.parsed
    methods = {"mean": "Fitted to the means", "pooled": "Fitted to all answers"}
    panels = []
    for name, title in {"q0": "Q0", "alpha": "Alpha"}.items():
        rows = []
        for each in result.groups:
            median, lower, upper = (getattr(each, name + end) for end in ("", "_lower", "_upper"))
            estimate, label = Summary(median=median, lower=lower, upper=upper), _whose(each)
            rows.append(Row(label, estimate, each.group is None, methods[each.method], each.reason))
        panels.append(Panel(title, rows))
    note = f"Bars are {percent(result.spec.interval)} confidence intervals, which take the points as independent."
    return draw_intervals(panels, options.width, [note])


def _draw_people(fit: Fit, people: list[Document], options: PersonOptions) -> Drawing:
    shown = [each for each in people if (each["q0"] or 0) > 0 and (each["alpha"] or 0) > 0]
    rows = [identity(each, False) | {"x": each["q0"], "y": each["alpha"]} for each in shown]
    return scatter(rows, ("Q0", "Alpha"), options, not_shown(len(people) - len(rows), "with no curve"), (True, True))


def _methods(result: ClassicResult) -> Iterator[str]:
    spec = result.spec
    yield from data_sentences(result.ledger, spec)
    groups = f"each level of {spec.group_by}" if spec.group_by else "each study"
    yield (
        f"{EQUATIONS[spec.equation]} was fitted by least squares to each participant, and to the means and the pooled "
        f"answers of {groups} that had at least {FEWEST_IN_A_GROUP} participants. Means were at the prices that all of "
        "a group's studies asked."
    )
    if conditions := dict.fromkeys(name for each in result.groups for name in each.condition or {}):
        yield f"Each {joined(conditions)} had curves of its own."
    if result.tests:
        yield "Whether group curves shared alpha, or Q0, was judged by extra-sum-of-squares F tests."
    if spec.equation != "simplified":
        value = f" ({result.k:.3g})" if result.k is not None else ""
        yield f"The span k was {CHOICES_OF_K[spec.k] + value if isinstance(spec.k, str) else f'fixed at {spec.k:g}'}."
    yield software(result, seeded=False)


def _findings(result: ClassicResult) -> Iterator[str]:
    unit = "participant" if result.ledger.used.tasks == result.ledger.used.participants else "task"
    yield f"A curve was fitted for {counted(result.fitted, unit)}, by the {result.spec.equation} equation."
    yield from (f"No curve for {each.tasks:,}: {each.reason}" for each in result.unfitted)


GROUPS = Figure("Group curves", "Least-squares estimates for each group.", _draw_groups)
PRESENTATION = Presentation(
    "Classic demand curves",
    tables={"ledger": ledger_table, "indices": _groups_table, "tests": _tests_table, **DESCRIPTIVE_TABLES},
    figures=lambda fit: {"forest": GROUPS} if fit.parsed.groups else {},
    person_figures={"estimates": PersonFigure("Each person's estimates", "By least squares.", _draw_people)},
    methods=_methods,
    answers=DESCRIPTIVE_ANSWERS,
    findings=_findings,
    terminal=_terminal,
)
