"""Integrate over each subject's effects, with as many nodes as that subject needs.

The rule is a trapezoid around the posterior's peak, stretched by sinh so that far tails cost few nodes. Unlike
Gauss-Hermite it stays accurate for the walls and second peaks of binary data. Each level is both finer and wider
than the last, so agreement between two levels confirms both.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from demandpool.combined.kernel import Kernel
from demandpool.combined.model import Model
from demandpool.combined.modes import Modes, find_modes
from demandpool.combined.rows import Rows
from demandpool.types import Floats, Ints

NODES = np.array([13, 19, 27, 39, 57, 83, 121, 177, 257, 385, 577, 865, 1297])  # along each axis, by level
TOP_LEVEL = {0: 0, 1: 11, 2: 5}  # by the number of effects; the level above it serves as a check
FIRST_REACH, WIDENING, PRIOR_REACH, STRETCH_FROM = 6.5, 1.35, 7.0, 3.0  # in SDs
BLOCK_CELLS = 60_000  # rows times nodes, so that a block stays in the processor's cache


def log_sum(logs: Floats) -> Floats:
    """Over nodes. SciPy's logsumexp takes longer to check its input than this takes in all."""
    top = logs.max(axis=1)
    return top + np.log(np.exp(logs - top[:, None]).sum(axis=1))


@dataclass(frozen=True)
class Block:
    subjects: Ints
    positions: Ints  # of its rows among all rows
    rows: Rows
    level: int


@dataclass(frozen=True)
class NodePosteriors:
    """The posteriors of a block's subjects."""

    block: Block
    point: Floats
    kernel: Kernel
    loadings: Floats
    u: Floats  # (subjects, effects, nodes)
    eta: Floats  # (rows, nodes), as is the next
    log_density: Floats
    log_weights: Floats  # (subjects, nodes)
    log_likelihood: Floats

    @cached_property
    def weights(self) -> Floats:
        return np.exp(self.log_weights)

    @cached_property
    def row_weights(self) -> Floats:
        return self.weights[self.block.rows.subject]

    def average(self, values: Floats) -> Floats:
        """From (rows, nodes) to rows."""
        return np.einsum("rk,rk->r", self.row_weights, values)

    def mix(self, means: Floats, variances: Floats) -> tuple[Floats, Floats]:
        """Each row's mean and variance over the nodes, from those at each node."""
        mean = self.average(means)
        return mean, self.average(variances + (means - mean[:, None]) ** 2)

    def moments(self) -> tuple[Floats, Floats]:
        """The mean and covariance of u."""
        mean = np.einsum("sqk,sk->sq", self.u, self.weights)
        centred = self.u - mean[..., None]
        return mean, centred * self.weights[:, None] @ centred.mT


def at_nodes(base: Floats, loadings: Floats, u: Floats) -> Floats:
    """The linear predictor, given u as (rows, effects, nodes)."""
    return base[:, None] + np.einsum("rq,rqk->rk", loadings, u)


Measure = Callable[[NodePosteriors], Floats]  # (subjects, anything)


def likelihood_and_spread(nodes: NodePosteriors) -> Floats:
    mean, covariance = nodes.moments()
    spread = np.trace(covariance, axis1=1, axis2=2) + 1e-300
    return np.column_stack([nodes.log_likelihood, np.log(spread) / 100, mean / np.sqrt(spread)[:, None] / 100])


class AdaptiveRule:
    """Each subject's level, and where their peak last was. `reach` makes every level span that many prior SDs."""

    def __init__(
        self, model: Model, rows: Rows, reach: float | None = None, like: "AdaptiveRule | None" = None
    ) -> None:
        self.model, self.rows = model, rows
        # A second peak could be anywhere that the prior allows.
        self.reach = reach or (PRIOR_REACH if model.thinned else None)
        self.levels: Ints = like.levels.copy() if like else np.zeros(len(rows.sizes), int)
        self.peaks: Floats = like.peaks if like else np.zeros((len(rows.sizes), model.effects))
        self._blocks: dict[int, list[Block]] = {}

    def node_counts(self, levels: Ints) -> Ints:
        return NODES[levels] ** self.model.effects

    def work(self) -> float:
        """How many terms one pass over all subjects computes."""
        return float(self.model.row_costs(self.rows) @ self.node_counts(self.levels)[self.rows.subject])

    def _split_into_blocks(self, subjects: Ints, levels: Ints) -> Iterator[Block]:
        cost = self.rows.by_subject @ self.model.row_costs(self.rows)
        for level in np.unique(levels):
            members = subjects[levels == level]
            share = cost[members].cumsum() * self.node_counts(level) // BLOCK_CELLS
            for part in np.split(members, np.flatnonzero(np.diff(share)) + 1):
                yield Block(part, self.rows.positions(part), self.rows.of(part), level)

    def blocks(self, finer: int = 0) -> list[Block]:
        if finer not in self._blocks:
            self._blocks[finer] = list(self._split_into_blocks(np.arange(len(self.levels)), self.levels + finer))
        return self._blocks[finer]

    def modes(self, point: Floats) -> Modes:
        kernel = self.model.kernel(self.rows.outcomes, point)
        return find_modes(kernel, self.rows, *self.model.predictor(self.rows, point), self.peaks)

    def place(self, point: Floats, modes: Modes, block: Block) -> NodePosteriors:
        u, log_volume = self._grid(modes, block)
        kernel = self.model.kernel(block.rows.outcomes, point)
        base, loadings = self.model.predictor(block.rows, point)
        eta = at_nodes(base, loadings, u[block.rows.subject])
        log_density = kernel.log_density(eta)
        logs = block.rows.by_subject @ log_density + log_volume - (u**2).sum(axis=1) / 2
        total = log_sum(logs)
        return NodePosteriors(block, point, kernel, loadings, u, eta, log_density, logs - total[:, None], total)

    def _grid(self, modes: Modes, block: Block) -> tuple[Floats, Floats]:
        centre, axes = modes.place[block.subjects], modes.axes[block.subjects]
        sds = np.maximum(modes.curvatures[block.subjects], 1) ** -0.5
        if self.reach:
            reach = (self.reach + np.abs(np.einsum("sab,sa->sb", axes, centre))) / sds
        else:  # a log-concave likelihood leaves the posterior's tails no heavier than the prior's
            reach = np.minimum(FIRST_REACH * WIDENING**block.level, PRIOR_REACH / sds)
        steps, ends = np.linspace(-1, 1, NODES[block.level]), np.arcsinh(reach / STRETCH_FROM)[..., None]
        unit = STRETCH_FROM * sds[..., None]
        along = unit * np.sinh(ends * steps)
        widths = np.log(unit * ends * (steps[1] - steps[0]) * np.cosh(ends * steps) / math.sqrt(2 * math.pi))
        u, log_volume = centre[..., None], np.zeros((len(centre), 1))
        for axis in range(self.model.effects):
            moves = axes[:, :, axis, None] * along[:, None, axis]
            u = (u[..., None] + moves[:, :, None]).reshape(*centre.shape, -1)
            log_volume = (log_volume[..., None] + widths[:, None, axis]).reshape(len(centre), -1)
        return u, log_volume

    def nodes(self, point: Floats, modes: Modes | None = None, finer: int = 0) -> Iterator[NodePosteriors]:
        modes = modes or self.modes(point)
        return (self.place(point, modes, block) for block in self.blocks(finer))

    def _highest_modes(self, point: Floats) -> Modes:
        """Move to the highest peak, where there may be several."""
        modes = self.modes(point)
        if self.model.effects and self.model.thinned:
            self.peaks = modes.place.copy()
            for nodes in self.nodes(point, modes, finer=1):
                heights = nodes.block.rows.by_subject @ nodes.log_density - (nodes.u**2).sum(axis=1) / 2
                self.peaks[nodes.block.subjects] = nodes.u[np.arange(len(heights)), :, heights.argmax(axis=1)]
            modes = self.modes(point)
        self.peaks = modes.place
        return modes

    def refine(self, point: Floats, tolerance: float, measure: Measure = likelihood_and_spread) -> Floats:
        """Raise each subject's level until the next agrees with it. Returns by how much they still differ."""
        errors, modes = np.zeros(len(self.levels)), self._highest_modes(point)
        pending = np.arange(len(self.levels) if self.model.effects else 0)
        while len(pending):
            for block in self._split_into_blocks(pending, self.levels[pending] + 1):
                coarse = Block(block.subjects, block.positions, block.rows, block.level - 1)
                change = measure(self.place(point, modes, block)) - measure(self.place(point, modes, coarse))
                errors[block.subjects] = np.abs(change).max(axis=1)
            pending = pending[(errors[pending] > tolerance) & (self.levels[pending] < TOP_LEVEL[self.model.effects])]
            if len(pending):
                self.levels[pending] += 1
                self._blocks = {}
        return errors
