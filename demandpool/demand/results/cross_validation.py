"""Leave-one-participant-out cross-validation by importance sampling, with the person effects integrated out."""

import numpy as np
from arviz_stats.base.array import array_stats
from scipy.special import logsumexp

from demandpool.demand.model.parameters import Parameters
from demandpool.demand.model.people import People
from demandpool.demand.model.person_posterior import across_draws, locate
from demandpool.demand.model.repeated import Propagation
from demandpool.demand.model.sample import Sample
from demandpool.demand.model.structure import DemandModel
from demandpool.demand.results.posterior import Posterior
from demandpool.demand.results.schema import Dic, Loo
from demandpool.summaries import finite
from demandpool.types import Floats

SMOOTHED_DRAWS, SMOOTHED_WITH_TASKS, FEW_DRAWS = 500, 128, 32
INFLUENTIAL_VARIANCE = 0.1  # of a log likelihood; below it the weights are too even for smoothing to matter


def person_log_likelihoods(model: DemandModel, people: People, draws: Parameters) -> Floats:
    """As (persons, draws), of all of each one's tasks together."""
    with np.errstate(all="ignore"):
        if model.repeated:
            return Propagation.across(model, people, draws).swept()[1].T
        found = np.empty((len(people), len(draws)))
        for grid in across_draws(model, locate(model, people, draws.mean()), draws):
            found[grid.members, grid.people.draw] = grid.integral()[0]
        return found


def deviance_with_tasks(sample: Sample, posterior: Posterior) -> tuple[Dic, Floats]:
    """Also everyone's log likelihood at a few draws. The sampler knows them only given the effects that it samples."""
    few = person_log_likelihoods(sample.model, sample.people, posterior.draws[posterior.thinned(FEW_DRAWS)])
    at_middle = person_log_likelihoods(sample.model, sample.people, posterior.draws.mean().repeated(1))
    return Dic.of(few.sum(axis=0).mean(), at_middle.sum()), few


def cross_validate(sample: Sample, posterior: Posterior, dic: Dic, few: Floats) -> tuple[Loo, Floats]:
    """Also each person's term. `few` has everyone's log likelihood at some draws, which serves for most people."""
    with np.errstate(all="ignore"):  # a likelihood that is not finite gives a null result
        # A variance from few draws is rough, so its second-order form is used: it has no bias.
        mean, variance = few.mean(axis=1), few.var(axis=1, ddof=1)
        elpd, fitted, unreliable = mean - variance / 2, mean + variance / 2, 0
        if len(influential := np.flatnonzero(variance > INFLUENTIAL_VARIANCE)):
            draws = posterior.draws[posterior.thinned(SMOOTHED_WITH_TASKS if sample.model.repeated else SMOOTHED_DRAWS)]
            many = person_log_likelihoods(
                sample.model, sample.people[np.isin(sample.people.person, influential)], draws
            )
            if not np.isfinite(many).all():
                return Loo(elpd=None, se=None, effective_parameters=None, unreliable=0), np.full(len(few), np.nan)
            elpd[influential], pareto_k, _ = array_stats.loo(many[:, None])
            mean[influential], fitted[influential] = many.mean(axis=1), logsumexp(many, axis=1) - np.log(len(draws))
            unreliable = (pareto_k > min(1 - 1 / np.log10(len(draws)), 0.7)).sum()
        effective = finite((fitted - elpd).sum())
        if "log_likelihood" in posterior.statistics and dic.mean_deviance is not None:
            # The mean over all draws of everyone's sum is known, which takes out most of the Monte Carlo error.
            elpd += (-dic.mean_deviance / 2 - mean.sum()) / len(elpd)
        se = finite(np.sqrt(len(elpd) * elpd.var()))
    return Loo(elpd=finite(elpd.sum()), se=se, effective_parameters=effective, unreliable=unreliable), elpd
