"""The likelihood of each person's purchases at given values of their alpha, with their intensity integrated out."""

from typing import NamedTuple

import numpy as np

from demandpool.demand.model.equation import DemandCurve
from demandpool.demand.model.parameters import Parameters, Regressions, TaskParameters
from demandpool.demand.model.people import People
from demandpool.demand.model.structure import ALPHA, LOG_Q0, DemandModel, Effect
from demandpool.types import Bools, Floats, Ints

BLOCK_CELLS = 400_000


class Nodes(NamedTuple):
    """Values of each person's alpha on its link scale, with the sums over prices that they fix.

    The sums are of their curve's decline. All four are (people, nodes).
    """

    at: Floats
    decline_mean: Floats
    decline_squares: Floats  # about its mean
    decline_products: Floats  # with log quantity

    @classmethod
    def of(cls, model: DemandModel, people: People, at: Floats, shape: Floats) -> "Nodes":
        """`shape` is one value, or one for each draw."""
        sums = np.empty((3, *at.shape))
        for block in people.blocks(BLOCK_CELLS // at.shape[1]):
            prices, log_quantity = people.bought.padded(people.start[block], people.purchases[block])
            own_shape = shape[people.draw[block], None] if shape.ndim else shape
            decline = DemandCurve(model.alpha(at[block]), shape=own_shape).at_each(prices[:, None]).decline
            sums[0, block] = decline @ np.ones(prices.shape[1])
            sums[1, block] = np.einsum("pnj,pnj->pn", decline, decline)
            sums[2, block] = np.einsum("pnj,pj->pn", decline, log_quantity)
        mean = sums[0] / np.maximum(people.purchases, 1)[:, None]
        return cls(at, mean, sums[1] - sums[0] * mean, sums[2])

    def with_shape(self, model: DemandModel, people: People, shape: Floats) -> "Nodes":
        return Nodes.of(model, people, self.at, shape) if model.estimates_shape else self

    def rows(self, which: Bools | Ints) -> "Nodes":
        return Nodes(*(values[which] for values in self))


class PersonParameters(NamedTuple):
    """The parameters as they bear on each person: those of their study and, among several draws, of their draw."""

    values: Floats  # (people, families)
    shift: Floats  # (people, 3), by their covariates and any other tasks
    noise: Floats  # the variance of an answer; this and the next two broadcast against (people, nodes)
    chain: Regressions
    shape: Floats

    @classmethod
    def of(cls, people: People, parameters: Parameters) -> "PersonParameters":
        rows: tuple[Ints, ...]
        if parameters.sigma.ndim:
            own, rows = (
                cls.among(parameters, people.draw, people.study, people.covariates),
                (people.draw, people.task),
            )
        else:
            shift, chain = people.covariates @ parameters.effects, Regressions.of(parameters.covariance)
            own = cls(parameters.studies[people.study], shift, parameters.sigma**2, chain, parameters.shape)
            rows = (people.task,)
        if not isinstance(parameters, TaskParameters):
            return own
        chain = Regressions.of(parameters.task_covariance[rows][:, None])
        return own._replace(shift=own.shift + parameters.task_mean[rows], chain=chain)

    @classmethod
    def among(cls, draws: Parameters, draw: Ints, study: Ints, covariates: Floats) -> "PersonParameters":
        shift = np.einsum("pt,pte->pe", covariates, draws.effects[draw])
        chain = Regressions(*np.array(Regressions.of(draws.covariance))[:, draw, None])
        return cls(draws.studies[draw, study], shift, draws.sigma[draw, None] ** 2, chain, draws.shape[draw, None])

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


def consumption_part(model: DemandModel, people: People, own: PersonParameters, nodes: Nodes) -> Conditional:
    chain, noise = own.chain, own.noise
    delta, count = model.delta(own.values)[:, None], people.purchases[:, None]

    c = nodes.at - own.mean_alpha[:, None]
    level = people.mean_log_quantity - own.mean_log_intensity
    residual = level[:, None] - delta * nodes.decline_mean - chain.b_on_c * c
    inflation = 1 + count * chain.var_b / noise
    weighted, b_variance = count / noise / inflation * residual, chain.var_b / inflation
    squares = people.squares[:, None]
    scatter = squares / noise - 2 * delta / noise * nodes.decline_products + delta**2 / noise * nodes.decline_squares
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
