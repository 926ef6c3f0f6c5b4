"""How surprising a person is given everyone else, and an answer given that person's other answers."""

import numpy as np
from scipy.special import chdtrc, erfc, softmax

from demandpool.demand.model.consumption_likelihood import Nodes, PersonParameters, consumption_part
from demandpool.demand.model.equation import DemandCurve
from demandpool.demand.model.parameters import Parameters
from demandpool.demand.model.people import People
from demandpool.demand.model.person_posterior import Grid, by_person, log_density
from demandpool.demand.model.structure import DemandModel
from demandpool.numerics.normal_table import log_normal_cdf
from demandpool.types import Floats

OUTLYING_BELOW = 0.001
POINTS, REACH_SDS, ANSWERS_AT_ONCE = 41, 6, 3000


def person_probabilities(
    model: DemandModel, home: list[Grid], middle: Parameters, distance: Floats, draw_weights: Floats
) -> Floats:
    """The chance of effects as far from the population's, or of answers as scattered; twice the smaller."""

    def of_scatter(grid: Grid) -> Floats:
        scatter = consumption_part(model, grid.people, PersonParameters.of(grid.people, middle), grid.nodes).scatter
        freedom = grid.people.purchases[:, None] - 1
        tail = np.where(freedom > 0, chdtrc(np.maximum(freedom, 1), np.maximum(scatter, 0)), 1)
        return (softmax(grid.log_density, axis=1) * tail).sum(axis=1)

    root = np.sqrt(distance / 2)
    tail = erfc(root) + 2 / np.sqrt(np.pi) * root * np.exp(-distance / 2)  # of chi-square(3)
    of_effects = (tail.reshape(*draw_weights.shape, -1).mean(axis=2) * draw_weights).sum(axis=1)
    return np.minimum(2 * np.minimum(of_effects, by_person(home, [of_scatter(grid) for grid in home])), 1)


def answer_probabilities(model: DemandModel, people: People, home: list[Grid], middle: Parameters) -> Floats:
    """Two-sided, for each purchase, in the shape of `people.prices`."""
    mean, variance = by_person(home, [np.column_stack(grid.moments()) for grid in home]).T
    found = np.ones(people.prices.shape)
    for block in people.blocks(ANSWERS_AT_ONCE):
        below = _share_below(model, people[block], middle, mean[block], np.sqrt(variance[block]))
        found[block, : below.shape[1]] = 2 * np.minimum(below, 1 - below)
    return found


def _share_below(model: DemandModel, people: People, parameters: Parameters, mean: Floats, sd: Floats) -> Floats:
    # Without one answer, alpha can be as vague as its prior: the nodes are dense at its posterior and reach that far.
    own, width = PersonParameters.of(people, parameters), people.purchases.max()
    reach = np.abs(mean - own.mean_alpha) + REACH_SDS * np.sqrt(own.chain.var_c).ravel()
    stretch = np.arcsinh(reach / sd / 2)[:, None] * np.linspace(-1, 1, POINTS)
    at = mean[:, None] + 2 * sd[:, None] * np.sinh(stretch)
    nodes = Nodes.of(model, people, at, parameters.shape)
    log_mass = log_density(model, people, parameters, nodes) + np.log(np.cosh(stretch))

    # The axes are people, nodes and answers.
    decline = DemandCurve(model.alpha(at), shape=parameters.shape).at_each(people.prices[:, None, :width]).decline
    level = (people.mean_log_quantity - own.mean_log_intensity)[:, None]
    level = level - own.chain.b_on_c * (at - own.mean_alpha[:, None])
    error = people.log_quantity[:, None, :width] + level[..., None] - model.delta(own.values)[:, None, None] * decline
    error *= np.arange(width) < people.purchases[:, None, None]
    var_b = np.reshape(own.chain.var_b, (-1, 1, 1))
    pull = var_b / (own.noise + np.maximum(people.purchases - 1, 0)[:, None, None] * var_b)
    score = (error - pull * (error.sum(axis=2, keepdims=True) - error)) / np.sqrt(own.noise * (1 + pull))
    # Where a rising curve has exploded, taking one answer out cannot be done by subtraction.
    log_weight = np.where(np.abs(score) < 1e4, log_mass[..., None] + score**2 / 2, -1e300)
    return (softmax(log_weight, axis=1) * np.exp(log_normal_cdf(score))).sum(axis=1)
