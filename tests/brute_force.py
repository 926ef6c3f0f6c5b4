"""The models written straight from their definitions, and integrated on dense grids."""

import math
from itertools import pairwise

import numpy as np
from scipy import stats
from scipy.interpolate import CubicSpline
from scipy.special import expit, logsumexp


def stopping_function(model, values, price):
    """By walking along the segments from the reference price."""
    edges = [-np.inf, *np.log(np.array(model.knots) + model.price_shift), np.inf]
    start, end = np.log(model.reference_price + model.price_shift), np.log(price + model.price_shift)
    lengths = [max(min(max(start, end), high) - max(min(start, end), low), 0) for low, high in pairwise(edges)]
    return values[0] + np.sign(end - start) * np.dot(np.exp(values[1:-3]), lengths)


def log_odds(model, values, price):
    """The paper's equation 2, less its value at the reference price if there is one."""

    def f(price):
        return np.log(price + model.price_shift)

    def spline(price):
        bends = [
            beta * (price >= knot) * (f(price) - f(knot)) for beta, knot in zip(values[2:-3], model.knots, strict=True)
        ]
        return values[1] * f(price) + sum(bends)

    return values[0] + spline(price) - (0 if model.reference_price is None else spline(model.reference_price))


def chance_of_stopping_so(model, values, prices, quantities, mean, sd):
    """Where a, with the covariates' part, is normal with these means."""
    answers = list(zip(prices, quantities, strict=True))
    if model.cessation == "hazard":
        scores = np.linspace(-12, 12, 481)
        a = mean[..., None] + sd * scores
        steps = (expit((log_odds(model, values, p) + a) * (1 if q == 0 else -1)) for p, q in answers)
        return math.prod(steps) @ stats.norm.pdf(scores) * (scores[1] - scores[0])
    bought = [stopping_function(model, values, p) for p, q in answers if q > 0]
    refused = [stopping_function(model, values, p) for p, q in answers if q == 0]
    low, high = (mean + max(bought, default=-np.inf)) / sd, (mean + min(refused, default=np.inf)) / sd
    return np.where(low > 0, stats.norm.sf(low) - stats.norm.sf(high), stats.norm.cdf(high) - stats.norm.cdf(low))


def log_likelihood(model, parameters, study, covariates, prices, quantities):
    """Of one person's log quantities and stopping, over a grid of b and c."""
    values, covariance = parameters.studies[study], parameters.covariance
    shift = covariates @ parameters.effects
    sds = np.sqrt(covariance.diagonal())
    along_c = np.linspace(-9, 9, 1501) * sds[2]
    if model.alpha_link == "identity" and max(prices) > 100:  # the density has a wall just above an alpha of 0
        along_c = np.union1d(along_c, np.linspace(-1, 20, 500) / max(prices) - values[-2] - shift[2])
    b, c = np.meshgrid(np.linspace(-11, 11, 501) * sds[1], along_c, indexing="ij")
    pair = np.stack([b, c], axis=-1)
    total = stats.multivariate_normal(cov=covariance[1:, 1:]).logpdf(pair)
    alpha = np.exp(values[-2] + shift[2] + c) if model.alpha_link == "log" else values[-2] + shift[2] + c
    delta = np.exp(values[-1]) if model.delta_link == "log" else values[-1]
    for price, quantity in zip(prices, quantities, strict=True):
        if quantity > 0:
            fall = delta * (np.exp(np.minimum(-((alpha * price) ** parameters.shape), 100)) - 1)
            total += stats.norm.logpdf(np.log(quantity), values[-3] + shift[1] + b + fall, parameters.sigma)

    slopes = np.linalg.solve(covariance[1:, 1:], covariance[0, 1:])
    mean, sd = pair @ slopes + shift[0], np.sqrt(covariance[0, 0] - slopes @ covariance[0, 1:])
    if model.cessation == "hazard":  # a third grid inside the other two would take minutes
        means = np.linspace(mean.min(), mean.max(), 2000)
        log_chance = np.log(chance_of_stopping_so(model, values, prices, quantities, means, sd) + 1e-300)
        chance = np.exp(CubicSpline(means, log_chance)(mean))
    else:
        chance = chance_of_stopping_so(model, values, prices, quantities, mean, sd)
    return logsumexp(total, b=chance * np.gradient(along_c)) + np.log(b[1, 0] - b[0, 0])


def log_prior(model, priors, parameters):
    """Under the published preset, in the parameters' own units and up to a constant."""

    def density(prior, value):
        if hasattr(prior, "upper"):
            return np.log((getattr(prior, "lower", 0) < value) & (value < prior.upper)).sum()
        return stats.norm.logpdf(value, getattr(prior, "mean", 0), getattr(prior, "sd", None) or prior.scale).sum()

    total = sum(
        density(priors.of(name), value) for name, value in zip(model.families, parameters.population, strict=True)
    )
    total += sum(
        density(priors.of(f"tau_{model.families[column]}"), parameters.tau[column]) for column in model.varying
    )
    total += sum(
        density(priors.of(name), parameters.effects[:, at]) for at, name in enumerate(["beta_x", "gamma_x", "alpha_x"])
    )
    studies, population = parameters.studies[:, model.varying], parameters.population[model.varying]
    total += stats.norm.logpdf(studies, population, parameters.tau).sum()
    total += density(priors.sigma, parameters.sigma)
    return total + stats.invwishart.logpdf(parameters.covariance, priors.covariance.df, priors.covariance.scale)
