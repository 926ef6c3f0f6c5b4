"""A quadratic picture of the posterior, and the change of variables that it suggests."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from analysis.types import Floats
from models_stan.layout import Layout
from models_stan.program import StanData

TAU_KNOTS = np.arange(-3.0, 4.0)


@dataclass(frozen=True)
class Quadratic:
    """The log posterior about `centre`, without the prior on the studies' deviations."""

    centre: Floats
    value: float
    gradient: Floats
    information: Floats


def deviation_precision(layout: Layout, tau: Floats) -> Floats:
    """The diagonal that the prior on the deviations adds to the information."""
    return np.r_[np.zeros(layout.shared), np.tile(tau**-2, layout.studies)]


def tau_log_quantiles(layout: Layout, quadratic: Quadratic, tau: Floats) -> Floats:
    """Rough posterior quantiles of each log tau, from a one-parameter meta-analysis of each family."""
    if not layout.varying:
        return np.zeros((0, len(TAU_KNOTS)))
    information = _positive(layout, quadratic)
    weight, estimate = np.empty((2, layout.studies, layout.varying))
    for study in range(layout.studies):
        own = layout.deviations(study)
        covariance = np.linalg.inv(information[own, own] + np.diag(tau**-2))
        mean = covariance @ (quadratic.gradient[own] + information[own, own] @ quadratic.centre[own])
        # Take this family's own prior out again, leaving what the study's data say of it.
        weight[study] = np.maximum(1 / covariance.diagonal() - tau**-2, 1e-6)
        estimate[study] = mean / covariance.diagonal() / weight[study]
    relative = np.linspace(-12, 2.5, 400)[:, None]
    log_tau = relative + np.log(layout.tau_scale)
    precision = 1 / (1 / weight + np.exp(2 * log_tau)[:, None])
    total = precision.sum(axis=1) + layout.prior[1][: layout.varying] ** -2
    spread = (precision * estimate**2).sum(axis=1) - (precision * estimate).sum(axis=1) ** 2 / total
    log_mass = 0.5 * (np.log(precision).sum(axis=1) - np.log(total) - spread - np.exp(2 * relative)) + relative
    mass = np.exp(log_mass - log_mass.max(axis=0)) + 1e-12
    below = (mass.cumsum(axis=0) - mass / 2) / mass.sum(axis=0)
    return np.array([np.interp(ndtr(TAU_KNOTS), *family) for family in zip(below.T, log_tau.T, strict=True)])


def _positive(layout: Layout, quadratic: Quadratic) -> Floats:
    """The information, made positive definite for every tau by weak made-up sightings of each parameter."""
    sightings = np.eye(layout.size)
    sightings[layout.shared :, : layout.varying] = np.tile(np.eye(layout.varying), (layout.studies, 1))
    ridge, weight = sightings.T @ sightings, 0.02
    while True:
        try:
            np.linalg.cholesky(quadratic.information + weight * ridge)
        except np.linalg.LinAlgError:
            weight *= 2
        else:
            return quadratic.information + 2 * weight * ridge


def whitening_data(layout: Layout, quadratic: Quadratic | None, tau: Floats) -> StanData:
    """With no quadratic, the data that switch whitening off."""
    quantiles: Floats
    if quadratic is None:
        joined, quantiles = np.zeros((layout.size, layout.size + 1)), np.zeros((layout.varying, len(TAU_KNOTS)))
    else:
        information = _positive(layout, quadratic)
        joined = np.c_[information, quadratic.gradient + information @ quadratic.centre]
        quantiles = tau_log_quantiles(layout, quadratic, tau)
    studies = [layout.deviations(study) for study in range(layout.studies if layout.varying else 0)]
    with_shared = joined[:, [*range(layout.shared), -1]]
    return {
        "whitened": int(quadratic is not None),
        "M": len(TAU_KNOTS),
        "tau_knots": TAU_KNOTS,
        "tau_log_quantiles": quantiles,
        "shared_block": with_shared[: layout.shared],
        "own": np.array([joined[own, own] for own in studies]),
        "coupling": np.array([with_shared[own] for own in studies]),
    }


def remainder_data(full: Quadratic | None = None, coarse: Quadratic | None = None) -> StanData:
    """What a coarse rule misses of the full likelihood, to second order; by default, nothing."""
    if full is None or coarse is None:
        return {"R": 0, "centre": [], "remainder_gradient": [], "remainder_information": []}
    return {
        "R": len(full.centre),
        "centre": full.centre,
        "remainder_gradient": full.gradient - coarse.gradient,
        "remainder_information": full.information - coarse.information,
    }
