"""Which people, and which values of their effects, the Stan program sums over."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from demandpool.demand.model.consumption_likelihood import Nodes
from demandpool.demand.model.parameters import Parameters
from demandpool.demand.model.people import People
from demandpool.demand.model.person_posterior import Grid, by_person, log_density
from demandpool.demand.model.structure import DemandModel
from demandpool.types import Floats, Ints


class GridOfA(NamedTuple):
    """How many values of a its integral takes, at how many of its means, and how many SDs each reaches."""

    values: int
    means: int
    mean_reach: float
    a_reach: float


@dataclass(frozen=True)
class Rule:
    """A person's likelihood is taken as the weighted sum of their density at their nodes.

    One who needs more nodes than the rest has several rows, one after another.
    """

    people: People
    person_weight: Floats  # how many a person stands for; 0 after their first row
    nodes: Nodes
    log_weight: Floats
    log_mass: Floats  # the weight times the density, at the values that the rule was laid for
    grid_of_a: GridOfA | None = None  # for a form of stopping with no closed form

    @classmethod
    def in_rows(cls, parts: Sequence["Rule"], width: int) -> "Rule":
        """Join rules that each have one row a person, and a multiple of `width` nodes."""

        def cut(arrays: Iterable[Floats]) -> Floats:
            return np.concatenate([values.reshape(-1, width) for values in arrays])

        rows = [part.log_weight.shape[1] // width for part in parts]
        pairs = list(zip(parts, rows, strict=True))
        return cls(
            People.joined([part.people[np.repeat(np.arange(len(part.people)), count)] for part, count in pairs]),
            np.concatenate([np.kron(part.person_weight, np.arange(count) == 0) for part, count in pairs]),
            Nodes(*map(cut, zip(*(part.nodes for part in parts), strict=True))),
            cut(part.log_weight for part in parts),
            cut(part.log_mass for part in parts),
        )

    @property
    def first_rows(self) -> Ints:
        """Of each person, and then the number of rows."""
        return np.r_[np.flatnonzero(self.person_weight), len(self.person_weight)]

    def highest(self, values: Floats) -> Floats:
        """For each row, the highest value in any of its person's."""
        return np.repeat(np.fmax.reduceat(values.max(axis=1), self.first_rows[:-1]), np.diff(self.first_rows))


def gauss_rule(model: DemandModel, people: People, at: Parameters, grids: list[Grid], count: int) -> Rule:
    """The Gauss rule of each person's own posterior: exact at `at`, and very accurate near it."""
    found = [_gauss_nodes(grid, count) for grid in grids]
    nodes = Nodes.of(model, people, by_person(grids, [nodes for nodes, _ in found]), at.shape)
    log_mass = by_person(grids, [log_mass for _, log_mass in found])
    return Rule(people, np.ones(len(people)), nodes, log_mass - log_density(model, people, at, nodes), log_mass)


def _gauss_nodes(grid: Grid, count: int) -> tuple[Floats, Floats]:
    """Nodes and log masses, by Lanczos' recurrence on the grid and Golub and Welsch's eigenproblem."""
    points, log_total = grid.nodes.at, grid.integral()[0][:, None]
    mass = np.exp(grid.log_density - log_total) * grid.step[:, None]
    jacobi = np.zeros((len(points), count, count))
    previous, current, off = np.zeros_like(mass), np.sqrt(mass), np.zeros((len(points), 1))
    for degree in range(count):
        jacobi[:, degree, degree] = (points * current**2).sum(axis=1)
        following = (points - jacobi[:, degree, [degree]]) * current - off * previous
        off = np.linalg.norm(following, axis=1, keepdims=True)
        previous, current = current, following / np.maximum(off, 1e-300)
        jacobi[:, degree + 1 : degree + 2, degree] = off
    nodes, vectors = np.linalg.eigh(jacobi)
    return nodes, np.log(np.maximum(vectors[:, 0] ** 2, 1e-300)) + log_total


def even_rule(model: DemandModel, people: People, at: Parameters, low: Floats, high: Floats, count: int) -> Rule:
    """Evenly spaced nodes, for people whose posterior moves far between draws."""
    log_weight = np.repeat(np.log((high - low) / (count - 1))[:, None], count, axis=1)
    nodes = Nodes.of(model, people, np.linspace(low, high, count, axis=1), at.shape)
    return Rule(people, np.ones(len(people)), nodes, log_weight, log_weight + log_density(model, people, at, nodes))


def representatives(people: People, size: Floats, total: int) -> tuple[Ints, Floats]:
    """About `total` people who stand for everyone, and how many each stands for.

    Every study gets an equal share. Within it, people are taken at even steps through the order of
    their stopping prices, each with a chance that grows with their `size`.
    """
    counts = np.bincount(people.study)
    shares = counts * _chances(1 / counts[people.study], total)[np.cumsum(counts) - 1]
    chance = np.concatenate([_chances(size[people.study == study], share) for study, share in enumerate(shares)])
    order = np.lexsort((people.mean_log_quantity, np.nan_to_num(people.first_zero, nan=np.inf), people.study))
    taken = np.diff(np.floor(np.r_[0, np.cumsum(chance[order])] + 0.5)) > 0
    chosen = np.sort(order[taken])
    return chosen, 1 / chance[chosen]


def _chances(size: Floats, total: float) -> Floats:
    """Probabilities in proportion to `size`, but at most 1, that add up to `total`."""
    if total >= len(size):
        return np.ones(len(size))
    descending = np.sort(size)[::-1]
    rest = np.cumsum(descending[::-1])[::-1]
    return np.minimum(size * np.max((total - np.arange(len(size))) / rest), 1)
