"""The model written straight from its definition, and integrated on dense grids."""

from itertools import pairwise

import numpy as np
from scipy import stats
from scipy.special import logsumexp


def stopping_function(model, values, price):
    """By walking along the segments from the reference price."""
    edges = [-np.inf, *np.log(np.array(model.knots) + model.price_shift), np.inf]
    start, end = np.log(model.reference_price + model.price_shift), np.log(price + model.price_shift)
    lengths = [max(min(max(start, end), high) - max(min(start, end), low), 0) for low, high in pairwise(edges)]
    return values[0] + np.sign(end - start) * np.dot(np.exp(values[1:-3]), lengths)


def log_likelihood(model, parameters, study, covariates, prices, quantities, points=701):
    """Of one person's log quantities and stopping interval, over a grid of b and c."""
    values, covariance = parameters.studies[study], parameters.covariance
    shift = covariates @ parameters.effects
    steps = np.linspace(-9, 9, points)
    b, c = np.meshgrid(steps * covariance[1, 1] ** 0.5, steps * covariance[2, 2] ** 0.5, indexing="ij")
    pair = np.stack([b, c], axis=-1)
    total = stats.multivariate_normal(cov=covariance[1:, 1:]).logpdf(pair)
    for price, quantity in zip(prices, quantities, strict=True):
        if quantity > 0:
            fall = np.exp(values[-1]) * (np.exp(-np.exp(values[-2] + shift[2] + c) * price) - 1)
            total += stats.norm.logpdf(np.log(quantity), values[-3] + shift[1] + b + fall, parameters.sigma)

    slopes = np.linalg.solve(covariance[1:, 1:], covariance[0, 1:])
    mean, sd = pair @ slopes + shift[0], np.sqrt(covariance[0, 0] - slopes @ covariance[0, 1:])
    bought = [stopping_function(model, values, p) for p, q in zip(prices, quantities, strict=True) if q > 0]
    refused = [stopping_function(model, values, p) for p, q in zip(prices, quantities, strict=True) if q == 0]
    low, high = (mean + max(bought, default=-np.inf)) / sd, (mean + min(refused, default=np.inf)) / sd
    chance = np.where(low > 0, stats.norm.sf(low) - stats.norm.sf(high), stats.norm.cdf(high) - stats.norm.cdf(low))
    return logsumexp(total, b=chance) + np.log((b[1, 0] - b[0, 0]) * (c[0, 1] - c[0, 0]))
