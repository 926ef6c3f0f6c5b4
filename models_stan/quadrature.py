"""Which people, and which values of each one's alpha, the Stan program sums over."""

from dataclasses import dataclass

import numpy as np

from analysis.model import PARTS, DemandModel
from analysis.parameters import Parameters
from analysis.people import People
from analysis.person_posterior import Grid, Nodes, breakpoint_bounds, by_person, consumption_part, log_density
from analysis.types import Floats, Ints
from models_stan.layout import Layout
from models_stan.program import StanData


@dataclass(frozen=True)
class Rule:
    """A person's likelihood is taken as the weighted sum of their density at their nodes."""

    people: People
    person_weight: Floats
    nodes: Nodes
    log_weight: Floats


def gauss_rule(model: DemandModel, people: People, at: Parameters, grids: list[Grid], count: int) -> Rule:
    """The Gauss rule of each person's own posterior: exact at `at`, and very accurate near it."""
    found = [_gauss_nodes(grid, count) for grid in grids]
    nodes = Nodes.of(people, by_person(grids, [nodes for nodes, _ in found]))
    log_weight = by_person(grids, [log_mass for _, log_mass in found]) - log_density(model, people, at, nodes)
    return Rule(people, np.ones(len(people)), nodes, log_weight)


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


def even_rule(people: People, low: Floats, high: Floats, count: int) -> Rule:
    """Evenly spaced nodes, for small data, where a person's posterior moves far between draws."""
    log_step = np.log((high - low) / (count - 1))
    nodes = Nodes.of(people, np.linspace(low, high, count, axis=1))
    return Rule(people, np.ones(len(people)), nodes, np.repeat(log_step[:, None], count, axis=1))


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


def likelihood_data(layout: Layout, rule: Rule, at: Parameters) -> StanData:
    """The Stan program's data on people and nodes, scaled so that nothing underflows near `at`."""
    model, people, nodes = layout.model, rule.people, rule.nodes
    given = consumption_part(model, people, at, nodes)
    peak = (rule.log_weight + given.log_density).max(axis=1)
    constant = -0.5 * (people.purchases + 1) * np.log(2 * np.pi)
    # Stan's sum over nodes leaves out the factors that are the same at every node.
    offset = peak - constant + people.purchases * np.log(at.sigma)

    # Each interval is mirrored into the tail in which it lies at the person's likeliest node.
    likeliest = np.arange(len(people)), (rule.log_weight + log_density(model, people, at, nodes)).argmax(axis=1)
    low, high = (bound[likeliest] for bound in breakpoint_bounds(model, people, at, given))
    from_zero = high < -low
    inner = np.where(from_zero, people.first_zero, people.last_purchase)
    outer = np.where(from_zero, people.last_purchase, people.first_zero)
    closed = ~np.isnan(outer)
    prices, price_index = np.unique(np.r_[inner, np.where(closed, outer, inner)], return_inverse=True)
    ends, end = np.unique(np.tile(people.study, 2) * len(prices) + price_index, return_inverse=True)
    return {
        "K": layout.studies,
        "J": layout.families,
        "V": layout.varying,
        "P": [len(model.terms_on(part)) for part in PARTS],
        "prior_mean": layout.prior[0],
        "prior_sd": layout.prior[1],
        "tau_scale": layout.tau_scale,
        "N": len(people),
        "Q": nodes.at.shape[1],
        "study": people.study + 1,
        "covariates": layout.scaled_covariates(people.covariates),
        "person_weight": rule.person_weight,
        "purchases": people.purchases,
        "mean_log_quantity": people.mean_log_quantity,
        "squares": (people.log_quantity**2).sum(axis=1),
        "side": np.where(from_zero, 1, -1),
        "closed": closed.astype(int),
        "nodes": nodes.at,
        "log_weight": rule.log_weight - offset[:, None],
        "shape_mean": nodes.shape_mean,
        "shape_squares": nodes.shape_squares,
        "shape_products": nodes.shape_products,
        "log_likelihood_offset": rule.person_weight @ (offset + constant),
        "T": len(ends),
        "end_study": ends // len(prices) + 1,
        "end_basis": model.stopping_basis(prices[ends % len(prices)]),
        "inner_end": end[: len(people)] + 1,
        "outer_end": end[len(people) :] + 1,
    }
