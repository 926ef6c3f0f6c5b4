"""Random-effects meta-analysis and meta-regression of one estimate from each study.

No well-kept Python library has REML with moderators and Hartung-Knapp intervals. Tests hold this to metafor.
"""

from typing import Literal, NamedTuple

import numpy as np
from pydantic import BaseModel, Field
from scipy.special import chdtrc, ndtri, stdtrit

from demandpool.numerics.minimise import minimise
from demandpool.types import Floats

Estimator = Literal["reml", "dersimonian_laird"]


class Coefficient(BaseModel):
    estimate: float
    se: float
    lower: float
    upper: float


class Pooled(Coefficient):
    estimator: Estimator
    studies: int
    tau2: float = Field(description="The between-study variance.")
    i2: float = Field(description="Its share of that and a typical study's sampling variance together.")
    q: float = Field(description="Cochran's statistic.")
    q_p: float
    prediction_lower: float = Field(description="With the next, the interval for a new study.")
    prediction_upper: float
    moderators: list[Coefficient] = Field([], exclude=True)


class _Weighted(NamedTuple):
    weights: Floats
    covariance: Floats
    coefficients: Floats
    squares: float


def _weighted(estimates: Floats, variances: Floats, design: Floats) -> _Weighted:
    weights = 1 / variances
    covariance = np.linalg.inv(design.T * weights @ design)
    coefficients = covariance @ design.T @ (weights * estimates)
    return _Weighted(weights, covariance, coefficients, float(weights @ (estimates - design @ coefficients) ** 2))


def pool_studies(
    estimates: Floats, variances: Floats, moderators: Floats, estimator: Estimator, hartung_knapp: bool, interval: float
) -> Pooled:
    """The pooled estimate is where the moderators are 0. There must be more studies than coefficients."""
    design = np.c_[np.ones(len(estimates)), moderators]
    freedom, fixed = len(estimates) - design.shape[1], _weighted(estimates, variances, design)
    trace = fixed.weights.sum() - np.trace(fixed.covariance @ (design.T * fixed.weights**2) @ design)
    tau2 = _reml(estimates, variances, design) if estimator == "reml" else max((fixed.squares - freedom) / trace, 0)
    found = _weighted(estimates, variances + tau2, design)
    errors = np.sqrt(found.covariance.diagonal() * (found.squares / freedom if hartung_knapp else 1))
    reach = stdtrit(freedom, (1 + interval) / 2) if hartung_knapp else ndtri((1 + interval) / 2)
    pooled, *slopes = (
        Coefficient(estimate=estimate, se=se, lower=estimate - reach * se, upper=estimate + reach * se)
        for estimate, se in zip(found.coefficients, errors, strict=True)
    )
    return Pooled(
        **pooled.model_dump(),
        estimator=estimator,
        studies=len(estimates),
        tau2=tau2,
        i2=tau2 / (tau2 + freedom / trace),
        q=fixed.squares,
        q_p=chdtrc(freedom, fixed.squares),
        prediction_lower=pooled.estimate - reach * np.sqrt(tau2 + pooled.se**2),
        prediction_upper=pooled.estimate + reach * np.sqrt(tau2 + pooled.se**2),
        moderators=slopes,
    )


def _reml(estimates: Floats, variances: Floats, design: Floats) -> float:
    def deviance(log_tau2: float) -> float:
        found = _weighted(estimates, variances + np.exp(log_tau2), design)
        return found.squares - np.log(found.weights).sum() - np.linalg.slogdet(found.covariance)[1]

    grid = np.arange(
        np.log(variances.min()) - 14, np.log(variances.max() + len(estimates) * np.ptp(estimates) ** 2) + 3
    )
    best = minimise(lambda at, _: np.vectorize(deviance)(at), grid[None])
    return float(np.exp(best.at[0])) if best.inside[0] else 0
