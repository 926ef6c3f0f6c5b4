"""Prior sensitivity by power-scaling (Kallioinen and others, 2024), from the draws alone."""

from dataclasses import replace

import numpy as np
from arviz_stats.base.array import array_stats
from scipy.special import softmax

from demandpool.demand.model.naming import named_parameters
from demandpool.demand.model.prior_density import log_prior
from demandpool.demand.model.sample import Sample
from demandpool.demand.results.indices import LABELS, index_draws
from demandpool.demand.results.posterior import Posterior
from demandpool.demand.results.schema import Sensitivity
from demandpool.demand.results.views import views
from demandpool.summaries import LEAST_DEFINED_SHARE, Named
from demandpool.types import Floats

POWERS = (0.99, 1.01)
NOTABLE = 0.05
INDICES = ["intensity", "alpha", "pmax", "omax", "breakpoint"]


def prior_sensitivity(sample: Sample, posterior: Posterior) -> list[Sensitivity]:
    quantities = [each for each in named_parameters(sample.model, posterior.draws) if each.study is None]
    indices = index_draws(views(replace(posterior, anchors={}), "population")[0], INDICES)
    quantities += [Named(name, LABELS[name], values) for name, values in indices.items()]
    prior, likelihood = log_prior(sample, posterior.draws), posterior.statistics.get("log_likelihood")
    found = []
    for each in quantities:
        defined = np.isfinite(each.values)
        if defined.mean() < LEAST_DEFINED_SHARE or not np.ptp(values := each.values[defined]):
            continue
        to_prior = _sensitivity(values, prior[defined])
        to_data = None if likelihood is None else _sensitivity(values, likelihood.ravel()[defined])
        finding = "sensitive to the prior"
        if to_data is not None:
            finding = "prior and data disagree" if to_data >= NOTABLE else "rests on the prior"
        found.append(
            Sensitivity(
                name=each.name,
                label=each.label,
                term=each.term,
                prior=to_prior,
                likelihood=to_data,
                shift=np.log(2) * np.cov(values, prior[defined])[0, 1] / values.std(),
                finding=finding if to_prior >= NOTABLE else None,
            )
        )
    return found


def _sensitivity(values: Floats, log_density: Floats) -> float:
    lower, upper = (softmax((power - 1) * log_density) for power in POWERS)
    with np.errstate(invalid="ignore"):  # rounding can make a distance of 0 negative under its root
        return float(np.nan_to_num(array_stats.power_scale_sense(values[None], lower[None], upper[None], *POWERS)))
