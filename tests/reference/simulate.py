"""Draw data straight from each model's definition, with none of demandpool's code.

`python -m tests.reference.simulate` rewrites the files in `data/`.
"""

import numpy as np
import polars as pl
from scipy.special import expit

from tests.reference import REFERENCE

PRICES = np.array([0, 0.25, 0.5, 1, 1.5, 2, 3, 4, 6, 8, 10, 15, 20])
COVARIATES = ["young", "male", "nonwhite"]
SHORT_LIST = [0, 0.01, 0.05, 0.13, 0.25, 0.5, 1, 2, 3, 4, 5]
EVEN_LIST = [0, 0.02, 0.05, *np.linspace(0.1, 1, 10), 2, 3, 4, 5]
FINE_LIST = [*np.linspace(0.01, 0.5, 50), *np.linspace(0.54, 0.98, 12), 1, 2, 3, 4, 5]
GEOMETRIC_LIST = [0, 0.01, 0.02, 0.03, 0.04, 0.06, 0.1, 0.15, 0.25, 0.4, 0.6, 1, 1.5, 2.5, 4]
# The sizes and price lists of the paper's six studies.
CASE_STUDY = {
    "A": (1214, SHORT_LIST),
    "B": (839, EVEN_LIST),
    "C": (1227, EVEN_LIST),
    "D": (179, FINE_LIST),
    "E": (181, GEOMETRIC_LIST),
    "F": (223, GEOMETRIC_LIST),
}
# The arguments of `simulated` for each table of the combined model.
TRIALS = {
    "counts": {"family": "poisson", "subjects": 40},
    "counts_slope": {"family": "poisson", "subjects": 40, "slope_sd": 0.2},
    "counts_plain": {"family": "poisson", "subjects": 40, "alpha": 0, "seed": 2},  # its maximum is on the boundary
    "times": {"family": "weibull", "level": 0, "alpha": 2},
    "successes": {"family": "binomial"},
    "binary": {"family": "bernoulli", "subjects": 100, "visits": 8, "level": 1, "sd": 2, "mu": 0.75},
}


def _long(prices, quantities, **columns):
    people, size = quantities.shape
    answers = {"price": np.tile(np.round(prices, 2), people), "quantity": quantities.ravel()}
    own = {name: np.repeat(values, size) for name, values in columns.items()}
    return pl.DataFrame({"id": np.repeat(np.arange(1, people + 1), size), **answers, **own})


def purchases(people, erratic, seed=0):
    """Whole-number answers around Hursh and Silberberg's curve. `erratic` ones also hold all that screening is for."""
    random = np.random.default_rng(seed)
    q0, rate = random.lognormal([[2.4], [-2.8]], 0.45, (2, people))[..., None]
    curves = q0 * 10 ** (2 * np.expm1(-rate * PRICES))
    quantities = np.round(curves * random.lognormal(0, 0.12, curves.shape))
    if erratic:
        quantities[0::5] = np.round(curves * random.lognormal(0, 0.8, curves.shape))[0::5]
        quantities[1::5] *= random.random(curves.shape)[1::5] > 0.35
        quantities[2::20] = quantities[2::20, :1]
        quantities[3::20] = quantities[3::20, ::-1]
        quantities[4::20] = 0
        quantities[7::20, 1:] = 0
    return _long(PRICES, quantities.astype(int))


def case_study(most=np.inf, seed=1):
    """From the published model, near the paper's estimates, with at most `most` people in a study.

    People whose demand would rise with price are left out.
    """
    random, tables = np.random.default_rng(seed), []
    covariance = [[1.32, -0.04, 0.21], [-0.04, 0.33, 0.07], [0.21, 0.07, 0.15]]
    effects = np.array([[0.01, -0.18, 0.07], [0.09, 0.05, -0.03], [-0.3, -0.25, -0.03]])
    for study, (size, prices) in CASE_STUDY.items():
        people, prices = min(size, most), np.round(prices, 2)
        beta0, slope, bend, log_q0, alpha = random.normal([-2.1, 2.86, -2.03, 2.99, 0.5], [0.6, 0.1, 0.4, 0.15, 0.08])
        covariates = (random.random((3 * people, 3)) < [0.2, 0.55, 0.35]).astype(int)
        own = random.multivariate_normal([beta0, log_q0, alpha], covariance, 3 * people, method="cholesky")
        own += covariates @ effects
        kept = np.flatnonzero(own[:, 2] > 0)[:people]
        stopping, intensity, decay = own[kept].T[..., None]
        log_price = np.log(prices + 0.001)
        hazard = expit(stopping + slope * log_price + bend * (log_price - np.log(1.001)).clip(0))
        buying = (random.random(hazard.shape) > hazard).cumprod(axis=1)
        quantities = buying * random.lognormal(intensity + 3.2 * np.expm1(-decay * prices), 0.25)
        table = _long(prices, quantities.round(3), **dict(zip(COVARIATES, covariates[kept].T, strict=True)))
        tables.append(table.select(pl.lit(study).alias("study"), pl.all()))
    return pl.concat(tables)


def simulated(
    family, subjects=60, visits=6, seed=0, level=0.5, sd=0.7, slope_sd=0, alpha=3, rho=1.3, mu=0.8, phi=4, trials=8
):
    """A table and its spec, drawn straight from the model's definition. `bernoulli` is the binomial of one trial."""
    random, size = np.random.default_rng(seed), subjects * visits
    subject, week = np.divmod(np.arange(size), visits)
    arm, effects = subject % 2, random.standard_normal((2, subjects))[:, subject]
    eta = level - 0.5 * arm + 0.1 * week + sd * effects[0] + slope_sd * effects[1] * week
    columns = {"id": subject + 1, "arm": arm, "week": week}
    spec = {"family": family, "outcome": "y", "fixed": ["arm", "week"]}
    if family in ("poisson", "weibull"):
        rate = np.exp(eta) * (random.gamma(alpha, 1 / alpha, size) if alpha else 1)
        if family == "poisson":
            days = random.integers(1, 4, size)
            return pl.DataFrame(columns | {"days": days, "y": random.poisson(rate * days)}), spec | {"exposure": "days"}
        time, limit = (random.standard_exponential(size) / rate) ** (1 / rho), random.uniform(0.3, 3, size)
        columns |= {"y": np.minimum(time, limit), "ended": (time <= limit).astype(int)}
        return pl.DataFrame(columns), spec | {"event": "ended"}
    chance = expit(eta) * (random.beta(mu * phi, (1 - mu) * phi, size) if mu < 1 else 1)
    if family == "bernoulli":
        return pl.DataFrame(columns | {"y": random.binomial(1, chance)}), spec | {"family": "binomial"}
    tries = random.integers(1, trials + 1, size)
    return pl.DataFrame(columns | {"tries": tries, "y": random.binomial(tries, chance)}), spec | {"trials": "tries"}


if __name__ == "__main__":
    folder = REFERENCE / "data"
    purchases(20, erratic=False).write_csv(folder / "orderly.csv")
    purchases(100, erratic=True).write_csv(folder / "erratic.csv")
    case_study(most=30).drop("young", "nonwhite").write_csv(folder / "case_study.csv")
    for name, arguments in TRIALS.items():
        simulated(**arguments)[0].write_csv(folder / f"{name}.csv", float_precision=6)
