"""Values of a demand model's parameters: one set, or many along a leading axis of draws."""

from dataclasses import dataclass, fields
from typing import NamedTuple, Self

import numpy as np

from demandpool.types import Floats, Ints


@dataclass(frozen=True)
class Parameters:
    population: Floats  # (families,)
    studies: Floats  # (studies, families)
    tau: Floats  # (varying families,)
    effects: Floats  # (terms, 3), per unit of the covariate
    sigma: Floats  # ()
    covariance: Floats  # (3, 3), of the person effects in any one task
    shape: Floats  # ()
    person_covariance: Floats  # (3, 3), of the part that a person's tasks share; 0 where each has one

    def arrays(self) -> dict[str, Floats]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def __getitem__(self, draws: int | slice | Ints) -> Self:
        return type(self)(**{name: values[draws] for name, values in self.arrays().items()})

    def mean(self) -> Self:
        return type(self)(**{name: values.mean(axis=0) for name, values in self.arrays().items()})

    def repeated(self, count: int) -> Self:
        """One set as so many identical draws."""
        return type(self)(**{name: np.repeat(values[None], count, axis=0) for name, values in self.arrays().items()})

    def __len__(self) -> int:
        return len(self.sigma)


@dataclass(frozen=True)
class TaskParameters(Parameters):
    """With a prior of its own for each task's effects, given what else is known of its person's."""

    task_mean: Floats  # (tasks, 3)
    task_covariance: Floats  # (tasks, 3, 3)

    @classmethod
    def of(cls, draws: Parameters, mean: Floats, covariance: Floats) -> "TaskParameters":
        """From the mean and the covariance of the effects that each task shares with its person's others."""
        own = draws.covariance - draws.person_covariance
        return cls(**draws.arrays(), task_mean=mean, task_covariance=own[..., None, :, :] + covariance)


class Regressions(NamedTuple):
    """The person effects as a chain: c, then b given c, then a given both."""

    var_c: Floats
    b_on_c: Floats
    var_b: Floats
    a_on_c: Floats
    a_on_b: Floats  # on the part of b that c does not explain
    var_a: Floats

    @classmethod
    def of(cls, covariance: Floats) -> "Regressions":
        (aa, ab, ac), (_, bb, bc), (_, _, cc) = np.moveaxis(covariance, (-2, -1), (0, 1))
        var_b = bb - bc**2 / cc
        a_on_b = (ab - ac * bc / cc) / var_b
        return cls(cc, bc / cc, var_b, ac / cc, a_on_b, aa - ac**2 / cc - a_on_b**2 * var_b)

    def covariance(self) -> Floats:
        one, zero = np.ones_like(self.var_c), np.zeros_like(self.var_c)
        loadings = np.array([[one, self.a_on_b, self.a_on_c], [zero, one, self.b_on_c], [zero, zero, one]])
        variances = np.array([self.var_a * one, self.var_b, self.var_c])
        return np.einsum("ik...,k...,jk...->...ij", loadings, variances, loadings)


def evenly_spaced(total: int, count: int) -> Ints:
    """Indices of up to `count` items, spread over `total`."""
    return np.linspace(0, total - 1, min(count, total)).round().astype(int)
