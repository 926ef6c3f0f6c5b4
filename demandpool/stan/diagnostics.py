"""Whether a set of chains can be trusted."""

from collections.abc import Sequence

import numpy as np
from arviz_stats.base.array import array_stats

from demandpool.summaries import Named, ParameterEstimate, finite, summarise
from demandpool.verdict import LEAST_ESS, MOST_DIVERGENT_SHARE, MOST_R_HAT, Diagnostics, Integration


def estimate_parameters(named: Sequence[Named], chains: int, interval: float) -> list[ParameterEstimate]:
    by_chain = np.array([parameter.values.reshape(chains, -1) for parameter in named])
    with np.errstate(invalid="ignore", divide="ignore"):  # stuck chains give NaN, which fails the verdict
        bulk, tail = array_stats.ess(by_chain), array_stats.ess(by_chain, method="tail", prob=(0.05, 0.95))
        r_hat = array_stats.rhat(by_chain)
    return [
        ParameterEstimate(
            name=parameter.name,
            label=parameter.label,
            study=parameter.study,
            term=parameter.term,
            ess_bulk=finite(bulk[index]),
            ess_tail=finite(tail[index]),
            r_hat=finite(r_hat[index]),
            **summarise(parameter.values, interval).model_dump(),
        )
        for index, parameter in enumerate(named)
    ]


def too_divergent(divergences: int, draws: int) -> bool:
    return divergences > MOST_DIVERGENT_SHARE * draws


def judge(
    estimates: list[ParameterEstimate], divergences: int, chains: int, draws: int, integration: Integration | None
) -> Diagnostics:
    def worst(measure: str, sign: int) -> tuple[float, str]:
        values = np.array([getattr(estimate, measure) for estimate in estimates], dtype=float)
        index = int(np.argmax(sign * values))  # NaN wins
        estimate = estimates[index]
        return values[index], " of ".join(filter(None, [estimate.name, estimate.term, estimate.study]))

    r_hat, bulk, tail = worst("r_hat", 1), worst("ess_bulk", -1), worst("ess_tail", -1)
    problems = []
    if not r_hat[0] <= MOST_R_HAT:
        problems.append(f"The chains disagree on {r_hat[1]}: R-hat is {r_hat[0]:.3f}, above {MOST_R_HAT}.")
    for kind, (size, name) in {"bulk": bulk, "tail": tail}.items():
        if not size >= LEAST_ESS:
            problems.append(f"Too few effective draws of {name}: {kind} ESS is {size:.0f}, below {LEAST_ESS}.")
    if too_divergent(divergences, draws):
        problems.append(f"{divergences:,} of {draws:,} draws diverged, more than 1 in 1,000.")
    if integration and not integration.passed:
        problems.append("The person effects were not integrated out accurately enough.")
    return Diagnostics(
        converged=not problems,
        problems=problems,
        max_r_hat=finite(r_hat[0]),
        min_ess_bulk=finite(bulk[0]),
        min_ess_tail=finite(tail[0]),
        divergences=divergences,
        chains=chains,
        draws=draws,
        method="collapsed" if integration else "direct",
        integration=integration,
    )
