"""Leave-one-participant-out cross-validation by importance sampling, with the person effects integrated out."""

import numpy as np
from arviz_stats.base.array import array_stats
from scipy.special import logsumexp

from demandpool.demand.model.person_posterior import across_draws, locate
from demandpool.demand.model.sample import Sample
from demandpool.demand.results.posterior import Posterior
from demandpool.demand.results.schema import Dic, Loo
from demandpool.summaries import finite
from demandpool.types import Floats

SMOOTHED_DRAWS = 500
INFLUENTIAL_VARIANCE = 0.1  # of a log likelihood; below it the weights are too even for smoothing to matter


def cross_validate(sample: Sample, posterior: Posterior, dic: Dic, few: Floats) -> tuple[Loo, Floats]:
    """Also each person's term. `few` has everyone's log likelihood at some draws, which serves for most people."""
    with np.errstate(all="ignore"):  # a likelihood that is not finite gives a null result
        # A variance from few draws is rough, so its second-order form is used: it has no bias.
        mean, variance = few.mean(axis=1), few.var(axis=1, ddof=1)
        elpd, fitted, unreliable = mean - variance / 2, mean + variance / 2, 0
        if len(influential := np.flatnonzero(variance > INFLUENTIAL_VARIANCE)):
            draws, people = posterior.draws[posterior.thinned(SMOOTHED_DRAWS)], sample.people[influential]
            many = np.empty((len(people), len(draws)))
            for grid in across_draws(sample.model, locate(sample.model, people, draws.mean()), draws):
                many[grid.members, grid.people.draw] = grid.integral()[0]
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
