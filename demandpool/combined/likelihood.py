"""The marginal log-likelihood, with its exact gradient and Hessian."""

import math
from typing import NamedTuple

import numpy as np

from demandpool.combined.model import Model
from demandpool.combined.modes import precision, principal
from demandpool.combined.quadrature import AdaptiveRule, NodePosteriors
from demandpool.types import Floats


class Surface(NamedTuple):
    value: float
    gradient: Floats
    hessian: Floats
    peaks: Floats


def log_likelihood(rule: AdaptiveRule, point: Floats, finer: int = 0) -> float:
    return math.fsum(nodes.log_likelihood.sum() for nodes in rule.nodes(point, finer=finer))


def surface(rule: AdaptiveRule, point: Floats) -> Surface:
    model, modes = rule.model, rule.modes(point)
    value, gradient, hessian = 0.0, np.zeros(model.size), np.zeros((model.size, model.size))
    for nodes in rule.nodes(point, modes):
        scores, expected = _scores(model, point, nodes)
        means = np.einsum("spk,sk->sp", scores, nodes.weights)
        spread = (scores - means[..., None]) * np.sqrt(nodes.weights)[:, None]
        value += nodes.log_likelihood.sum()
        gradient += means.sum(axis=0)
        hessian += expected + np.tensordot(spread, spread, ([0, 2], [0, 2]))  # Louis's formula
    if model.family == "weibull":  # each event's density has a factor rho
        last, events = model.coefficients - 1, rule.rows.outcomes.count.sum()
        gradient[last] += events / point[last]
        hessian[last, last] -= events / point[last] ** 2
    return Surface(value, gradient, hessian, modes.place)


def _scores(model: Model, point: Floats, nodes: NodePosteriors) -> tuple[Floats, Floats]:
    """The score at each node, as (subjects, parameters, nodes), and the posterior mean of the Hessian there."""
    rows, effects, fixed = nodes.block.rows, model.effects, model.coefficients
    found = nodes.kernel.derivatives(nodes.eta, model.shapes)
    sums = rows.weighed_sums(found.slope)

    # eta is linear in a coefficient or an entry of L: it changes by a column of x or z, times 1 or a part of u.
    linear = np.r_[:fixed, fixed + model.shapes : model.size]
    column = np.array([*range(fixed), *(fixed + row for row, _ in model.entries)])
    times = np.array([0] * fixed + [1 + each for _, each in model.entries])
    columns = np.hstack([rows.x, rows.z])[:, column]
    multipliers = np.concatenate([np.ones_like(nodes.weights)[:, None], nodes.u], axis=1)
    of_rows = multipliers[rows.subject]

    scores = np.empty((len(sums), model.size, sums.shape[2]))
    scores[:, linear] = sums[:, column] * multipliers[:, times]
    expected = np.zeros((model.size, model.size))
    curved = np.einsum("rak,rbk->rab", of_rows * (nodes.row_weights * found.curvature)[:, None], of_rows)
    for each in range(1 + effects):
        expected[np.ix_(linear[times == each], linear)] = columns[:, times == each].T @ (
            columns * curved[:, each, times]
        )
    with_eta = np.empty((len(columns), model.size))
    with_eta[:, linear] = columns * curved[:, 0, times]
    for shape in range(model.shapes):
        at = fixed + shape
        scores[:, at] = rows.by_subject @ found.by_shape[shape]
        crossed = np.einsum("rak,rk->ra", of_rows, nodes.row_weights * found.crossed[shape])
        expected[at, linear] = expected[linear, at] = (columns * crossed[:, times]).sum(axis=0)
        expected[at, fixed : fixed + model.shapes] = [nodes.average(each).sum() for each in found.by_shapes[shape]]
        with_eta[:, at] = crossed[:, 0]
    if not effects:
        return scores, expected

    # Let the nodes follow the posterior as the parameters move. In exact arithmetic that changes nothing, but
    # with large counts the two parts of Louis's formula would otherwise be huge and nearly cancel.
    by_z = sums[:, fixed : fixed + effects]
    with_u = np.stack([rows.by_subject @ (with_eta * loading[:, None]) for loading in nodes.loadings.T], axis=1)
    for at, (row, each) in enumerate(model.entries, start=fixed + model.shapes):
        with_u[:, each, at] += (by_z[:, row] * nodes.weights).sum(axis=1)
    u_precision = precision(rows, nodes.loadings, curved[:, 0, 0])
    sizes, axes = principal(u_precision)
    follow = axes / np.maximum(sizes, 1)[:, None] @ axes.mT @ with_u
    scores += follow.mT @ (model.split(point)[2].T @ by_z - nodes.u)
    mixed = np.tensordot(follow, with_u - u_precision @ follow / 2, ([0, 1], [0, 1]))
    return scores, expected + mixed + mixed.T
