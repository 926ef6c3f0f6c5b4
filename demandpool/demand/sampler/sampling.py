"""Sample a demand model until it has converged: more draws, smaller steps, finer integration or none."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from demandpool.deadline import DeadlineError
from demandpool.demand.model.naming import named_parameters
from demandpool.demand.model.parameters import Parameters, Regressions
from demandpool.demand.model.person_posterior import log_likelihoods, relocate
from demandpool.demand.model.sample import Sample
from demandpool.demand.model.structure import with_stopping_scaled
from demandpool.demand.results.posterior import PersonWeights, Posterior
from demandpool.demand.results.schema import Dic
from demandpool.demand.sampler.care import Care
from demandpool.demand.sampler.exact import Exact, exact_at
from demandpool.demand.sampler.integration import Likelihood
from demandpool.demand.sampler.layout import VectorLayout
from demandpool.demand.sampler.pilot import find_pilot
from demandpool.demand.sampler.prior_table import PriorTable
from demandpool.demand.sampler.repeated_pilot import find_repeated_pilot
from demandpool.demand.sampler.sandwich import Sandwich
from demandpool.demand.sampler.stan_data import direct_data
from demandpool.demand.sampler.stopping import stopping_sampler
from demandpool.demand.sampler.whitening import spread_quantiles, whitening_data
from demandpool.errors import FitError
from demandpool.stan.convergence import ever_longer, until_converged
from demandpool.stan.diagnostics import estimate_parameters, judge
from demandpool.stan.program import Chains, Program, StanData, Tuning, open_program
from demandpool.summaries import ParameterEstimate
from demandpool.types import Floats, Progress
from demandpool.verdict import Diagnostics, Integration

TRIAL_DRAWS = 20
MISLEADING_ERROR = 1  # as a log weight's SD
FIRST_STEP_SIZE = 0.5
GROWTH = 0.6  # of chains that are too short


@dataclass(frozen=True)
class DemandSampling:
    draws: Parameters  # one chain after another
    statistics: dict[str, Floats]  # the sampler's own, as (chains, draws)
    estimates: list[ParameterEstimate]
    diagnostics: Diagnostics
    dic: Dic | None  # None where the effects that tasks share were sampled
    # The draws at which the likelihood was evaluated, which in a robust fit are narrower, and everyone's at a few.
    narrow_draws: Parameters
    log_likelihoods: Floats
    person_weights: PersonWeights | None  # in a robust fit

    def posterior(self, sample: Sample) -> Posterior:
        return Posterior.of(sample, self.draws, self.statistics, self.person_weights)


def sample_posterior(sample: Sample, progress: Progress, deadline: float) -> DemandSampling:
    progress("preparing the model", 0)
    with open_program("collapsed") as program:
        return until_converged(lambda report: _Run(program, sample, report).attempts(), progress, deadline)


class _Run:
    def __init__(self, program: Program, sample: Sample, report: Progress) -> None:
        self.program, self.spec, self.people, self.report = program, sample.spec, sample.people, report
        self.layout = VectorLayout(sample.model, sample.scales)
        self.priors = PriorTable.of(self.layout, sample.spec)
        self.random = np.random.default_rng(sample.spec.seed)
        people, tick = sample.people, partial(report, "finding the posterior", 0.02)
        if sample.model.repeated:
            self.pilot = find_repeated_pilot(program, self.priors, sample.spec, people, tick)
        else:
            self.pilot = find_pilot(program, self.priors, people, tick)
        self.person_scores = 3 * people.headcount if sample.model.repeated else 0
        self.sandwich = (
            Sandwich.of(self.priors, self.pilot, people.study[people.first_tasks]) if self.spec.robust else None
        )
        self.quadratic = self.pilot.likelihood  # of the likelihood as it is sampled
        if self.sandwich:
            self.quadratic = self.sandwich.flattened(self.priors, self.quadratic)
        self.quantiles = spread_quantiles(self.priors, self.quadratic, self.pilot.tau)
        plenty = len(people) > 100 and people.headcount > 30
        self.care = Care(0 if plenty else 1, sample.model.repeated, spreads=len(self.quantiles) > 0)

    def attempts(self) -> Generator[DemandSampling, None, None]:
        """Each better than the last, until there is nothing left to try."""
        try:
            if self.spec.sampler.method == "auto" and (yield from self._collapsed_attempts()):
                return
        except DeadlineError:
            raise
        except FitError:  # as when a chain starts where the integral is not finite
            pass
        self.report("preparing direct sampling", 0.1)
        self.care.level = max(self.care.level, 1)
        with open_program("direct") as self.program:
            yield from self._direct_attempts()

    def _collapsed_attempts(self) -> Generator[DemandSampling, None, bool]:
        """Ends with False if no integration is accurate enough."""
        likelihood = Likelihood(self.program, self.priors, self.people, self.pilot, self.quantiles)
        tick = partial(self.report, "refining the integration", 0.2)
        trial = None
        while True:
            if trial is None:
                trial = self._warm_up(likelihood.data, task_scores=0)
                exact = self._exact(trial, "warming up", 0.2, share=0.6)
                integration = likelihood.check(exact, _log_likelihood(trial))
                if not likelihood.adapt(exact, _log_likelihood(trial), tick):
                    return False
                if _misled(integration):
                    trial = None
                    continue
            self._load(likelihood.data)
            for chains in self._longer(trial):
                exact = self._exact(chains, "checking convergence", 0.8)
                integration = likelihood.check(exact, _log_likelihood(chains))
                yield (sampled := self._assess(chains, exact, integration))
                shorter = self.care.shorter_steps(chains.tuning, sampled.diagnostics)
                trial = replace(chains, tuning=shorter) if shorter else None
                if trial or _misled(integration) or self.care.take_more(sampled.diagnostics) or not integration.passed:
                    break
            else:
                return True
            if not (integration.passed or likelihood.adapt(exact, _log_likelihood(chains), tick)):
                return False

    def _direct_attempts(self) -> Iterator[DemandSampling]:
        data = direct_data(self.priors, self.people, self.pilot.parameters, self.pilot.grids)
        data |= self.pilot.person_data(self.people)
        while True:
            for chains in self._longer(
                self._warm_up(data, len(self.people) * stopping_sampler(self.layout.model).direct_effects)
            ):
                yield (sampled := self._assess(chains, self._exact(chains, "checking convergence", 0.8), None))
                if self.care.take_more(sampled.diagnostics):
                    break
            else:
                return

    def _load(self, data: StanData) -> None:
        if self.sandwich:
            data = data | {"n_pulled": self.layout.size, "peak": self.sandwich.peak, "pull": self.sandwich.pull}
        self.program.load(data | whitening_data(self.priors, self.quadratic, self.quantiles))

    def _pulled(self, chains: Chains) -> Floats:
        return self.sandwich.pulled(chains.pooled("x")) if self.sandwich else chains.pooled("x")

    def _warm_up(self, data: StanData, task_scores: int) -> Chains:
        self._load(data)
        size = self.layout.size + self.layout.varying
        spread = np.r_[np.ones(size + self.person_scores), np.full(task_scores, 0.1)]
        return self.program.sample(
            self.random.normal(0, spread, (self.spec.sampler.chains, len(spread))),
            Tuning(FIRST_STEP_SIZE, np.ones(len(spread)) if self.care.level else None),
            TRIAL_DRAWS,
            self._seed(),
            lambda _: self.report("warming up", 0.1),
            **self.care.warm_up(),
        )

    def _longer(self, trial: Chains) -> Iterator[Chains]:
        """Ever longer chains. The trial's draws had each chain's own step size, and serve as further warm-up."""
        tuning, depth = self.care.paths(trial.tuning)

        def carry_on(chains: Chains, draws: int, stage: str, start: float, width: float) -> Chains:
            def report(share: float) -> None:
                self.report(stage, start + width * share)

            return self.program.sample(chains.ends, tuning, draws, self._seed(), report, depth)

        first = carry_on(trial, self.spec.sampler.draws, "sampling", 0.2, 0.6)
        more = partial(carry_on, stage="sampling more", start=0.85, width=0.05)
        return ever_longer(first, more, GROWTH, self.spec.sampler.max_draws)

    def _exact(self, chains: Chains, stage: str, done: float, share: float = 1) -> Exact:
        scores = chains.pooled("z")[:, self.layout.size + self.layout.varying :][:, : self.person_scores]
        return exact_at(
            self.layout, self.pilot, np.c_[self._pulled(chains), scores], lambda: self.report(stage, done), share
        )

    def _assess(self, chains: Chains, exact: Exact, integration: Integration | None) -> DemandSampling:
        count, draws = self.spec.sampler.chains, self._reported(chains.pooled("x"), chains)
        estimates = estimate_parameters(list(named_parameters(self.layout.model, draws)), count, self.spec.interval)
        kept = [name for name in chains.variables if name.endswith("__")]
        if "log_likelihood" in chains.variables and not self.person_scores:  # with those, it is only given them
            kept.append("log_likelihood")
        statistics = {name: chains.variables[name][..., 0] for name in sorted(kept)}
        diagnostics = judge(estimates, int(statistics["divergent__"].sum()), count, len(draws), integration)
        narrow = self._reported(self._pulled(chains), chains)
        weights = partial(self.sandwich.person_weights, chains.pooled("x")) if self.sandwich else None
        dic = None if self.person_scores else self._dic(chains, exact)
        return DemandSampling(draws, statistics, estimates, diagnostics, dic, narrow, exact.of_people, weights)

    def _reported(self, x: Floats, chains: Chains) -> Parameters:
        """With several tasks, Stan fixes the variance of a task's own a. Results fix its whole variance, as for one."""
        draws = self.layout.parameters(x, chains.pooled("tau"))
        if not self.person_scores:
            return draws
        return with_stopping_scaled(draws, Regressions.of(draws.covariance).var_a ** -0.5)

    def _dic(self, chains: Chains, exact: Exact) -> Dic:
        with np.errstate(all="ignore"):
            known = np.isfinite(exact.log_likelihood)
            mean = exact.log_likelihood[known].sum() / known.sum()
            if "log_likelihood" in chains.variables:  # which tracks the exact one over all the draws
                mean += _log_likelihood(chains).mean() - _log_likelihood(chains)[exact.which[known]].sum() / known.sum()
            middle = self.layout.parameters(self._pulled(chains).mean(axis=0), self.pilot.tau)
            return Dic.of(mean, log_likelihoods(relocate(self.layout.model, self.pilot.grids, middle)).sum())

    def _seed(self) -> int:
        return int(self.random.integers(2**31))


def _misled(integration: Integration) -> bool:
    """Whether the likelihood was so far off that the chains' tuning and troubles say nothing of the posterior."""
    return integration.log_weight_sd is None or integration.log_weight_sd > MISLEADING_ERROR


def _log_likelihood(chains: Chains) -> Floats:
    return chains.pooled("log_likelihood")[:, 0]
