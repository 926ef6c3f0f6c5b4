"""The model from its definition, by SciPy's distributions on a dense grid, in the data's own units."""

from dataclasses import dataclass

import numpy as np
from scipy import stats
from scipy.special import expit

from tests.combined.cases import parameters


@dataclass
class Oracle:
    """For the tables of `simulated`."""

    family: str
    values: dict

    @classmethod
    def of(cls, family, outcome):
        return cls(family, {name: row["mean"] for name, row in parameters(outcome).items()})

    def grid(self):
        """Intercepts, slopes and their prior weights."""
        values, sloped = self.values, "corr" in self.values
        axis = np.linspace(-9, 9, 91 if sloped else 601)
        first, second = (each.ravel() for each in np.meshgrid(axis, axis if sloped else [0]))
        weights = stats.norm.pdf(first) * stats.norm.pdf(second)
        corr = values.get("corr", 0)
        slopes = values.get("d22", 0) ** 0.5 * (corr * first + (1 - corr**2) ** 0.5 * second)
        return values.get("d11", values.get("d")) ** 0.5 * first, slopes, weights / weights.sum()

    def kappa(self, row):
        values, (intercepts, slopes, _) = self.values, self.grid()
        eta = values["(Intercept)"] + values["arm"] * row["arm"] + (values["week"] + slopes) * row["week"] + intercepts
        return np.exp(eta) * row.get("days", 1) if self.family in ("poisson", "weibull") else expit(eta)

    def chance(self, row, y=None):
        """Of the outcome at each node; the survival, for a censored time."""
        y, kappa, values = row["y"] if y is None else y, self.kappa(row), self.values
        if self.family == "poisson":
            return stats.nbinom.pmf(y, values["alpha"], values["alpha"] / (values["alpha"] + kappa))
        if self.family == "weibull":
            return self.times(row).pdf(y) if row["ended"] else self.times(row).sf(y)
        if self.family == "bernoulli":
            return stats.bernoulli.pmf(y, values["mu"] * kappa)
        passed, mu, phi = np.arange(row["tries"] + 1)[:, None], values["mu"], values["phi"]
        return (
            stats.betabinom.pmf(passed, row["tries"], mu * phi, (1 - mu) * phi) * stats.binom.pmf(y, passed, kappa)
        ).sum(0)

    def times(self, row):
        alpha, rho = self.values["alpha"], self.values["rho"]
        return stats.burr12(rho, alpha, scale=(alpha / self.kappa(row)) ** (1 / rho))

    def above(self, row, y):
        if self.family == "weibull":
            return self.times(row).sf(y)
        return 1 - np.sum(self.chances(row, int(y)), axis=0)

    def chances(self, row, most):
        return [self.chance(row, y) for y in range(most + 1)]

    def posterior(self, rows):
        weights = self.grid()[2] * np.prod([self.chance(row) for row in rows], axis=0)
        return weights / weights.sum(), np.log(weights.sum())

    def theta_below(self, row, others, value):
        """The posterior chance that a row's theta is below a value, summing over theta's prior quantiles."""
        values, kappa, shares = self.values, self.kappa(row), (np.arange(1500) + 0.5) / 1500
        if self.family == "binomial":
            prior = stats.beta(values["mu"] * values["phi"], (1 - values["mu"]) * values["phi"])
        else:
            prior = stats.gamma(values["alpha"], scale=1 / values["alpha"])
        weights = self.posterior(others)[0]
        near = weights > 1e-9
        rate = prior.ppf(shares * prior.cdf(value))[:, None] * kappa[near]
        if self.family == "weibull":
            time = stats.weibull_min(values["rho"], scale=rate ** (-1 / values["rho"]))
            given = time.pdf(row["y"]) if row["ended"] else time.sf(row["y"])
        else:
            given = (
                stats.poisson.pmf(row["y"], rate) if "days" in row else stats.binom.pmf(row["y"], row["tries"], rate)
            )
        return prior.cdf(value) * given.mean(axis=0) @ weights[near] / (self.chance(row) @ weights)
