"""Two-step and sensitivity analyses as tables for a terminal."""

from analysis.meta.refits import Measured
from analysis.meta.sensitivity import SensitivityResult, words
from analysis.meta.two_step import TwoStepEstimate, TwoStepResult
from cli.display import number, say, show_table, with_interval
from cli.result_tables import BY_STUDY, show_ledger


def _name(each: Measured) -> str:
    return each.name + (f" of {each.term}" if each.term else "")


def _percent(share: float | None) -> str:
    return "" if share is None else f"{share:.0%}"


def show_two_step(result: TwoStepResult) -> None:
    groups: dict[str, list[TwoStepEstimate]] = {}
    for each in [*result.parameters, *result.indices]:
        groups.setdefault(_name(each), []).append(each)
    for name, rows in groups.items():
        show_table(
            f"{name}: {rows[-1].label}",
            ["Study", "Two-step", "One-step", "Weight", "Shrinkage"],
            (
                [row.study or "Pooled", with_interval(row), with_interval(row.one_step), *map(_percent, shares)]
                for row in rows
                for shares in [(row.weight, row.shrinkage)]
            ),
        )
        if pooled := rows[-1].pooled:
            scale = " of its logarithm" * (rows[-1].scale == "log")
            say(f"Between-study variance{scale} {number(pooled.tau2)}, I2 {pooled.i2:.0%}, p of Q {pooled.q_p:.2g}.")
        say(*(f"{row.study or 'Not pooled'}: {row.reason}" for row in rows if row.reason), "")
    show_ledger(result.ledger)
    say(*result.notes, *result.diagnostics.problems)


def show_sensitivity(result: SensitivityResult) -> None:
    fits = {"The whole fit": result.indices} | {words(each): each.indices for each in result.variations}
    medians = {name: {index.name: index.median for index in indices} for name, indices in fits.items()}
    show_table(
        "Medians of the population's indices",
        ["", *BY_STUDY],
        ([name, *(number(row.get(index)) for index in BY_STUDY)] for name, row in medians.items()),
    )
    say(*result.statements, *result.notes, *result.diagnostics.problems)
