"""How a simulation study is shown."""

from collections.abc import Iterator

from demandpool.finished import Fit
from demandpool.labels import counted
from demandpool.report.figures.catalogue import Figure
from demandpool.report.figures.intervals import Panel, Row, draw_intervals
from demandpool.report.figures.options import Layout
from demandpool.report.figures.style import Drawing
from demandpool.report.presentation import Presentation
from demandpool.report.table import Cell, Styled, Table
from demandpool.report.tables import parameter_name
from demandpool.report.wording import effect_name, joined, percent, software
from demandpool.simulation.summary import SimulationResult
from demandpool.summaries import Summary


def _performance(fit: Fit) -> Table:
    result: SimulationResult = fit.parsed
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


def _draw_performance(fit: Fit, options: Layout) -> Drawing:
    result: SimulationResult = fit.parsed

    def around(value: float, error: float, least: float = -1e300, most: float = 1e300) -> Summary:
        return Summary(median=value, lower=max(value - 2 * error, least), upper=min(value + 2 * error, most))

    coverage, bias = [], []
    for each in result.performance:
        label, sd = effect_name(each.name, each.term), each.posterior_sd.value
        coverage.append(Row(label, around(each.coverage.value, each.coverage.error, 0, 1)))
        bias.append(Row(label, around(each.bias.value / sd, each.bias.error / sd) if sd else Summary()))
    panels = [
        Panel("Coverage", coverage, guides=[result.spec.interval]),
        Panel("Bias, in posterior SDs", bias, guides=[0]),
    ]
    return draw_intervals(panels, options.width, ["Bars reach two Monte Carlo standard errors to each side."])


def _methods(result: SimulationResult) -> Iterator[str]:
    spec, design = result.spec, result.spec.design
    source, studies = (
        "fixed true values" if spec.truth else "true values drawn anew from the priors",
        design.model().studies,
    )
    yield (
        f"We simulated {spec.replicates:,} data sets from the {design.preset} demand model with {source}, "
        f"each of {counted(sum(each.participants for each in studies), 'participant')} in "
        f"{counted(len(studies), 'study', 'studies')}, and fitted each with the model that made it."
    )
    if design.conditions:
        leaving = f", but {percent(design.dropout)} were expected to drop out at random" if design.dropout else ""
        by = joined(each.name for each in design.conditions)
        yield f"Each participant had {design.tasks_each} tasks, by {by}{leaving}."
    yield (
        f"We report the bias of the posterior mean and the coverage of {percent(spec.interval)} credible intervals, "
        "over all fits that gave draws, with Monte Carlo standard errors."
    )
    yield software(result)


def _convergence(result: SimulationResult) -> Iterator[str]:
    counts = result.replicates
    yield (
        f"Of the replicates, {counts.converged:,} converged, {counts.unconverged:,} did not but count in every "
        f"figure, and {counts.failed:,} gave no draws."
    )


def _terminal(fit: Fit) -> Iterator[Table]:
    result: SimulationResult = fit.parsed
    rows: list[list[Cell]] = [
        [
            parameter_name(each.name, each.term),
            each.replicates,
            *((each.relative_bias.value, each.relative_bias.error) if each.relative_bias else (None, None)),
            each.posterior_sd.error,
            Styled(each.power.error if each.power else None, ".1%"),
        ]
        for each in result.performance
    ]
    columns = ["Quantity", "Replicates", "Relative bias", "Its MCSE", "MCSE of posterior SD", "MCSE of power"]
    yield _performance(fit)
    yield Table("Relative bias, and other Monte Carlo errors", columns, rows)
    rows = [[each.replicate, each.status, " ".join(each.problems)] for each in result.setbacks]
    yield Table("Setbacks", ["Replicate", "Status", "Cause"], rows, most_shown=20)


CAPTION = "How often intervals hold the true value, and how far estimates are from it on average."
PERFORMANCE = Figure("Coverage and bias", CAPTION, _draw_performance)
PRESENTATION = Presentation(
    "Simulation study",
    tables={"performance": _performance},
    figures=lambda fit: {"performance": PERFORMANCE} if fit.parsed.performance else {},
    summary=lambda fit: counted(fit.parsed.spec.replicates, "replicate"),
    methods=_methods,
    convergence=_convergence,
    terminal=_terminal,
)
