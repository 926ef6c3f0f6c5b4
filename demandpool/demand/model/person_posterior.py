"""Each person's posterior over their alpha, with their other two effects integrated out.

`models_stan/functions/` holds the same density. This one lays a dense grid around each
person anew for any parameter values, so it is the truth that the sampler's few nodes are held to.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.special import log_ndtr, softmax

from demandpool.demand.model.parameters import Parameters, Regressions
from demandpool.demand.model.patterns import Patterns
from demandpool.demand.model.people import People
from demandpool.demand.model.structure import ALPHA, LOG_Q0, DemandModel, Effect
from demandpool.numerics.normal_table import log_normal_cdf
from demandpool.types import Bools, Floats, Ints

FIRST_POINTS, MOST_POINTS = 32, 1024
SCAN_SDS = 9
BISECTIONS = 30
# In log density below a person's peak: a grid is laid out to the first depth and serves while its
# ends stay below the second, so it outlasts small changes in the parameters.
LAID_DEPTH, NEEDED_DEPTH = 19, 12
NEGLIGIBLE_DEPTH = 60
BLOCK_CELLS = 400_000
FAR_TAIL = -25  # a normal score past which an interval may reach beyond the table
ROWS_AT_ONCE, MOST_HAZARD_DRAWS_AT_ONCE = 2500, 4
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


class Own(NamedTuple):
    """The parameters as they bear on each person: those of their study and, among several draws, of their draw."""

    values: Floats  # (people, families)
    shift: Floats  # (people, 3), by their covariates
    noise: Floats  # the variance of an answer; this and the chain broadcast against (people, nodes)
    chain: Regressions

    @classmethod
    def of(cls, people: People, parameters: Parameters) -> "Own":
        if parameters.sigma.ndim:
            return cls.among(parameters, people.draw, people.study, people.covariates)
        shift, chain = people.covariates @ parameters.effects, Regressions.of(parameters.covariance)
        return cls(parameters.studies[people.study], shift, parameters.sigma**2, chain)

    @classmethod
    def among(cls, draws: Parameters, draw: Ints, study: Ints, covariates: Floats) -> "Own":
        shift = np.einsum("pt,pte->pe", covariates, draws.effects[draw])
        chain = Regressions(*np.array(Regressions.of(draws.covariance))[:, draw, None])
        return cls(draws.studies[draw, study], shift, draws.sigma[draw, None] ** 2, chain)

    @property
    def mean_alpha(self) -> Floats:
        return self.values[:, ALPHA] + self.shift[:, Effect.ALPHA]

    @property
    def mean_log_intensity(self) -> Floats:
        return self.values[:, LOG_Q0] + self.shift[:, Effect.INTENSITY]


class Conditional(NamedTuple):
    """A person's likelihood at given alphas, but for the stopping part, and what that part needs."""

    log_density: Floats
    stopping_mean: Floats  # of x'beta + a, given alpha and the quantities
    stopping_sd: Floats
    b_mean: Floats  # of the part of b that c does not explain, given the same
    b_variance: Floats
    scatter: Floats  # squares about the person's best curve, in units of an answer's variance


def consumption_part(model: DemandModel, people: People, own: Own, nodes: Nodes) -> Conditional:
    chain, noise = own.chain, own.noise
    delta, count = model.delta(own.values)[:, None], people.purchases[:, None]

    c = nodes.at - own.mean_alpha[:, None]
    level = people.mean_log_quantity - own.mean_log_intensity
    residual = level[:, None] - delta * nodes.shape_mean - chain.b_on_c * c
    inflation = 1 + count * chain.var_b / noise
    weighted, b_variance = count / noise / inflation * residual, chain.var_b / inflation
    squares = np.einsum("pj,pj->p", people.log_quantity, people.log_quantity)[:, None]
    scatter = squares / noise - 2 * delta / noise * nodes.shape_products + delta**2 / noise * nodes.shape_squares
    constant = count * np.log(2 * np.pi * noise) + np.log(2 * np.pi * chain.var_c * inflation)
    b_mean = chain.var_b * weighted
    return Conditional(
        -0.5 * (constant + scatter + weighted * residual + c**2 / chain.var_c),
        own.shift[:, [Effect.STOPPING]] + chain.a_on_c * c + chain.a_on_b * b_mean,
        np.sqrt(chain.var_a + chain.a_on_b**2 * b_variance),
        b_mean,
        b_variance,
        scatter,
    )


def breakpoint_bounds(model: DemandModel, people: People, own: Own, given: Conditional) -> tuple[Floats, Floats]:
    """The normal quantiles between which each person's answers put their breakpoint."""

    def bound(prices: Floats, missing: float) -> Floats:
        threshold = model.own_threshold(own.values, prices)
        return (np.where(np.isnan(prices), missing, threshold)[:, None] + given.stopping_mean) / given.stopping_sd

    return bound(people.last_purchase, -np.inf), bound(people.first_zero, np.inf)


def hazard_patterns(model: DemandModel, people: People, parameters: Parameters) -> tuple[Patterns, Floats]:
    """The people's patterns, with the log odds at their prices. A study counts once for each draw."""
    study = people.draw * parameters.studies.shape[-2] + people.study
    pattern = people.draw * (people.pattern.max() + 1) + people.pattern
    patterns = Patterns.of(replace(people, study=study, pattern=pattern))
    values = parameters.studies.reshape(-1, len(model.families))[patterns.price_study]
    return patterns, model.own_threshold(values, patterns.prices)


def log_density(model: DemandModel, people: People, parameters: Parameters, nodes: Nodes) -> Floats:
    """The joint density of each person's log quantities, stopping and alpha, at each node."""
    own = Own.of(people, parameters)
    given = consumption_part(model, people, own, nodes)
    if model.hazard:
        matters = given.log_density > given.log_density.max(axis=1, keepdims=True) - NEGLIGIBLE_DEPTH
        patterns, log_odds = hazard_patterns(model, people, parameters)
        sd = given.stopping_sd[patterns.first_member, 0]
        return given.log_density + patterns.log_probability(log_odds, given.stopping_mean, sd, matters)
    low, high = breakpoint_bounds(model, people, own, given)
    # Mirrored into the lower tail, where a difference of probabilities keeps its digits.
    inner, outer = np.minimum(high, -low), np.minimum(low, -high)
    with np.errstate(divide="ignore"):
        log_inner, log_outer = log_normal_cdf(inner), log_normal_cdf(outer)
        if (far := inner < FAR_TAIL).any():
            log_inner[far], log_outer[far] = log_ndtr(inner[far]), log_ndtr(outer[far])
        return given.log_density + log_inner + np.log(1 - np.exp(log_outer - log_inner))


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
    own = Own.of(people, parameters)
    centre, sd = own.mean_alpha, np.sqrt(own.chain.var_c).ravel()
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
        delta = model.delta(Own.of(people, parameters).values)[:, None]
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


def across_draws(model: DemandModel, home: list[Grid], draws: Parameters) -> Iterator[Grid]:
    """Grids with a row for every person and draw, starting from grids laid for the middle of the draws."""
    for grid in home:
        for rows, people in rows_at_draws(model, grid.people, draws):
            yield from relocate(
                model, [Grid(grid.members[rows], people, grid.nodes.rows(rows), grid.log_density)], draws
            )


def rows_at_draws(model: DemandModel, people: People, draws: Parameters) -> Iterator[tuple[Ints, People]]:
    """Every pair of a person and a draw, a block at a time, with the person of each row."""
    # Under the hazard form a block shares its values of a, so its draws should be few and alike.
    order = np.argsort(draws.covariance[:, Effect.STOPPING, Effect.STOPPING])
    at_once = int(np.clip(ROWS_AT_ONCE // len(people), 1, MOST_HAZARD_DRAWS_AT_ONCE if model.hazard else None))
    for block in np.split(order, range(at_once, len(order), at_once)):
        yield np.tile(np.arange(len(people)), len(block)), people.at_draws(block)


def by_person(grids: list[Grid], values: list[Floats]) -> Floats:
    """Join one array from each grid, in the people's own order."""
    return np.concatenate(values)[np.argsort(np.concatenate([grid.members for grid in grids]))]


def log_likelihoods(grids: list[Grid]) -> Floats:
    return by_person(grids, [grid.integral()[0] for grid in grids])
