"""Sample a demand model until it has converged: more draws, smaller steps or finer integration."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from analysis.errors import FitError
from analysis.parameters import Parameters
from analysis.results import Diagnostics, Integration, ParameterEstimate
from analysis.sample import Sample
from analysis.types import Floats
from models_stan.diagnostics import estimate_parameters, judge, too_divergent
from models_stan.integration import Likelihood
from models_stan.layout import Layout
from models_stan.pilot import find_pilot
from models_stan.program import Chains, Program, Tuning, open_program
from models_stan.whitening import whitening_data

# Takes the stage and the share of the work done, and may stop the work by raising.
Progress = Callable[[str, float], None]

TRIAL_DRAWS = 20
FIRST_STEP_SIZE = 0.5
SLOW_MIXING = 0.05  # effective draws per draw


# Warm-ups of rising care. The first trusts the whitening, and tunes only the step size.
CARE = [
    {"iter_warmup": 40, "adapt_delta": 0.8},
    {"iter_warmup": 250, "adapt_delta": 0.9},
    {"iter_warmup": 500, "adapt_delta": 0.97},
    {"iter_warmup": 700, "adapt_delta": 0.995},
]


@dataclass(frozen=True)
class Sampled:
    draws: Parameters  # one chain after another
    statistics: dict[str, Floats]  # the sampler's own, as (chains, draws)
    estimates: list[ParameterEstimate]
    diagnostics: Diagnostics


class _DeadlineError(Exception):
    pass


def sample_posterior(sample: Sample, progress: Progress, deadline: float) -> Sampled:
    """The first attempt that converges, or else the last one before the deadline, a Unix time."""

    def report(stage: str, share: float) -> None:
        progress(stage, share)
        if time.time() > deadline:
            raise _DeadlineError

    latest = None
    progress("preparing the model", 0)
    with open_program("breakpoint") as program, suppress(_DeadlineError):
        for latest in _Run(program, sample, report).attempts():
            if latest.diagnostics.converged:
                break
    if latest is None:
        raise FitError("The deadline passed before there were any draws. Raise deadline_seconds in the spec.")
    return latest


class _Run:
    def __init__(self, program: Program, sample: Sample, report: Progress) -> None:
        self.program, self.spec, self.report = program, sample.spec, report
        self.layout = Layout(sample.model, sample.spec.priors)
        self.random = np.random.default_rng(sample.spec.seed)
        self.pilot = find_pilot(program, self.layout, sample.people, lambda: report("finding the posterior", 0.02))
        self.likelihood = Likelihood(program, self.layout, sample.people, self.pilot)
        self.care = 0 if len(sample.people) > 100 else 1

    def attempts(self) -> Iterator[Sampled]:
        """Each better than the last, until there is nothing left to try."""
        while True:
            chains = self._warm_up()
            if not self._check(chains, "warming up", 0.2, share=0.4).passed and self.likelihood.refine():
                continue
            wanted = self.spec.sampler.draws
            while True:
                chains = self._extend(chains, wanted)
                sampled = self._assess(chains)
                yield sampled
                if self._change_course(sampled.diagnostics):
                    break
                if len(chains) >= self.spec.sampler.max_draws or not sampled.diagnostics.integration.passed:
                    return
                wanted = min(round(1.6 * len(chains)), self.spec.sampler.max_draws)

    def _change_course(self, found: Diagnostics) -> bool:
        """Mend what more draws would not. True if the chains must start again."""
        refined = not found.integration.passed and self.likelihood.refine()
        slow = self.care == 0 and (found.min_ess_bulk or 0) < SLOW_MIXING * found.draws
        careful = (slow or too_divergent(found.divergences, found.draws)) and self.care + 1 < len(CARE)
        self.care += careful
        return refined or careful

    def _warm_up(self) -> Chains:
        layout = self.layout
        self.program.load(self.likelihood.data() | whitening_data(layout, self.pilot.quadratic, self.pilot.tau))
        size = layout.size + layout.varying
        scores = self.random.normal(size=(self.spec.sampler.chains, size))
        return self.program.sample(
            [{"z": score[: layout.size], "z_tau": score[layout.size :]} for score in scores],
            Tuning(FIRST_STEP_SIZE, np.ones(size) if self.care else None),
            TRIAL_DRAWS,
            self._seed(),
            lambda _: self.report("warming up", 0.1),
            **CARE[self.care],
        )

    def _extend(self, chains: Chains, wanted: int) -> Chains:
        first = len(chains) == TRIAL_DRAWS
        stage, start, width = ("sampling", 0.2, 0.6) if first else ("sampling more", 0.85, 0.05)
        last = zip(chains.variables["z"][:, -1], chains.variables["z_tau"][:, -1], strict=True)
        more = self.program.sample(
            [{"z": z, "z_tau": z_tau} for z, z_tau in last],
            chains.tuning,
            wanted if first else wanted - len(chains),
            self._seed(),
            lambda share: self.report(stage, start + width * share),
        )
        # The trial's draws were made with each chain's own step size, and serve as further warm-up.
        return more if first else chains.followed_by(more)

    def _assess(self, chains: Chains) -> Sampled:
        count, draws = self.spec.sampler.chains, self._draws(chains)
        integration = self._check(chains, "checking convergence", 0.8)
        estimates = estimate_parameters(self.layout.model, draws, count, self.spec.interval)
        statistics = {name: values[..., 0] for name, values in chains.variables.items() if name.endswith("__")}
        diagnostics = judge(estimates, int(statistics["divergent__"].sum()), count, len(draws), integration)
        return Sampled(draws, statistics, estimates, diagnostics)

    def _check(self, chains: Chains, stage: str, done: float, share: float = 1) -> Integration:
        sampled = chains.pooled("log_likelihood")[:, 0]
        return self.likelihood.check(self._draws(chains), sampled, lambda: self.report(stage, done), share)

    def _draws(self, chains: Chains) -> Parameters:
        return self.layout.parameters(chains.pooled("x"), chains.pooled("tau"))

    def _seed(self) -> int:
        return int(self.random.integers(2**31))
