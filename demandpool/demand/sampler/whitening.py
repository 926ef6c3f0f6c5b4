"""The change of variables that a quadratic picture of the likelihood suggests."""

import numpy as np
from scipy.special import ndtr, ndtri

from demandpool.demand.sampler.layout import STEP_SD, log_sd_a
from demandpool.demand.sampler.prior_table import PriorTable
from demandpool.demand.sampler.quadratic import Quadratic
from demandpool.stan.program import StanData
from demandpool.types import Floats

KNOTS = np.arange(-3.0, 4.0)
WIDEST_STEP_SHARE_SD = 0.25


def tau_quantiles(priors: PriorTable, likelihood: Quadratic, tau: Floats) -> Floats:
    """Rough posterior quantiles of each log tau, before its bound, from a meta-analysis of its family alone."""
    layout, x = priors.layout, likelihood.centre
    if not (varying := layout.varying):
        return np.zeros((0, len(KNOTS)))
    information, unit = _ridged_information(priors, likelihood), layout.unit(x)[:varying]
    weight, estimate = np.empty((2, layout.studies, varying))
    for study in range(layout.studies):
        own = layout.deviations(study)
        covariance = np.linalg.inv(information[own, own] + np.diag(tau**-2))
        mean = covariance @ (likelihood.gradient[own] + information[own, own] @ x[own])
        # Take this family's own prior out again, leaving what the study's data say of it.
        weight[study] = np.maximum(1 / covariance.diagonal() - tau**-2, 1e-6)
        estimate[study] = mean / covariance.diagonal() / weight[study]

    unbounded = np.linspace(-14, 8, 600)[:, None] + np.log(np.minimum(priors.tau_scale(x), 100))
    bend = unbounded - priors.below_bound(unbounded, x)
    variance = np.exp(2 * (unbounded - bend))
    # The population's prior counts as one more study, which tau does not blur.
    prior_precision = np.broadcast_to(priors.precision[:varying] * unit**2 + 1e-12, variance.shape)
    precision = np.concatenate([1 / (1 / weight + variance[:, None]), prior_precision[:, None]], axis=1)
    estimate = np.vstack([estimate, priors.mean[:varying] / unit - x[:varying]])
    total = precision.sum(axis=1)
    spread = (precision * estimate**2).sum(axis=1) - (precision * estimate).sum(axis=1) ** 2 / total
    log_prior = unbounded - 2 * bend - 0.5 * priors.tau_precision * unit**2 * variance
    log_mass = 0.5 * (np.log(precision).sum(axis=1) - np.log(total) - spread) + log_prior
    mass = np.exp(log_mass - log_mass.max(axis=0)) + 1e-12
    below = (mass.cumsum(axis=0) - mass / 2) / mass.sum(axis=0)
    return np.array([np.interp(ndtr(KNOTS), *family) for family in zip(below.T, unbounded.T, strict=True)])


def spread_quantiles(priors: PriorTable, likelihood: Quadratic, tau: Floats) -> Floats:
    """Those of each tau and, under the hazard form, of the log SD of a. Given these, the rest is near normal."""
    layout, x = priors.layout, likelihood.centre
    quantiles = tau_quantiles(priors, likelihood, tau)
    if not layout.has_step_share:
        return quantiles
    variance = np.linalg.inv((likelihood + priors.normal_parts(x, tau)).information).diagonal()[layout.shared - 1]
    sd = min(np.sqrt(variance), WIDEST_STEP_SHARE_SD) if variance > 0 else WIDEST_STEP_SHARE_SD
    # Normal in the step's share, as far as that stays well within its range.
    share = x[layout.shared - 1]
    low, high = ndtr((np.array([share / 5, 1 - (1 - share) / 8]) - share) / sd)
    return np.vstack([quantiles, log_sd_a(share + sd * ndtri(high + (low - high) * ndtr(KNOTS))) + 0.02 * KNOTS])


def _ridged_information(priors: PriorTable, likelihood: Quadratic) -> Floats:
    """The information, plus a weak ridge that keeps the posterior's positive definite whatever the spreads."""
    layout = priors.layout
    least_prior = priors.precision * (layout.fixed_unit * STEP_SD**layout.on_stopping) ** 2
    with_prior = likelihood.information + np.diag(
        np.r_[least_prior * (np.arange(layout.shared) >= layout.varying), np.zeros(layout.size - layout.shared)]
    )
    checked = np.arange(layout.varying, layout.size)
    if layout.has_step_share:
        checked = checked[checked != layout.shared - 1]
    least = np.linalg.eigvalsh(with_prior[np.ix_(checked, checked)])[0]
    return likelihood.information + (0.04 + 2 * max(-least, 0)) * layout.seen.T @ layout.seen


def whitening_data(
    priors: PriorTable, likelihood: Quadratic | None = None, quantiles: Floats | None = None
) -> StanData:
    """With no likelihood, the data that switch whitening off."""
    layout, step_shares = priors.layout, int(priors.layout.has_step_share)
    joined = np.zeros((layout.size, layout.size + 1))
    if likelihood is not None:
        information = _ridged_information(priors, likelihood)
        joined = np.c_[information, likelihood.gradient + information @ likelihood.centre]
    studies = [layout.deviations(study) for study in range(layout.studies if layout.varying else 0)]
    with_shared = joined[:, [*range(layout.shared), -1]]
    return {
        "whitened": int(likelihood is not None),
        "n_quantiles": len(KNOTS),
        "spread_knots": KNOTS,
        "spread_quantiles": np.zeros((layout.varying + step_shares, len(KNOTS))) if quantiles is None else quantiles,
        "shared_block": with_shared[: layout.shared - step_shares],
        "study_block": np.array([joined[own, own] for own in studies]),
        "coupling": np.array([with_shared[own] for own in studies]),
    }
