"""Trials of two arms and several visits, simulated straight from the model's definition."""

import numpy as np
import polars as pl

from tests import brute_force
from tests.support import PRICES, truth

SHARED = np.array([[0.75, -0.08, 0.15], [-0.08, 0.2, 0.03], [0.15, 0.03, 0.25]])
OWN = np.array(
    [[0.4345, -0.02, 0.06], [-0.02, 0.05, 0.01], [0.06, 0.01, 0.11]]
)  # so that a's variance is near 1 given b and c
# On stopping, intensity and alpha.
EFFECTS = {
    "arm[treated]": [0.1, -0.05, 0.1],
    "visit[2]": [0.1, -0.1, 0],
    "visit[3]": [0.2, -0.15, 0.1],
    "arm[treated]:visit[2]": [0.3, -0.2, 0.2],
    "arm[treated]:visit[3]": [0.5, -0.3, 0.3],
    "dependence": [-0.3, 0.2, -0.15],
}
DESIGN = truth(sizes=(2,), covariates=[], values={"shape": 1.3})
SPEC = {
    "covariates": [
        {"name": "arm", "reference": "control"},
        {"name": "visit", "categorical": True, "reference": 1},
        "arm:visit",
        "dependence",
    ],
    **{name: getattr(DESIGN, name) for name in ("price_shift", "knots", "reference_price")},
}


def trial(people, seed, visits=3, dropping_out=0.2):
    """A long table. Those who took most when it was free are the likeliest not to come back."""
    random, model = np.random.default_rng(seed), DESIGN.model()
    true, prices = DESIGN.draw_studies(random), np.array(PRICES, float)
    values = true.population
    threshold = np.array([brute_force.stopping_function(model, values, price) for price in prices])
    treated, dependence = np.arange(people) % 2, random.normal(size=people).round(2)
    person = random.multivariate_normal(np.zeros(3), SHARED, people) + np.outer(dependence, EFFECTS["dependence"])
    person += np.outer(treated, EFFECTS["arm[treated]"])
    present, tables = np.ones(people, bool), []
    for visit in range(1, visits + 1):
        effects = person + random.multivariate_normal(np.zeros(3), OWN, people) + EFFECTS.get(f"visit[{visit}]", 0)
        a, b, c = (effects + np.outer(treated, EFFECTS.get(f"arm[treated]:visit[{visit}]", [0, 0, 0]))).T[..., None]
        fall = np.exp(values[-1]) * np.expm1(-((np.exp(values[-2] + c) * prices) ** true.shape))
        answers = np.exp(random.normal(values[-3] + b + fall, true.sigma)) * (threshold + a <= 0)
        traits = {"id": np.arange(people), "arm": np.where(treated, "treated", "control"), "dependence": dependence}
        wide = pl.DataFrame(traits).with_columns(visit=visit, quantity=answers).filter(present)
        tables.append(wide.explode("quantity").with_columns(price=np.tile(prices, present.sum())))
        rank = answers[:, 0].argsort().argsort() / people
        present &= random.random(people) > 3 * rank**2 * dropping_out * 1.15 / max(visits - 1, 1)
    return pl.concat(tables)
