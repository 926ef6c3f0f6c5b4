"""Each person's posterior over their alpha, with their other two effects integrated out.

`models_stan/functions/` holds the same density. This one lays a dense grid around each
person anew for any parameter values, so it is the truth that the sampler's few nodes are held to.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import softmax

from demandpool.demand.model.consumption_likelihood import Nodes, PersonParameters, consumption_part
from demandpool.demand.model.parameters import Parameters
from demandpool.demand.model.people import People
from demandpool.demand.model.shape_series import ShapeRange, ShapeSeries
from demandpool.demand.model.stopping_likelihood import LIKELIHOODS
from demandpool.demand.model.structure import DemandModel, Effect
from demandpool.types import Bools, Floats, Ints

FIRST_POINTS, MOST_POINTS = 32, 1024
SCAN_SDS = 9
BISECTIONS = 30
# In log density below a person's peak: a grid is laid out to the first depth and serves while its
# ends stay below the second, so it outlasts small changes in the parameters.
LAID_DEPTH, NEEDED_DEPTH = 19, 12
ROWS_AT_ONCE = 2500


def log_density(model: DemandModel, people: People, parameters: Parameters, nodes: Nodes) -> Floats:
    """The joint density of each person's log quantities, stopping and alpha, at each node."""
    own = PersonParameters.of(people, parameters)
    given = consumption_part(model, people, own, nodes)
    return LIKELIHOODS[model.cessation](model, people, parameters, own, given).joint_log_density()


@dataclass(frozen=True)
class Grid:
    """Evenly spaced nodes for some of the people, with their density there."""

    members: Ints
    people: People
    nodes: Nodes
    log_density: Floats

    def rows(self, which: Bools) -> "Grid":
        return Grid(self.members[which], self.people[which], self.nodes.rows(which), self.log_density[which])

    @property
    def step(self) -> Floats:
        return self.nodes.at[:, 1] - self.nodes.at[:, 0]

    def integral(self) -> tuple[Floats, Bools]:
        """Each person's log likelihood, and whether the grid is wide and fine enough to trust it."""
        peak = self.log_density.max(axis=1)
        height = np.exp(self.log_density - peak[:, None])
        even, odd = height[:, ::2].sum(axis=1), height[:, 1::2].sum(axis=1)
        total = even + odd
        wide = height[:, [0, -1]].max(axis=1) < np.exp(-NEEDED_DEPTH)
        # Each half is the rule at twice the step, which errs far more. What passes is within 1e-3.
        fine = (total > 3) & (np.abs(even - odd) < 0.005 * total)
        return peak + np.log(total * self.step), wide & fine

    def moments(self) -> tuple[Floats, Floats]:
        """The mean and the variance of each person's alpha."""
        mass = softmax(self.log_density, axis=1)
        mean = (mass * self.nodes.at).sum(axis=1)
        return mean, (mass * (self.nodes.at - mean[:, None]) ** 2).sum(axis=1)

    def span(self) -> tuple[Floats, Floats]:
        """Where each person's mass lies; past the grid's end where mass reaches that end."""
        at, step = self.nodes.at, self.step
        depth = self.log_density.max(axis=1, keepdims=True) - self.log_density
        inside = depth < LAID_DEPTH
        reach = np.where(depth[:, [0, -1]] < NEEDED_DEPTH, at.shape[1] / 2, 1) * step[:, None]
        low, high = np.where(inside, at, np.inf).min(axis=1), np.where(inside, at, -np.inf).max(axis=1)
        return low - reach[:, 0], high + reach[:, 1]


def locate(model: DemandModel, people: People, parameters: Parameters, members: Ints | None = None) -> list[Grid]:
    """Grids that between them integrate everyone accurately: scan the prior, zoom in, then add points."""
    members = np.arange(len(people)) if members is None else members
    own = PersonParameters.of(people, parameters)
    centre, sd = own.mean_alpha, np.sqrt(own.chain.var_c).ravel()
    low, high = centre - SCAN_SDS * sd, centre + SCAN_SDS * sd
    grids = []
    for points in _zoom_schedule():
        nodes = Nodes.of(model, people, np.linspace(low, high, points, axis=1), parameters.shape)
        grid = Grid(members, people, nodes, log_density(model, people, parameters, nodes))
        log_likelihood, trusted = grid.integral()
        if points < MOST_POINTS:
            grid, hidden = _with_hidden_peaks(model, parameters, grid)
            trusted &= ~hidden
        trusted |= np.isnan(log_likelihood) | (points == MOST_POINTS)  # no finer grid would help
        if trusted.any():
            grids.append(grid.rows(trusted))
        if trusted.all():
            break
        rest = grid.rows(~trusted)
        members, people, (low, high) = rest.members, rest.people, rest.span()
    return grids


def _with_hidden_peaks(model: DemandModel, parameters: Parameters, grid: Grid) -> tuple[Grid, Bools]:
    """Raise a grid where a narrow peak lies unseen between two nodes, so that zooming keeps it; and say for whom.

    Such a peak is where the curve's decline, times delta, is just steep enough for the person's answers.
    """

    def too_low(people: People, nodes: Nodes) -> Bools:
        delta = model.delta(PersonParameters.of(people, parameters).values)[:, None]
        return (nodes.decline_products - delta * nodes.decline_squares) * model.alpha(nodes.at) > 0

    rising, floor = too_low(grid.people, grid.nodes), grid.log_density.max(axis=1, keepdims=True) - LAID_DEPTH
    unseen = grid.log_density < floor
    person, cell = np.nonzero(rising[:, :-1] & ~rising[:, 1:] & unseen[:, :-1] & unseen[:, 1:])
    if not len(person):
        return grid, np.zeros(len(grid.people), bool)
    people, low, width = grid.people[person], grid.nodes.at[person, cell, None], grid.step[person, None]
    for _ in range(BISECTIONS):
        width = width / 2
        nodes = Nodes.of(model, people, low + width, parameters.shape)
        low = np.where(too_low(people, nodes), nodes.at, low)
    height = log_density(model, people, parameters, nodes)[:, 0]
    found, raised = height > floor[person, 0], grid.log_density.copy()
    raised[person[found], cell[found]] = raised[person[found], cell[found] + 1] = height[found]
    return replace(grid, log_density=raised), np.isin(np.arange(len(grid.people)), person[found])


def _zoom_schedule() -> Iterator[int]:
    yield from [FIRST_POINTS] * 3
    points = FIRST_POINTS
    while points < MOST_POINTS:
        points *= 2
        yield points


def relocate(model: DemandModel, grids: list[Grid], parameters: Parameters) -> list[Grid]:
    """Grids for other parameter values, keeping the nodes of everyone for whom they still serve."""
    moved = []
    for grid in grids:
        nodes = grid.nodes.with_shape(model, grid.people, parameters.shape)
        moved += _starting_from(model, grid.members, grid.people, nodes, parameters)
    return moved


def _starting_from(model: DemandModel, members: Ints, people: People, nodes: Nodes, at: Parameters) -> list[Grid]:
    grid = Grid(members, people, nodes, log_density(model, people, at, nodes))
    trusted = grid.integral()[1]
    if trusted.all():
        return [grid]
    anew = locate(model, people[~trusted], at, members[~trusted])
    return [*anew, grid.rows(trusted)] if trusted.any() else anew


def across_draws(model: DemandModel, home: list[Grid], draws: Parameters) -> Iterator[Grid]:
    """Grids with a row for every person and draw, starting from grids laid for the middle of the draws."""
    for grid in home:
        for rows, people, nodes in nodes_at_draws(model, grid.people, grid.nodes, draws):
            yield from _starting_from(model, grid.members[rows], people, nodes, draws)


def nodes_at_draws(
    model: DemandModel, people: People, nodes: Nodes, draws: Parameters
) -> Iterator[tuple[Ints, People, Nodes]]:
    """Every pair of a person and a draw, a block at a time, with the person of each row and their nodes."""
    log_shapes = np.log(draws.shape)
    series = ShapeSeries.of(model, people, nodes, ShapeRange.between(log_shapes.min(), log_shapes.max(), 2))
    order = np.argsort(draws.covariance[:, Effect.STOPPING, Effect.STOPPING])
    at_once = int(np.clip(ROWS_AT_ONCE // len(people), 1, LIKELIHOODS[model.cessation].most_draws_at_once))
    for block in np.split(order, range(at_once, len(order), at_once)):
        rows = np.tile(np.arange(len(people)), len(block))
        yield rows, people.at_draws(block), series.nodes(rows, draws.shape[block])


def by_person(grids: list[Grid], values: list[Floats]) -> Floats:
    """Join one array from each grid, in the people's own order."""
    return np.concatenate(values)[np.argsort(np.concatenate([grid.members for grid in grids]))]


def log_likelihoods(grids: list[Grid]) -> Floats:
    return by_person(grids, [grid.integral()[0] for grid in grids])
