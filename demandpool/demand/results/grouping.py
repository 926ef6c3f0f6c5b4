"""Stand a few groups in for a sample's covariates, so that a stored fit keeps no list of people."""

import numpy as np

from demandpool.demand.model.parameters import Parameters, evenly_spaced
from demandpool.demand.model.structure import DemandModel
from demandpool.demand.results.market import Groups, market_of
from demandpool.types import Floats

TOLERANCE = 0.001  # relative for mean consumption, absolute for the share stopped
MOST_GROUPS, FEWEST_PEOPLE = 128, 5  # a smaller group would keep what a deleted person told us
CHECKED_DRAWS, CHECKED_PRICES = 5, 5


def group_people(model: DemandModel, draws: Parameters, values: Floats, features: Floats, prices: Floats) -> Groups:
    """Split the people until averages over the groups agree with averages over every person.

    The groups are of the model's features, of which the first are its terms.
    """
    parts, terms = [features], len(model.terms)
    if not terms:
        return Groups.of(*parts)
    checked = evenly_spaced(len(draws), CHECKED_DRAWS)
    draws, values, at = draws[checked], values[checked], prices[evenly_spaced(len(prices), CHECKED_PRICES)]

    def averages(groups: Groups) -> Floats:
        market = market_of(model, draws, values, groups.first(terms), prices)
        if model.alpha_link == "identity":
            return market.stopped(at)
        mean = market.consumption(at, elasticities=False).mean
        return np.array([market.stopped(at), np.log(mean + 0.01 * mean[:, :1] + 1e-300)])

    distinct, counts = np.unique(features[:, :terms], axis=0, return_counts=True)
    no_spread = np.broadcast_to(0.0, (*distinct.shape, terms))
    exact = averages(Groups(counts / counts.sum(), distinct, no_spread))
    effects = np.hstack(list(draws.effects))
    while (
        len(parts) < MOST_GROUPS
        and max(map(len, parts)) >= 2 * FEWEST_PEOPLE
        and np.abs(averages(Groups.of(*parts)) - exact).max() > TOLERANCE
    ):
        for _ in range(1 + len(parts) // 4):
            parts = _split_widest(parts, effects)
    return Groups.of(*parts)


def _split_widest(parts: list[Floats], effects: Floats) -> list[Floats]:
    """Cut, across its longest axis, the part whose people's predictions have the largest third moment."""
    predictions = [(part - part.mean(axis=0))[:, : len(effects)] @ effects for part in parts]
    widest = int(
        np.argmax(
            [
                (np.linalg.norm(each, axis=1) ** 3).sum() if len(each) >= 2 * FEWEST_PEOPLE else -1
                for each in predictions
            ]
        )
    )
    axis = np.linalg.svd(predictions[widest], full_matrices=False)[2][0]
    along = predictions[widest] @ axis
    if len(along) < 2 * FEWEST_PEOPLE:
        return parts
    cut = np.clip((along <= 0).sum(), FEWEST_PEOPLE, len(along) - FEWEST_PEOPLE)
    return [*parts[:widest], *np.split(parts[widest][np.argsort(along, kind="stable")], [cut]), *parts[widest + 1 :]]
