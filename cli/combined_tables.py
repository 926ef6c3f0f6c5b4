"""A fit of the combined model, and the report on a plain table, as tables for a terminal."""

from collections.abc import Sequence
from typing import Any

from analysis.combined.results import CombinedResult, Estimated, SubjectEstimate
from analysis.intake.plain_table import TableReport
from analysis.labels import as_label, counted
from cli.display import number, say, show_table

MOST_SHOWN = 20


def show_table_report(report: TableReport) -> None:
    read = report.read
    details = {"encoding": read.encoding, "separator": read.separator, "decimal mark": read.mapping.decimal}
    details |= {role: getattr(read.mapping, role) for role in ("sheet", "id", "study")}
    found = ", ".join(f"{name} {value!r}" for name, value in details.items() if value)
    each = " to ".join(f"{size:,}" for size in sorted({report.fewest_rows, report.most_rows}))
    say(
        f"Read as a plain {read.format} table{': ' * bool(found)}{found}.",
        f"{counted(report.rows, 'row')} of {counted(report.participants, 'person', 'people')}, with {each} each.",
        "",
    )
    show_table(
        "Columns",
        ["Column", "Kind", "Different values", "Blank", "Changes within a person"],
        (
            [
                column.name,
                "ids" if column.name == read.mapping.id else read.covariates[column.name],
                f"{column.distinct:,}",
                f"{column.blanks:,}",
                "yes" if column.varies_within_people else "no",
            ]
            for column in report.columns
        ),
    )
    say(*(f"Dropped column {each.column!r}: {each.reason}." for each in read.dropped_columns))
    say(*read.notes, *report.warnings)


def show_combined(result: CombinedResult, participants: Sequence[SubjectEstimate | dict[str, Any]]) -> None:
    _show_parameters(result)
    _show_models(result)
    _show_moments(result)
    show_table(
        "Empirical Bayes against full Bayes",
        ["Effect", "Correlation", "RMS difference", "SE over posterior SD", "The same, with parameters known"],
        (
            [
                each.effect,
                "-" if each.correlation is None else f"{each.correlation:.4f}",
                *map(number, (each.rms_difference, each.se_ratio, each.se_ratio_plug_in)),
            ]
            for each in result.comparison or []
        ),
    )
    _show_outliers(result, [SubjectEstimate.model_validate(each) for each in participants])
    ledger = result.ledger
    counts = [("Sent", ledger.sent), *((f"Left out: {each.reason}", each) for each in ledger.left_out)]
    show_table(
        "Ledger",
        ["", "Subjects", "Rows"],
        ([name, f"{each.subjects:,}", f"{each.rows:,}"] for name, each in [*counts, ("Used", ledger.used)]),
    )
    say(*result.notes, *result.diagnostics.problems, _verdict(result))


def _show_parameters(result: CombinedResult) -> None:
    used, bayes = result.ledger.used, result.method == "bayes"
    show_table(
        f"The {result.model} model, by {'full Bayes' if bayes else 'maximum likelihood'}: "
        f"{counted(used.rows, 'row')} of {counted(used.subjects, 'subject')}",
        [
            "Parameter",
            *(["Median", "SD"] if bayes else ["Estimate", "SE"]),
            f"{100 * result.spec.interval:g}% interval",
            "Meaning",
        ],
        (
            [
                each.term or each.name,
                number(each.median),
                number(each.sd),
                "" if each.lower is None else f"{number(each.lower)} to {number(each.upper)}",
                each.label,
            ]
            for each in result.parameters
        ),
    )
    if references := result.spec.reference:
        say(f"Reference levels: {', '.join(f'{name} {as_label(level)}' for name, level in references.items())}.", "")


def _p(value: float | None) -> str:
    return "-" if value is None else "< 1e-15" if value < 1e-15 else f"{value:.2g}"


def _show_models(result: CombinedResult) -> None:
    show_table(
        "Nested models, by maximum likelihood",
        ["Model", "Log-likelihood", "AIC", "BIC", ""],
        (
            [
                each.model,
                f"{each.log_likelihood:,.2f}",
                f"{each.aic:,.1f}",
                f"{each.bic:,.1f}",
                "no peak found" if not each.converged else f"reduces to {each.reduces_to}" * bool(each.reduces_to),
            ]
            for each in result.models
        ),
    )
    show_table(
        "Likelihood-ratio tests, allowing for the boundary",
        ["Model", "Against", "Statistic", "p", ""],
        (
            [each.model, each.against, f"{each.statistic:,.2f}", _p(each.p_value), "approximate" * each.approximate]
            for each in result.tests
        ),
    )


def _with_se(value: Estimated) -> str:
    return "-" if value.estimate is None else f"{number(value.estimate)} ({number(value.se)})"


def _show_moments(result: CombinedResult) -> None:
    for scale, what in {"outcome": repr(result.spec.outcome), "log_time": f"log {result.spec.outcome!r}"}.items():
        profiles = [each for each in result.moments if each.scale == scale]
        show_table(
            f"Marginal moments of {what}, over all subjects",
            ["Profile", "Row", "Mean (SE)", "Variance (SE)", "Correlation with the first"],
            (
                [
                    "" if index else count,
                    ", ".join(f"{name} {as_label(value)}" for name, value in row.items()),
                    _with_se(each.mean[index]),
                    _with_se(each.variance[index]),
                    number(each.correlation[0][index]) if index else "",
                ]
                for count, each in enumerate(profiles, start=1)
                for index, row in enumerate(each.rows)
            ),
        )
        say(*{each.reason for each in profiles if each.reason})


def _show_outliers(result: CombinedResult, subjects: list[SubjectEstimate]) -> None:
    def title(count: int, noun: str) -> str:
        return f"{counted(count, f'outlying {noun}')}{f'; the first {MOST_SHOWN} follow' * (count > MOST_SHOWN)}"

    odd = sorted((each for each in subjects if each.outlier), key=lambda each: each.p_value or 0)
    show_table(
        title(len(odd), "subject"),
        ["Study", "Id", "Intercept (SE)", "z", "Adjusted p"],
        (
            [
                each.study,
                each.id,
                _with_se(Estimated(estimate=each.effects[0].mean, se=each.effects[0].se)),
                number(each.z),
                _p(each.p_adjusted),
            ]
            for each in odd[:MOST_SHOWN]
        ),
    )
    rows = [(each, row) for each in subjects for row in each.observations if row.outlier]
    show_table(
        title(len(rows), "observation"),
        ["Study", "Id", "Row", "Outcome", "Theta (SE)", "Adjusted p"],
        (
            [
                each.study,
                each.id,
                f"{row.row:,}",
                f"{row.outcome:g}",
                _with_se(Estimated(estimate=row.theta.mean, se=row.theta.se)) if row.theta else "-",
                _p(row.p_adjusted),
            ]
            for each, row in sorted(rows, key=lambda pair: pair[1].p_value)[:MOST_SHOWN]
        ),
    )
    if not (result.outliers.subjects or result.outliers.observations):
        say(f"No subject or observation is outlying at the level {result.outliers.level:g}.", "")


def _verdict(result: CombinedResult) -> str:
    found = result.diagnostics
    verdict = "Converged." if found.converged else "NOT CONVERGED."
    if chains := found.sampler:
        return (
            f"{verdict} {counted(chains.draws, 'draw')}, largest R-hat {chains.max_r_hat or float('nan'):.3f}, least "
            f"ESS {min(chains.min_ess_bulk or 0, chains.min_ess_tail or 0):,.0f}, {chains.divergences:,} divergent."
        )
    if rule := found.quadrature:
        return f"{verdict} A finer quadrature moves the log-likelihood by {rule.error:.1g}."
    return verdict
