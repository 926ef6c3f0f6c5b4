"""The log density of a fit's priors at its draws, on the scales on which they are stated."""

from typing import Any

import numpy as np

from demandpool.data.covariates import PARTS
from demandpool.demand.model.naming import EFFECT_NAMES
from demandpool.demand.model.parameters import Parameters, Regressions
from demandpool.demand.model.priors import Chain, HalfNormal, InverseWishart, LogNormal, Normal
from demandpool.demand.model.sample import Sample
from demandpool.demand.model.structure import with_stopping_scaled
from demandpool.types import Floats


def log_prior(sample: Sample, draws: Parameters) -> Floats:
    """Up to a constant, and without the studies' normal distribution, which belongs to the model."""
    model, priors = sample.model, sample.spec.priors
    if model.repeated:
        draws = with_stopping_scaled(draws, Regressions.of(draws.covariance - draws.person_covariance).var_a ** -0.5)
    parts: list[tuple[Any, Floats]] = [(priors.sigma, draws.sigma)]
    parts += [(priors.of(name), values) for name, values in zip(model.families, draws.population.T, strict=True)]
    parts += [(priors.of(f"tau_{model.families[column]}"), draws.tau[:, column]) for column in model.varying]
    if model.estimates_shape:
        parts.append((priors.log_shape, np.log(draws.shape)))
    for effect, part in enumerate(PARTS):
        for term in model.terms_on(part):
            scale = model.terms[term].scale if sample.spec.standardise_covariates else 1
            parts.append((priors.of(EFFECT_NAMES[effect]), draws.effects[:, term, effect] * scale))
    covariances: list[tuple[Any, Floats]] = [(priors.covariance, draws.covariance - draws.person_covariance)]
    if model.repeated:
        covariances.append((priors.person_covariance, draws.person_covariance))
    for prior, covariance in covariances:
        if isinstance(prior, Chain):
            chain = Regressions.of(covariance)._asdict()
            chain |= {f"log_sd_{effect}": np.log(chain[f"var_{effect}"]) / 2 for effect in "abc"}
            parts += [(each, chain[name]) for name, each in prior]
        else:
            parts.append((prior, covariance))
    return np.sum([_density(prior, values) for prior, values in parts], axis=0)


def _density(prior: Any, values: Floats) -> Floats:
    match prior:
        case Normal():
            return -0.5 * ((values - prior.mean) / prior.sd) ** 2
        case HalfNormal():
            return -0.5 * (values / prior.scale) ** 2
        case LogNormal():
            return -0.5 * ((np.log(values) - prior.log_mean) / prior.log_sd) ** 2
        case InverseWishart():
            spread = np.einsum("ij,dji->d", prior.scale, np.linalg.inv(values))
            return -0.5 * ((prior.df + 4) * np.linalg.slogdet(values)[1] + spread)
    return np.zeros(len(values))  # a uniform prior is the same at any power
