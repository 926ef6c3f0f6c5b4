"""What the Stan programs need in order to deal with a, under each form of stopping."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
from numpy.polynomial import chebyshev, polynomial

from demandpool.demand.model.consumption_likelihood import Nodes, PersonParameters, consumption_part
from demandpool.demand.model.parameters import Parameters, Regressions
from demandpool.demand.model.patterns import Patterns, distinct_prices
from demandpool.demand.model.people import People
from demandpool.demand.model.stopping_likelihood import BreakpointLikelihood
from demandpool.demand.model.structure import DemandModel, Effect
from demandpool.demand.sampler.quadrature import GridOfA, Rule
from demandpool.stan.program import StanData
from demandpool.types import Floats, Ints

MEANS_OF_A = [7, 9, 12, 16, 21]  # by the grid's level
MOST_VALUES = 600

# Stan reads the data of every form, so those of the others are given as empty.
_EMPTY = """inner_end outer_end side closed pattern asked last_pattern last_price stop_price stopped pattern_purchases
mean_knots to_coefficients answer_person answer_price answer_stopped"""
_UNUSED: StanData = {name: [] for name in _EMPTY.split()}
_UNUSED |= dict.fromkeys(
    ["hazard", "n_patterns", "most_prices", "n_a_values", "n_a_means", "mean_reach", "a_reach", "n_answers"], 0
)


@dataclass(frozen=True)
class StoppingSampler(ABC):
    model: DemandModel
    grid_levels: ClassVar[int]  # how many ever finer ways there are to integrate over a
    direct_effects: ClassVar[int]  # how many of a person's effects direct sampling takes as parameters

    def with_grid(self, rule: Rule, at: Parameters, level: int, others: Parameters | None = None) -> Rule:
        """Add values and means of a that serve for `at` and for other draws, if the form needs them."""
        return rule

    @abstractmethod
    def collapsed_data(self, rule: Rule, at: Parameters) -> StanData: ...

    @abstractmethod
    def direct_data(self, people: People, at: Parameters, alpha: Floats) -> StanData:
        """`alpha` is a likely value for each person, on its link scale."""

    def _price_data(self, study: Ints, prices: Floats) -> StanData:
        return _UNUSED | {
            "n_prices": len(prices),
            "price_study": study + 1,
            "price_basis": self.model.stopping_basis(prices),
        }


class BreakpointSampler(StoppingSampler):
    grid_levels = direct_effects = 1

    def collapsed_data(self, rule: Rule, at: Parameters) -> StanData:
        likeliest = rule.nodes.at[np.arange(len(rule.people)), rule.log_mass.argmax(axis=1)]
        return self.direct_data(rule.people, at, likeliest)

    def direct_data(self, people: People, at: Parameters, alpha: Floats) -> StanData:
        """Each breakpoint's interval, mirrored into the tail in which it lies at the person's likeliest alpha."""
        model, own = self.model, PersonParameters.of(people, at)
        given = consumption_part(model, people, own, Nodes.of(model, people, alpha[:, None], at.shape))
        low, high = BreakpointLikelihood(model, people, at, own, given).bounds()
        from_zero = (high < -low)[:, 0]
        inner = np.where(from_zero, people.first_zero, people.last_purchase)
        outer = np.where(from_zero, people.last_purchase, people.first_zero)
        closed = ~np.isnan(outer)
        study, prices, end = distinct_prices(np.tile(people.study, 2), np.r_[inner, np.where(closed, outer, inner)])
        return self._price_data(study, prices) | {
            "side": np.where(from_zero, 1, -1),
            "closed": closed.astype(int),
            "inner_end": end[: len(people)] + 1,
            "outer_end": end[len(people) :] + 1,
        }


class HazardSampler(StoppingSampler):
    grid_levels, direct_effects = len(MEANS_OF_A), 2

    def with_grid(self, rule: Rule, at: Parameters, level: int, others: Parameters | None = None) -> Rule:
        model, people, chain = self.model, rule.people, Regressions.of(at.covariance)
        shift = people.covariates @ at.effects[:, Effect.STOPPING]
        middle = np.average(shift, weights=rule.person_weight)
        between_people = np.average((shift - middle) ** 2, weights=rule.person_weight) + 0.01
        matters = rule.log_mass > rule.highest(rule.log_mass)[:, None] - 4 - level
        offsets = np.abs(
            consumption_part(model, people, PersonParameters.of(people, at), rule.nodes).stopping_mean - middle
        )
        mean_sd = np.sqrt(at.covariance[0, 0] - chain.var_a + between_people)
        mean_reach, a_reach = max(offsets.max(where=matters, initial=0) / mean_sd, 3.5) + 0.3 * level, 4 + 0.4 * level

        # The step must be short against both the SD of a and the width of a logistic curve.
        covariance = at.covariance[None] if others is None else np.concatenate([at.covariance[None], others.covariance])
        var_a = Regressions.of(covariance).var_a
        span = mean_reach * np.sqrt(covariance[:, 0, 0] - var_a + between_people) + a_reach * np.sqrt(var_a)
        values = (2 * span * np.sqrt(1 / var_a + 0.3)).max() * (1 + 0.15 * level)
        return replace(
            rule, grid_of_a=GridOfA(int(min(values, MOST_VALUES)) + 2, MEANS_OF_A[level], mean_reach, a_reach)
        )

    def collapsed_data(self, rule: Rule, at: Parameters) -> StanData:
        people, grid = rule.people, rule.grid_of_a
        assert grid
        patterns, studies = Patterns.of(people), np.arange(len(self.model.studies) + 1)
        last_price = patterns.price_study.searchsorted(studies)
        pattern, price = patterns.asked.nonzero()
        asked = np.zeros((len(patterns.stopped), np.diff(last_price).max()), int)
        asked[pattern, price - last_price[patterns.price_study[price]]] = 1
        knots = chebyshev.chebpts1(grid.means)
        return self._price_data(patterns.price_study, patterns.prices) | {
            "hazard": 1,
            "n_patterns": len(asked),
            "most_prices": asked.shape[1],
            "n_a_values": grid.values,
            "n_a_means": grid.means,
            "pattern": patterns.of_person + 1,
            "asked": asked,
            "last_pattern": people.study[patterns.first_member].searchsorted(studies),
            "last_price": last_price,
            "stop_price": patterns.stop_price + 1,
            "stopped": patterns.stopped.astype(int),
            "pattern_purchases": people.purchases[patterns.first_member],
            "mean_reach": grid.mean_reach,
            "a_reach": grid.a_reach,
            "mean_knots": knots,
            "to_coefficients": np.linalg.inv(polynomial.polyvander(knots, grid.means - 1)).T,
        }

    def direct_data(self, people: People, at: Parameters, alpha: Floats) -> StanData:
        patterns = Patterns.of(people)
        person, price = patterns.asked[patterns.of_person].nonzero()
        pattern = patterns.of_person[person]
        return self._price_data(patterns.price_study, patterns.prices) | {
            "hazard": 1,
            "n_answers": len(person),
            "answer_person": person + 1,
            "answer_price": price + 1,
            "answer_stopped": (patterns.stopped[pattern] & (price == patterns.stop_price[pattern])).astype(int),
        }


SAMPLERS: dict[str, type[StoppingSampler]] = {"breakpoint": BreakpointSampler, "hazard": HazardSampler}


def stopping_sampler(model: DemandModel) -> StoppingSampler:
    return SAMPLERS[model.cessation](model)
