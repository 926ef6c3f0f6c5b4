"""Nodes' sums as polynomials in log shape, so that a new shape costs no new pass over the prices."""

import math
from typing import NamedTuple

import numpy as np
from numpy.polynomial import chebyshev, polynomial

from demandpool.demand.model.consumption_likelihood import Nodes
from demandpool.demand.model.people import People
from demandpool.demand.model.structure import DemandModel
from demandpool.types import Floats, Ints

MOST_POWERS = 24


class ShapeRange(NamedTuple):
    """Of log shape, with how many powers the polynomials take."""

    middle: float
    reach: float
    powers: int

    @classmethod
    def between(cls, low: float, high: float, spare_powers: int = 0) -> "ShapeRange":
        """The sums are then within about 1e-5, and each spare power takes a tenth or less of that."""
        reach = max((high - low) / 2, 1e-6)
        return cls((low + high) / 2, reach, min(3 + math.floor(0.8 + 11 * reach) + spare_powers, MOST_POWERS))


class ShapeSeries(NamedTuple):
    at: Floats
    coefficients: Floats  # (3 sums, people, nodes, powers)
    range: ShapeRange

    @classmethod
    def of(cls, model: DemandModel, people: People, nodes: Nodes, within: ShapeRange) -> "ShapeSeries":
        if not model.estimates_shape:
            return cls(nodes.at, np.array(nodes[1:])[..., None], ShapeRange(0, 1, 1))
        places = chebyshev.chebpts1(within.powers)
        shapes = np.exp(within.middle + within.reach * places)
        sums = np.stack([Nodes.of(model, people, nodes.at, np.array(shape))[1:] for shape in shapes], axis=-1)
        return cls(nodes.at, sums @ np.linalg.inv(polynomial.polyvander(places, within.powers - 1)).T, within)

    def nodes(self, rows: Ints, shapes: Floats) -> Nodes:
        """For each of some shapes in turn, a row for every person. `rows` is the person of each."""
        places = (np.log(shapes) - self.range.middle) / self.range.reach
        by_sum = self.coefficients.reshape(3, -1, self.range.powers).swapaxes(1, 2)
        sums = polynomial.polyvander(places, self.range.powers - 1) @ by_sum
        return Nodes(self.at[rows], *sums.reshape(3, len(rows), -1))
