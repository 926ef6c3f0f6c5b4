"""Sample the combined model's posterior, and keep going until the chains can be trusted."""

from collections.abc import Generator
from dataclasses import dataclass
from functools import partial

import numpy as np

from demandpool.combined.bayes import Draws, to_points
from demandpool.combined.fitting import LikelihoodFit
from demandpool.combined.parameters import quantities
from demandpool.combined.sample import CombinedSample
from demandpool.combined.stan_data import Approximation, stan_data
from demandpool.stan.convergence import ever_longer, until_converged
from demandpool.stan.diagnostics import estimate_parameters, judge, too_divergent
from demandpool.stan.program import Chains, Tuning, open_program
from demandpool.summaries import Named, ParameterEstimate
from demandpool.types import Progress
from demandpool.verdict import Diagnostics

ACCEPTANCE = (0.8, 0.95, 0.99)  # raised after divergences
FIRST_WARMUP, LATER_WARMUP = 200, 500
MOST_RESTARTS = 3
PROMISING_ESS_SHARE = 0.12  # of one chain's draws


@dataclass(frozen=True)
class CombinedSampling:
    draws: Draws
    estimates: list[ParameterEstimate]
    diagnostics: Diagnostics


def sample_combined(
    sample: CombinedSample, fit: LikelihoodFit, progress: Progress, deadline: float
) -> CombinedSampling:
    return until_converged(partial(_attempts, sample, fit), progress, deadline)


def _attempts(sample: CombinedSample, fit: LikelihoodFit, report: Progress) -> Generator[CombinedSampling, None, None]:
    settings, random = sample.spec.sampler, np.random.default_rng(sample.spec.seed)
    size = sample.model.size + sample.model.effects * len(sample.subjects)
    near, draws = Approximation.of_fit(sample, fit), min(settings.draws, settings.max_draws)
    sampled, caution = None, 0

    def running(share: float) -> None:
        report("sampling again" if sampled else "sampling", 0.9 if sampled else 0.9 * share)

    def seed() -> int:
        return int(random.integers(2**31))

    def carry_on(chains: Chains, more: int) -> Chains:
        return program.sample(chains.ends, chains.tuning, more, seed(), running)

    with open_program("combined") as program:
        for restart in range(MOST_RESTARTS + 1):
            program.load(stan_data(sample, near))
            first = program.sample(
                random.standard_normal((settings.chains, size)),
                Tuning(0.3, np.ones(size)),
                draws,
                seed(),
                running,
                iter_warmup=LATER_WARMUP if restart else FIRST_WARMUP,
                adapt_delta=ACCEPTANCE[min(caution, len(ACCEPTANCE) - 1)],
            )
            for chains in ever_longer(first, carry_on, 1, settings.max_draws):
                yield (sampled := _summarise(sample, chains))
                found = sampled.diagnostics
                divergent = too_divergent(found.divergences, found.draws)
                # After a poor first approximation, a new one is worth more than further draws.
                poor = not restart and chains is first and (found.min_ess_bulk or 0) <= PROMISING_ESS_SHARE * draws
                if divergent or poor:
                    caution += divergent
                    near = Approximation.of_draws(sampled.draws.working)
                    break
            else:
                return


def _summarise(sample: CombinedSample, chains: Chains) -> CombinedSampling:
    model, count, working = sample.model, len(chains.ends), chains.pooled("working")
    effects = np.empty((len(working), len(sample.subjects), model.effects))
    for index, name in enumerate(("intercepts", "slopes")[: model.effects]):
        effects[..., index] = chains.pooled(name)
    found = quantities(sample.coding, model, to_points(model, working))
    named = [Named(each.name, each.label, each.values, term=each.term) for each in found]
    estimates = estimate_parameters(named, count, sample.spec.interval)
    for each, estimate in zip(named, estimates, strict=True):
        # Where alpha may well be infinite, its mean and SD say only how large the largest draw was.
        if each.name == "alpha" and each.values.std() > np.ptp(np.quantile(each.values, [0.025, 0.975])):
            estimate.mean = estimate.sd = None
    divergences = int(chains.pooled("divergent__").sum())
    return CombinedSampling(
        Draws(working, effects), estimates, judge(estimates, divergences, count, len(working), None)
    )
