"""The parameters under their own names and in the data's own units."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import expit, ndtri

from demandpool.combined.coding import Coding
from demandpool.combined.fitting import LikelihoodFit
from demandpool.combined.model import LARGEST_SHAPE, Model
from demandpool.combined.uncertainty import Uncertainty
from demandpool.summaries import ParameterEstimate, finite
from demandpool.types import Floats

LINKS = {"poisson": "log rate", "weibull": "log hazard", "binomial": "log odds"}
LABELS = {
    "rho": "Weibull shape: above 1 the hazard rises with time, and below 1 it falls",
    "alpha": "Shape of the gamma effect: the larger, the less overdispersion",
    "mu": "Mean of the beta effect: the highest that the chance of a success can average",
    "phi": "Precision of the beta effect: the larger, the less overdispersion",
    "theta_variance": "Variance of an observation's conjugate effect",
    "d": "Variance of subjects' intercepts",
    "d11": "Variance of subjects' intercepts",
    "d22": "Variance of subjects' slopes",
    "corr": "Correlation of subjects' intercepts and slopes",
}


class Quantity(NamedTuple):
    """Its values are kept on a scale without bounds, where intervals are symmetric. Infinity is a boundary."""

    name: str
    label: str
    term: str | None
    unbounded: Floats
    restore: Callable[[Floats], Floats]

    @property
    def values(self) -> Floats:
        return self.restore(self.unbounded)


def quantities(coding: Coding, model: Model, points: Floats) -> list[Quantity]:
    """All those of the model that the spec asks for, though `model` may be simpler."""
    spec = coding.spec
    own = points[:, : model.coefficients] @ np.array(coding.basis).T
    link = LINKS[spec.family]
    found = [
        Quantity("beta", f"{'Effect on the' if term.factors else 'Baseline'} {link}", term.name, values, np.asarray)
        for term, values in zip(coding.terms, own.T, strict=False)
    ]
    with np.errstate(divide="ignore", invalid="ignore"):
        rest = [*_conjugate(coding, model, points), *_normal(coding, model, points)]
    if spec.family == "weibull":
        rest.insert(0, ("rho", np.log(own[:, -1]), np.exp))
    return found + [Quantity(name, LABELS[name], None, values, restore) for name, values, restore in rest]


_Unbounded = Iterator[tuple[str, Floats, Callable[[Floats], Floats]]]


def _conjugate(coding: Coding, model: Model, points: Floats) -> _Unbounded:
    if not coding.spec.conjugate:
        return
    shapes = np.full((2, len(points)), [[np.inf], [np.nan]])
    shapes[: model.shapes] = points[:, model.coefficients : model.coefficients + model.shapes].T
    if model.family != "binomial":
        yield "alpha", shapes[0], np.exp
        yield "theta_variance", -shapes[0], np.exp
        return
    yield "mu", shapes[0], expit
    if not model.binary:
        log_phi = np.where(np.abs(shapes[1]) >= LARGEST_SHAPE, shapes[1] * np.inf, shapes[1])
        yield "phi", log_phi, np.exp
        spread = expit(shapes[0]) * expit(-shapes[0]) * expit(-np.nan_to_num(log_phi))
        yield "theta_variance", np.log(spread), np.exp


def _normal(coding: Coding, model: Model, points: Floats) -> _Unbounded:
    factors = np.zeros((len(points), model.effects, model.effects))
    for entry, values in zip(model.entries, points[:, model.coefficients + model.shapes :].T, strict=True):
        factors[:, *entry] = values
    own = coding.effect_basis()[:, : model.effects] @ factors
    covariance = own @ own.mT
    if len(coding.effect_names) == 1:
        yield "d", np.log(covariance[:, 0, 0]), np.exp
    elif coding.effect_names:
        yield "d11", np.log(covariance[:, 0, 0]), np.exp
        yield "d22", np.log(covariance[:, 1, 1]), np.exp
        # atanh of the correlation, in a form that is exactly infinite where L is singular
        volume = np.abs(factors[:, 0, 0] * factors[:, -1, -1]) / coding.slope_scale if model.effects == 2 else 0
        yield "corr", np.arcsinh(covariance[:, 0, 1] / volume), np.tanh


def ml_estimates(coding: Coding, fit: LikelihoodFit, uncertainty: Uncertainty) -> list[ParameterEstimate]:
    def at(point: Floats) -> dict[str, Floats]:
        found = quantities(coding, fit.model, point[None])
        return {
            "unbounded": np.hstack([each.unbounded for each in found]),
            "own": np.hstack([each.values for each in found]),
        }

    spreads, width = uncertainty.propagate(at), ndtri((1 + coding.spec.interval) / 2)
    estimates = []
    for index, each in enumerate(quantities(coding, fit.model, fit.point[None])):
        value, inside = spreads["own"].at(index), np.isfinite(each.unbounded[0])
        margin = width * np.sqrt(spreads["unbounded"].variance[index])
        with np.errstate(over="ignore"):
            ends = each.restore(each.unbounded + np.array([-margin, margin]))
        estimates.append(
            ParameterEstimate(
                name=each.name,
                label=each.label,
                term=each.term,
                mean=value.estimate,
                median=value.estimate,
                sd=value.se if inside else None,
                lower=finite(ends[0]),
                upper=finite(ends[1]),
                ess_bulk=None,
                ess_tail=None,
                r_hat=None,
            )
        )
    return estimates
