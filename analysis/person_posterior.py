"""Each person's posterior over their alpha, with their other two effects integrated out.

`models_stan/functions/` holds the same density. This one lays a dense grid around each
person anew for any parameter values, so it is the truth that the sampler's few nodes are held to.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.special import log_ndtr, softmax

from analysis.model import ALPHA, LOG_Q0, DemandModel, Effect
from analysis.parameters import Parameters, Regressions
from analysis.patterns import Patterns
from analysis.people import People
from analysis.types import Bools, Floats, Ints

FIRST_POINTS, MOST_POINTS = 32, 1024
SCAN_SDS = 9
BISECTIONS = 30
# In log density below a person's peak: a grid is laid out to the first depth and serves while its
# ends stay below the second, so it outlasts small changes in the parameters.
LAID_DEPTH, NEEDED_DEPTH = 19, 12
NEGLIGIBLE_DEPTH = 60
BLOCK_CELLS = 400_000
STEEPEST = 30  # a negative alpha's rise is cut here, far past any answer, so that its square stays finite


class Nodes(NamedTuple):
    """Values of each person's alpha on its link scale, with the sums over prices that they fix.

    The shape of a person's curve is exp(-alpha * price) - 1. All four are (people, nodes).
    """

    at: Floats
    shape_mean: Floats
    shape_squares: Floats  # about its mean
    shape_products: Floats  # with log quantity

    @classmethod
    def of(cls, model: DemandModel, people: People, at: Floats) -> "Nodes":
        sums = np.empty((3, *at.shape))
        order = np.argsort(people.purchases, kind="stable")  # neighbours then need little padding
        blocks = -(-at.size * people.prices.shape[1] // BLOCK_CELLS)
        for block in np.array_split(order, min(blocks, len(order))):
            width = people.purchases[block[-1]]
            shape = (
                np.exp(np.minimum(-model.alpha(at[block, :, None]) * people.prices[block, None, :width], STEEPEST)) - 1
            )
            sums[0, block] = shape @ np.ones(width)
            sums[1, block] = np.einsum("pnj,pnj->pn", shape, shape)
            sums[2, block] = np.einsum("pnj,pj->pn", shape, people.log_quantity[block, :width])
        mean = sums[0] / np.maximum(people.purchases, 1)[:, None]
        return cls(at, mean, sums[1] - sums[0] * mean, sums[2])

    def rows(self, which: Bools | Ints) -> "Nodes":
        return Nodes(*(values[which] for values in self))


class Conditional(NamedTuple):
    """A person's likelihood at given alphas, but for the stopping part, and what that part needs."""

    log_density: Floats
    stopping_mean: Floats  # of x'beta + a, given alpha and the quantities
    stopping_sd: Floats


def mean_alpha(people: People, parameters: Parameters) -> Floats:
    return parameters.studies[people.study, ALPHA] + people.covariates @ parameters.effects[:, Effect.ALPHA]


def consumption_part(model: DemandModel, people: People, parameters: Parameters, nodes: Nodes) -> Conditional:
    chain = Regressions.of(parameters.covariance)
    values = parameters.studies[people.study]
    shift = people.covariates @ parameters.effects
    delta, count, noise = model.delta(values)[:, None], people.purchases[:, None], parameters.sigma**2

    c = nodes.at - mean_alpha(people, parameters)[:, None]
    level = people.mean_log_quantity - values[:, LOG_Q0] - shift[:, Effect.INTENSITY]
    residual = level[:, None] - delta * nodes.shape_mean - chain.b_on_c * c
    inflation = 1 + count * chain.var_b / noise
    precision = count / noise / inflation
    squares = np.einsum("pj,pj->p", people.log_quantity, people.log_quantity)[:, None]
    within = squares - 2 * delta * nodes.shape_products + delta**2 * nodes.shape_squares
    constant = count * np.log(2 * np.pi * noise) + np.log(2 * np.pi * chain.var_c * inflation)
    return Conditional(
        -0.5 * (constant + within / noise + precision * residual**2 + c**2 / chain.var_c),
        shift[:, [Effect.STOPPING]] + chain.a_on_c * c + chain.a_on_b * chain.var_b * precision * residual,
        np.sqrt(chain.var_a + chain.a_on_b**2 * chain.var_b / inflation),
    )


def breakpoint_bounds(
    model: DemandModel, people: People, parameters: Parameters, given: Conditional
) -> tuple[Floats, Floats]:
    """The normal quantiles between which each person's answers put their breakpoint."""
    values = parameters.studies[people.study]

    def bound(prices: Floats, missing: float) -> Floats:
        threshold = model.own_threshold(values, prices)
        return (np.where(np.isnan(prices), missing, threshold)[:, None] + given.stopping_mean) / given.stopping_sd

    return bound(people.last_purchase, -np.inf), bound(people.first_zero, np.inf)


def log_density(model: DemandModel, people: People, parameters: Parameters, nodes: Nodes) -> Floats:
    """The joint density of each person's log quantities, stopping and alpha, at each node."""
    given = consumption_part(model, people, parameters, nodes)
    if model.hazard:
        matters = given.log_density > given.log_density.max(axis=1, keepdims=True) - NEGLIGIBLE_DEPTH
        patterns = Patterns.of(people)
        sd = given.stopping_sd[patterns.first_member, 0]
        log_odds = model.own_threshold(parameters.studies[patterns.price_study], patterns.prices)
        return given.log_density + patterns.log_probability(log_odds, given.stopping_mean, sd, matters)
    low, high = breakpoint_bounds(model, people, parameters, given)
    # Mirrored into the lower tail, where a difference of probabilities keeps its digits.
    inner, outer = log_ndtr(np.minimum(high, -low)), log_ndtr(np.minimum(low, -high))
    with np.errstate(divide="ignore"):
        return given.log_density + inner + np.log1p(-np.exp(outer - inner))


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
    centre, sd = mean_alpha(people, parameters), np.sqrt(parameters.covariance[Effect.ALPHA, Effect.ALPHA])
    low, high = centre - SCAN_SDS * sd, centre + SCAN_SDS * sd
    grids = []
    for points in _zoom_schedule():
        nodes = Nodes.of(model, people, np.linspace(low, high, points, axis=1))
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

    Such a peak is where the curve's shape, times delta, is just steep enough for the person's answers.
    """

    def too_low(people: People, nodes: Nodes) -> Bools:
        delta = model.delta(parameters.studies[people.study])[:, None]
        return (nodes.shape_products - delta * nodes.shape_squares) * model.alpha(nodes.at) > 0

    rising, floor = too_low(grid.people, grid.nodes), grid.log_density.max(axis=1, keepdims=True) - LAID_DEPTH
    unseen = grid.log_density < floor
    person, cell = np.nonzero(rising[:, :-1] & ~rising[:, 1:] & unseen[:, :-1] & unseen[:, 1:])
    if not len(person):
        return grid, np.zeros(len(grid.people), bool)
    people, low, width = grid.people[person], grid.nodes.at[person, cell, None], grid.step[person, None]
    for _ in range(BISECTIONS):
        width = width / 2
        nodes = Nodes.of(model, people, low + width)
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
    for old in grids:
        grid = Grid(old.members, old.people, old.nodes, log_density(model, old.people, parameters, old.nodes))
        trusted = grid.integral()[1]
        if trusted.all():
            moved.append(grid)
            continue
        moved += locate(model, grid.people[~trusted], parameters, grid.members[~trusted])
        if trusted.any():
            moved.append(grid.rows(trusted))
    return moved


def by_person(grids: list[Grid], values: list[Floats]) -> Floats:
    """Join one array from each grid, in the people's own order."""
    return np.concatenate(values)[np.argsort(np.concatenate([grid.members for grid in grids]))]


def log_likelihoods(grids: list[Grid]) -> Floats:
    return by_person(grids, [grid.integral()[0] for grid in grids])
