"""The tables of a fit of the combined model, and of its subjects."""

from collections.abc import Iterator

from demandpool.combined.results import CombinedResult, SubjectEstimate
from demandpool.combined.scoring import SubjectScores
from demandpool.finished import Fit
from demandpool.labels import counted
from demandpool.report.table import Cell, Estimate, Styled, Table
from demandpool.report.tables import parameters_table
from demandpool.report.wording import medians, percent, subgroup


def parameters(fit: Fit) -> Table:
    result: CombinedResult = fit.parsed
    title, interval = f"The {result.model} model", result.spec.interval
    references = [f"Reference levels: {subgroup(result.spec.reference)}."] if result.spec.reference else []
    references += result.spec.coding_notes
    if result.method == "bayes":
        return parameters_table(title, result.parameters, [medians(interval), *references])
    rows: list[list[Cell]] = [
        [each.term or each.name, Estimate(each.median, each.lower, each.upper), each.sd, each.label]
        for each in result.parameters
    ]
    note = f"Maximum-likelihood estimates, with {percent(interval)} confidence intervals in brackets."
    return Table(title, ["Parameter", "Estimate", "SE", "Meaning"], rows, [note, *references])


def _remark(converged: bool, reduces_to: str | None) -> str:
    if not converged:
        return "no peak found"
    return f"reduces to {reduces_to}" if reduces_to else ""


def models(fit: Fit) -> Table:
    result: CombinedResult = fit.parsed
    rows: list[list[Cell]] = [
        [
            each.model,
            each.parameters,
            *(Styled(value, ",.2f") for value in (each.log_likelihood, each.aic, each.bic)),
            _remark(each.converged, each.reduces_to),
        ]
        for each in result.models
    ]
    columns = ["Model", "Parameters", "Log-likelihood", "AIC", "BIC", "Remark"]
    return Table("Nested models, by maximum likelihood", columns, rows)


def tests(fit: Fit) -> Table:
    result: CombinedResult = fit.parsed
    rows: list[list[Cell]] = [
        [
            each.model,
            each.against,
            Styled(each.statistic, ",.2f"),
            Styled(each.p_value, "p"),
            "approximate" if each.approximate else "",
        ]
        for each in result.tests
    ]
    return Table(
        "Likelihood-ratio tests, allowing for the boundary",
        ["Model", "Against", "Statistic", "p", "Remark"],
        rows,
        keys=2,
    )


def moments(fit: Fit) -> Table:
    result: CombinedResult = fit.parsed
    rows: list[list[Cell]] = [
        [
            count,
            subgroup(row),
            each.scale.replace("_", " "),
            mean.estimate,
            mean.se,
            spread.estimate,
            spread.se,
            together,
        ]
        for scale in dict.fromkeys(each.scale for each in result.moments)
        for count, each in enumerate((each for each in result.moments if each.scale == scale), start=1)
        for row, mean, spread, together in zip(each.rows, each.mean, each.variance, each.correlation[0], strict=True)
    ]
    columns = [
        "Profile",
        "Row",
        "Scale",
        "Mean",
        "SE of mean",
        "Variance",
        "SE of variance",
        "Correlation with first row",
    ]
    notes = [*(each.reason for each in result.moments if each.reason), *result.spec.coding_notes]
    what = "successes" if result.spec.family == "binomial" else result.spec.outcome
    return Table(f"Marginal moments of {what}, over all subjects", columns, rows, notes, keys=3)


def agreement(fit: Fit) -> Table:
    result: CombinedResult = fit.parsed
    rows: list[list[Cell]] = [
        [each.effect, Styled(each.correlation, ".4f"), each.rms_difference, each.se_ratio, each.se_ratio_plug_in]
        for each in result.comparison or []
    ]
    columns = ["Effect", "Correlation", "RMS difference", "SE over posterior SD", "The same, with parameters known"]
    return Table("Empirical Bayes against full Bayes", columns, rows)


def outliers(fit: Fit) -> Iterator[Table]:
    """The most unusual first."""
    subjects = [SubjectEstimate(**each) for each in fit.people]
    rows: list[list[Cell]] = [
        [each.study, each.id, each.effects[0].mean, each.effects[0].se, each.z, Styled(each.p_adjusted, "p")]
        for each in sorted(subjects, key=lambda each: each.p_value or 0)
        if each.outlier
    ]
    columns = ["Study", "Id", "Intercept", "SE", "z", "Adjusted p"]
    yield Table(counted(len(rows), "outlying subject"), columns, rows, keys=2, most_shown=20)
    outlying = [(each, row) for each in subjects for row in each.observations if row.outlier]
    rows = [
        [each.study, each.id, row.row, Styled(row.outcome, "g"), *theta, Styled(row.p_adjusted, "p")]
        for each, row in sorted(outlying, key=lambda pair: pair[1].p_value)
        for theta in [(row.theta.mean, row.theta.se) if row.theta else (None, None)]
    ]
    columns = ["Study", "Id", "Row", "Outcome", "Theta", "SE", "Adjusted p"]
    yield Table(counted(len(rows), "outlying observation"), columns, rows, keys=3, most_shown=20)


def scores(answer: SubjectScores) -> Iterator[Table]:
    rows: list[list[Cell]] = [
        [each.id, effect.term, effect.mean, effect.se, "outlying" if each.outlier else ""]
        for each in answer.subjects
        for effect in each.effects
    ]
    notes = [*answer.notes, "The JSON has each observation's estimates, the probabilities and the moments."]
    columns = ["Id", "Effect", "Estimate", "SE", "Remark"]
    yield Table(counted(len(answer.subjects), "person", "people"), columns, rows, notes, keys=2, most_shown=100)
    rows = [
        [each.row, each.id or "", each.mean, each.sd, Estimate(each.median, each.lower, each.upper)]
        for each in answer.predictions
    ]
    yield Table("Predictions", ["Row", "Id", "Mean", "SD", "Median"], rows, keys=2)
