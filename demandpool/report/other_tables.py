"""The tables of two-step, sensitivity, classic and combined fits, and of simulation studies."""

from demandpool.classic.spec import ClassicResult
from demandpool.combined.results import CombinedResult
from demandpool.meta.refits import Measured
from demandpool.meta.sensitivity import SensitivityResult, words
from demandpool.meta.two_step import TwoStepEstimate, TwoStepResult
from demandpool.report.demand_tables import medians, parameter_name, parameters_table, units_note
from demandpool.report.figures.wording import INDEX_TITLES, percent, place, subgroup
from demandpool.report.table import Cell, Estimate, Styled, Table
from demandpool.simulation.summary import SimulationResult


def _title(each: Measured) -> str:
    return INDEX_TITLES.get(each.name) or parameter_name(each.name, each.term)


def two_step(title: str, estimates: list[TwoStepEstimate], interval: float) -> Table:
    rows: list[list[Cell]] = [
        [
            _title(each),
            place(each.level, each.study),
            Estimate.of(each.one_step),
            Estimate.of(each),
            *(Styled(share, ".0%") for share in (each.weight, each.shrinkage)),
        ]
        for each in estimates
    ]
    note = (
        f"{medians(interval)} The population's two-step estimate is pooled, with a confidence interval. "
        "Shrinkage is how far pooling moves a study towards it."
    )
    return Table(title, ["Quantity", "Study", "One-step", "Two-step", "Weight", "Shrinkage"], rows, [note])


def two_step_heterogeneity(result: TwoStepResult) -> Table:
    rows: list[list[Cell]] = [
        [
            _title(each),
            each.scale,
            pooled.studies,
            pooled.tau2,
            Styled(pooled.i2, ".0%"),
            pooled.q,
            Styled(pooled.q_p, "p"),
            Estimate(pooled.estimate, pooled.prediction_lower, pooled.prediction_upper),
        ]
        for each in (*result.parameters, *result.indices)
        if (pooled := each.pooled)
    ]
    columns = ["Quantity", "Scale", "Studies", "Tau²", "I²", "Q", "p", "A new study"]
    note = f"All on the scale named. A new study has a {percent(result.spec.interval)} prediction interval."
    return Table("Heterogeneity between studies", columns, rows, [note])


def sensitivity(result: SensitivityResult, part: str) -> Table:
    rows: list[list[Cell]] = []
    for whole in getattr(result, part):
        rows.append([_title(whole), "Whole fit", Estimate.of(whole), None])
        rows += [
            [_title(whole), words(variation), Estimate.of(each), Styled(each.shift, ".1f")]
            for variation in result.variations
            for each in getattr(variation, part)
            if each.key == whole.key
        ]
    notes = [medians(result.spec.interval), "The shift of the median is in the whole fit's posterior SDs."]
    return Table(f"The population's {part} in each fit", ["Quantity", "Fit", "Estimate", "Shift"], rows, notes)


def classic(result: ClassicResult) -> Table:
    rows: list[list[Cell]] = [
        [
            each.group or "Everyone",
            {"mean": "the means", "pooled": "all answers"}[each.method],
            each.participants,
            Estimate(each.q0, each.q0_lower, each.q0_upper, each.q0_se, each.reason if each.q0 is None else None),
            Estimate(each.alpha, each.alpha_lower, each.alpha_upper, each.alpha_se),
            each.k,
            *(
                Estimate(
                    peak, reason=each.reason if peak is None else None, beyond_prices=bool(each.pmax_beyond_prices)
                )
                for peak in (each.pmax, each.omax)
            ),
            each.essential_value,
            each.r_squared,
        ]
        for each in result.groups
    ]
    columns = ["Group", "Fitted to", "People", "Q0", "Alpha", "k", "Pmax", "Omax", "Essential value", "R²"]
    note = f"Least-squares estimates, with {percent(result.spec.interval)} confidence intervals in brackets."
    return Table("Group curves", columns, rows, [note, *units_note(result.units)])


def combined_parameters(result: CombinedResult) -> Table:
    title, interval = f"The {result.model} model", result.spec.interval
    references = [f"Reference levels: {subgroup(result.spec.reference)}."] * bool(result.spec.reference)
    references += result.spec.coding_notes
    if result.method == "bayes":
        return parameters_table(title, result.parameters, [medians(interval), *references])
    rows: list[list[Cell]] = [
        [each.term or each.name, Estimate(each.median, each.lower, each.upper), each.sd, each.label]
        for each in result.parameters
    ]
    note = f"Maximum-likelihood estimates, with {percent(interval)} confidence intervals in brackets."
    return Table(title, ["Parameter", "Estimate", "SE", "Meaning"], rows, [note, *references])


def combined_models(result: CombinedResult) -> Table:
    rows: list[list[Cell]] = [
        [
            each.model,
            each.parameters,
            *(Styled(value, ",.2f") for value in (each.log_likelihood, each.aic, each.bic)),
            f"reduces to {each.reduces_to}" * bool(each.reduces_to) if each.converged else "no peak found",
        ]
        for each in result.models
    ]
    columns = ["Model", "Parameters", "Log-likelihood", "AIC", "BIC", "Remark"]
    return Table("Nested models, by maximum likelihood", columns, rows)


def combined_tests(result: CombinedResult) -> Table:
    rows: list[list[Cell]] = [
        [
            each.model,
            each.against,
            Styled(each.statistic, ",.2f"),
            Styled(each.p_value, "p"),
            "approximate" * each.approximate,
        ]
        for each in result.tests
    ]
    return Table(
        "Likelihood-ratio tests, allowing for the boundary", ["Model", "Against", "Statistic", "p", "Remark"], rows
    )


def combined_moments(result: CombinedResult) -> Table:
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
    return Table(f"Marginal moments of {what}, over all subjects", columns, rows, notes)


def combined_agreement(result: CombinedResult) -> Table:
    rows: list[list[Cell]] = [
        [each.effect, Styled(each.correlation, ".4f"), each.rms_difference, each.se_ratio, each.se_ratio_plug_in]
        for each in result.comparison or []
    ]
    columns = ["Effect", "Correlation", "RMS difference", "SE over posterior SD", "The same, with parameters known"]
    return Table("Empirical Bayes against full Bayes", columns, rows)


def combined_ledger(result: CombinedResult) -> Table:
    steps = {"Sent": result.ledger.sent} | {f"Left out: {each.reason}": each for each in result.ledger.left_out}
    rows: list[list[Cell]] = [[step, n.subjects, n.rows] for step, n in (steps | {"Used": result.ledger.used}).items()]
    return Table("What was used and what was left out", ["Step", "Subjects", "Rows"], rows)


def performance(result: SimulationResult) -> Table:
    rows: list[list[Cell]] = [
        [
            parameter_name(each.name, each.term),
            each.true,
            *(each.mean.value, each.bias.value, each.bias.error, each.posterior_sd.value, each.empirical_sd),
            *(Styled(share, ".1%") for share in (each.coverage.value, each.coverage.error)),
            Styled(each.power.value if each.power else None, ".1%"),
            Styled(each.calibration_p, "p"),
        ]
        for each in result.performance
    ]
    columns = ["Quantity", "True", "Mean", "Bias", "MCSE of bias", "Posterior SD", "Empirical SD", "Coverage"]
    note = (
        f"MCSE is the Monte Carlo standard error. Coverage and power are of {percent(result.spec.interval)} intervals."
    )
    return Table("Performance", [*columns, "MCSE of coverage", "Power", "Calibration p"], rows, [note])
