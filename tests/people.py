"""People with known effects, and their true indices by brute force."""

from dataclasses import dataclass, fields

import numpy as np

from tests import support

PRICES = np.array(support.PRICES, float)


@dataclass
class KnownPeople:
    values: np.ndarray  # of each one's study
    stopping: np.ndarray
    log_intensity: np.ndarray
    alpha: np.ndarray
    delta: np.ndarray
    shape: np.ndarray

    def __getitem__(self, rows):
        return KnownPeople(*(getattr(self, field.name)[rows] for field in fields(self)))

    def log_curve(self, prices):
        return self.log_intensity[:, None] + self.delta[:, None] * np.expm1(
            np.minimum(-((self.alpha[:, None] * prices) ** self.shape[:, None]), 6)
        )

    def has_stopped(self, model, prices):
        return model.threshold(self.values, prices) + self.stopping[:, None] > 0

    def answers(self, model, sigma, random):
        """Under the breakpoint form."""
        return np.exp(random.normal(self.log_curve(PRICES), sigma)) * ~self.has_stopped(model, PRICES)


def draw_people(model, parameters, values, covariates, random):
    count = len(covariates)
    a, b, c = (
        covariates @ parameters.effects + random.multivariate_normal(np.zeros(3), parameters.covariance, count)
    ).T
    values = np.broadcast_to(values, (count, values.shape[-1]))
    return KnownPeople(
        values,
        a,
        values[:, -3] + b,
        model.alpha(values[:, -2] + c),
        model.delta(values),
        np.full(count, parameters.shape),
    )


def true_indices(model, people, last_purchase=-1, first_zero=np.inf):
    """From a search over a fine grid of prices. Under the hazard form, people stop where they answered so."""
    grid = np.r_[0, np.geomspace(1e-5, PRICES[-1], 2500), np.geomspace(PRICES[-1], 1e6, 1500)[1:]]
    stopped = np.logical_or.accumulate(people.has_stopped(model, grid), axis=1)
    if model.cessation == "hazard":
        stopped = stopped & (grid > last_purchase) & np.isinf(first_zero) | (grid >= first_zero)
    spending = (grid[:2501] * np.exp(np.minimum(people.log_curve(grid[:2501]), 600))) * ~stopped[:, :2501]
    return {
        "intensity": np.exp(people.log_intensity) * ~stopped[:, 0],
        "alpha": people.alpha,
        "pmax": grid[spending.argmax(axis=1)],
        "omax": spending.max(axis=1),
        "breakpoint": np.where(stopped[:, -1], grid[stopped.argmax(axis=1)], np.inf),
    }
