"""Sample the combined model's posterior, and keep going until the chains can be trusted."""

import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from demandpool.combined.bayes import Draws, to_points
from demandpool.combined.fitting import LikelihoodFit
from demandpool.combined.parameters import quantities
from demandpool.combined.sample import CombinedSample
from demandpool.combined.stan_data import Approximation, stan_data
from demandpool.demand.model.naming import Named
from demandpool.demand.results.schema import Diagnostics, ParameterEstimate
from demandpool.errors import FitError
from demandpool.stan.diagnostics import estimate_parameters, judge, too_divergent
from demandpool.stan.program import Chains, Tuning, open_program

ACCEPTANCE = (0.8, 0.95, 0.99)  # raised after divergences
FIRST_WARMUP, LATER_WARMUP = 200, 500
MOST_RESTARTS = 3
PROMISING_ESS_SHARE = 0.12  # of one chain's draws


class _OutOfTimeError(Exception):
    pass


@dataclass(frozen=True)
class Sampled:
    draws: Draws
    estimates: list[ParameterEstimate]
    diagnostics: Diagnostics


def sample_combined(
    sample: CombinedSample, fit: LikelihoodFit, progress: Callable[[str, float], None], deadline: float
) -> Sampled:
    """At the deadline, the last draws are returned as they are."""
    settings, random = sample.spec.sampler, np.random.default_rng(sample.spec.seed)
    size = sample.model.size + sample.model.effects * len(sample.subjects)
    near, draws = Approximation.of_fit(sample, fit), min(settings.draws, settings.max_draws)
    sampled, caution = None, 0

    def running(share: float) -> None:
        progress("sampling again" if sampled else "sampling", 0.9 if sampled else 0.9 * share)
        if time.time() > deadline:
            raise _OutOfTimeError

    def seed() -> int:
        return int(random.integers(2**31))

    with open_program("combined") as program:
        try:
            for restart in range(MOST_RESTARTS + 1):
                program.load(stan_data(sample, near))
                chains = program.sample(
                    random.standard_normal((settings.chains, size)),
                    Tuning(0.3, np.ones(size)),
                    draws,
                    seed(),
                    running,
                    iter_warmup=LATER_WARMUP if restart else FIRST_WARMUP,
                    adapt_delta=ACCEPTANCE[min(caution, len(ACCEPTANCE) - 1)],
                )
                sampled = _summarise(sample, chains)
                # After a poor first approximation, a new one is worth more than further draws.
                promising = restart or (sampled.diagnostics.min_ess_bulk or 0) > PROMISING_ESS_SHARE * len(chains)
                while promising and _wants_more(sampled.diagnostics) and len(chains) < settings.max_draws:
                    more = min(len(chains), settings.max_draws - len(chains))
                    chains = chains.followed_by(program.sample(chains.ends, chains.tuning, more, seed(), running))
                    sampled = _summarise(sample, chains)
                found = sampled.diagnostics
                if found.converged or (promising and _wants_more(found)):
                    break
                caution += too_divergent(found.divergences, found.draws)
                near = Approximation.of_draws(sampled.draws.working)
        except _OutOfTimeError:
            pass
    if sampled is None:
        raise FitError("The deadline passed before the sampler gave any draws. Raise `deadline_seconds`.")
    return sampled


def _wants_more(found: Diagnostics) -> bool:
    return not found.converged and not too_divergent(found.divergences, found.draws)


def _summarise(sample: CombinedSample, chains: Chains) -> Sampled:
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
    return Sampled(Draws(working, effects), estimates, judge(estimates, divergences, count, len(working), None))
