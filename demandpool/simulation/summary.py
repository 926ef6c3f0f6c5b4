"""Bias, posterior SD, coverage and power over the replicates, with their Monte Carlo errors."""

from collections import Counter, defaultdict
from typing import Literal

import numpy as np
from pydantic import BaseModel, Field

from demandpool.simulation.replicate import Comparison, Replicate
from demandpool.simulation.spec import SimulationSpec
from demandpool.types import Bools, Floats
from demandpool.verdict import Verdict

LEAST_CONVERGED_SHARE = 0.9


class MonteCarloEstimate(BaseModel):
    value: float
    error: float = Field(description="Its Monte Carlo standard error.")


class Performance(BaseModel):
    name: str
    term: str | None
    label: str
    replicates: int = Field(description="Those with an estimate, converged or not.")
    true: float | None = Field(description="Null where it differs between replicates.")
    mean: MonteCarloEstimate = Field(description="Of the posterior means.")
    bias: MonteCarloEstimate
    relative_bias: MonteCarloEstimate | None = Field(description="Bias over the true value.")
    posterior_sd: MonteCarloEstimate
    empirical_sd: float = Field(description="Of the posterior mean's error.")
    coverage: MonteCarloEstimate
    power: MonteCarloEstimate | None = Field(
        description="For a covariate's effect: the share of intervals that exclude 0."
    )
    calibration_p: float | None = Field(description="Under `calibrate`: a Kolmogorov-Smirnov test of uniform ranks.")


class Setback(BaseModel):
    replicate: int
    status: Literal["unconverged", "failed"]
    problems: list[str]


class ReplicateCounts(BaseModel):
    converged: int = 0
    unconverged: int = Field(0, description="These count in every figure, since leaving them out could flatter it.")
    failed: int = Field(0, description="These gave no draws.")
    sampled_directly: int = 0


class SimulationResult(BaseModel):
    kind: Literal["simulation"] = "simulation"
    performance: list[Performance]
    replicates: ReplicateCounts
    setbacks: list[Setback]
    diagnostics: Verdict = Field(description="A study has converged if 90% of its replicates have.")
    spec: SimulationSpec
    seed: int
    versions: dict[str, str]


def summarise_replicates(
    spec: SimulationSpec, replicates: list[Replicate], versions: dict[str, str]
) -> SimulationResult:
    by_quantity: dict[tuple[str, str | None], list[Comparison]] = defaultdict(list)
    for replicate in replicates:
        for comparison in replicate.comparisons:
            by_quantity[comparison.name, comparison.term].append(comparison)
    direct = sum(each.method == "direct" for each in replicates)
    converged = sum(each.status == "converged" for each in replicates)
    too_few = converged < LEAST_CONVERGED_SHARE * len(replicates)
    problems = [f"Only {converged:,} of {len(replicates):,} replicates converged."] if too_few else []
    return SimulationResult(
        diagnostics=Verdict(converged=not too_few, problems=problems),
        performance=[_performance(found, spec.truth is None) for found in by_quantity.values() if len(found) > 1],
        replicates=ReplicateCounts(**Counter[str](each.status for each in replicates), sampled_directly=direct),
        setbacks=[
            Setback(replicate=each.number, status=each.status, problems=each.problems)
            for each in replicates
            if each.status != "converged"
        ],
        spec=spec,
        seed=spec.seed,
        versions=versions,
    )


def _mean(values: Floats) -> MonteCarloEstimate:
    return MonteCarloEstimate(value=values.mean(), error=values.std(ddof=1) / np.sqrt(len(values)))


def _share(happened: Bools) -> MonteCarloEstimate:
    """The error is Agresti and Coull's, which is not 0 when all or none happened."""
    adjusted = (happened.sum() + 2) / (len(happened) + 4)
    return MonteCarloEstimate(value=happened.mean(), error=np.sqrt(adjusted * (1 - adjusted) / (len(happened) + 4)))


def _performance(found: list[Comparison], from_priors: bool) -> Performance:
    from scipy.stats import kstest  # slow to import

    true, mean, sd, lower, upper, rank = np.array([[c.true, c.mean, c.sd, c.lower, c.upper, c.rank] for c in found]).T
    first = found[0]
    return Performance(
        name=first.name,
        term=first.term,
        label=first.label,
        replicates=len(found),
        true=first.true if np.allclose(true, first.true, rtol=1e-9, atol=0) else None,
        mean=_mean(mean),
        bias=_mean(mean - true),
        relative_bias=None if from_priors or (np.abs(true) < 1e-12).any() else _mean(mean / true - 1),
        posterior_sd=_mean(sd),
        empirical_sd=(mean - true).std(ddof=1),
        coverage=_share((lower <= true) & (true <= upper)),
        power=None if from_priors or first.term is None else _share((lower > 0) | (upper < 0)),
        calibration_p=kstest(rank, "uniform").pvalue if from_priors else None,
    )
