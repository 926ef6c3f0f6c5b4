"""Everyone's exact log likelihood at some of the draws, which the sampled one is held to."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from demandpool.demand.model.parameters import evenly_spaced
from demandpool.demand.model.person_posterior import across_draws
from demandpool.demand.sampler.layout import VectorLayout
from demandpool.demand.sampler.pilot import Pilot
from demandpool.types import Bools, Floats, Ints

FEWEST_CHECKED, MOST_CHECKED, CHECKED_PEOPLE_DRAWS = 40, 200, 40_000


class Exact(NamedTuple):
    which: Ints
    x: Floats
    of_people: Floats  # (people, draws), as are the next two
    low: Floats  # of where each person's alpha lies
    high: Floats

    @property
    def log_likelihood(self) -> Floats:
        return self.of_people.sum(axis=0)

    def only(self, draws: Bools) -> "Exact":
        return Exact(
            self.which[draws], self.x[draws], self.of_people[:, draws], self.low[:, draws], self.high[:, draws]
        )


def exact_at(layout: VectorLayout, pilot: Pilot, x: Floats, tick: Callable[[], None], share: float = 1) -> Exact:
    people = sum(len(grid.people) for grid in pilot.grids)
    which = evenly_spaced(len(x), round(share * np.clip(CHECKED_PEOPLE_DRAWS / people, FEWEST_CHECKED, MOST_CHECKED)))
    found = np.empty((3, people, len(which)))
    with np.errstate(all="ignore"):  # a total that is not finite fails the check
        for grid in across_draws(layout.model, pilot.grids, pilot.at(layout, x[which])):
            tick()
            found[:, grid.members, grid.people.draw] = grid.integral()[0], *grid.span()
    return Exact(which, x[which], found[0], found[1], found[2])
