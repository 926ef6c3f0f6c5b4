"""A fit's diagnostics in plain words."""

from collections.abc import Iterator

from demandpool.classic.spec import ClassicResult
from demandpool.combined.results import CombinedResult
from demandpool.demand.results.schema import ChainCheck, DemandResult
from demandpool.kinds import Result
from demandpool.labels import counted
from demandpool.meta.sensitivity import SensitivityResult
from demandpool.report.figures.wording import UNCONVERGED, joined
from demandpool.report.table import Styled
from demandpool.simulation.summary import SimulationResult

PRIOR_FINDINGS = {
    "prior and data disagree": "The prior and the data disagree about",
    "rests on the prior": "The data say little, so the prior matters, for",
    "sensitive to the prior": "Another prior would give somewhat different estimates of",
}


def convergence(result: Result) -> Iterator[str]:
    yield "The fit converged." if result.diagnostics.converged else UNCONVERGED
    yield from result.diagnostics.problems
    match result:
        case DemandResult():
            yield _chains(result.diagnostics)
            if integration := result.diagnostics.integration:
                verdict = "was accurate enough" if integration.passed else "was not accurate enough"
                yield f"A check found that the numerical integration over participants' effects {verdict}."
        case CombinedResult():
            if result.diagnostics.sampler:
                yield _chains(result.diagnostics.sampler)
            if rule := result.diagnostics.quadrature:
                yield f"A finer numerical integration moves the log-likelihood by {rule.error:.1g}."
        case SimulationResult():
            counts = result.replicates
            yield (
                f"Of the replicates, {counts.converged:,} converged, {counts.unconverged:,} did not but count in every "
                f"figure, and {counts.failed:,} gave no draws."
            )


def _chains(found: ChainCheck) -> str:
    least = min(found.min_ess_bulk or 0, found.min_ess_tail or 0)
    return (
        f"R-hat, which is 1 where the chains agree, is at most {Styled(found.max_r_hat, '.3f')} (limit 1.01). "
        f"The {found.draws:,} draws are worth at least {least:,.0f} independent ones for every parameter (400 are "
        f"needed). Divergent draws, in which the sampler lost its way: {found.divergences:,} (limit 1 in 1,000)."
    )


def findings(result: Result) -> Iterator[str]:
    """What there is to know beside convergence."""
    match result:
        case DemandResult():
            yield from _of_demand(result)
        case SensitivityResult():
            yield from result.statements
        case ClassicResult():
            yield f"A curve was fitted for {counted(result.fitted, 'participant')}."
            yield from (f"No curve for {each.participants:,}: {each.reason}" for each in result.unfitted)
        case CombinedResult():
            found = result.outliers
            yield (
                f"Outlying, at the level {found.level:g}: {counted(found.subjects, 'subject')} and "
                f"{counted(found.observations, 'observation')}. Any outliers stay in the fit."
            )


def _of_demand(result: DemandResult) -> Iterator[str]:
    if result.checks is None:
        yield "This fit was made by version 0.1, which did not check it against the answers. Run it again for that."
    yield from result.checks.statements if result.checks else []
    for finding, start in PRIOR_FINDINGS.items():
        names = [e.name + f" of {e.term}" * bool(e.term) for e in result.prior_sensitivity if e.finding == finding]
        if names:
            yield f"{start} {joined(dict.fromkeys(names))}."
    if result.prior_sensitivity and not any(each.finding for each in result.prior_sensitivity):
        yield "Making the priors somewhat stronger or weaker moves no estimate notably."
    if found := result.outliers:
        people, answers = counted(found.participants, "participant"), counted(found.answers, "answer")
        yield f"Outlying: {people} and {answers}. Any outliers stay in the fit."
    if (loo := result.loo) and loo.elpd is not None:
        doubt = f" It is unreliable for {counted(loo.unreliable, 'participant')}." * bool(loo.unreliable)
        yield (
            "For comparing models of the same answers: the leave-one-participant-out log predictive density (higher is "
            f"better) is {Styled(loo.elpd, ',.1f')}, with a standard error of {Styled(loo.se, ',.1f')}.{doubt}"
        )
    if result.dic.dic is not None:
        yield f"DIC (lower is better), with participants' effects integrated out, is {Styled(result.dic.dic, ',.1f')}."
