"""What the price at which each person stopped says, given their purchases, under each form of stopping."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
from scipy.special import log_ndtr, ndtr, ndtri

from demandpool.demand.model.consumption_likelihood import Conditional, PersonParameters
from demandpool.demand.model.parameters import Parameters
from demandpool.demand.model.patterns import Patterns
from demandpool.demand.model.people import People
from demandpool.demand.model.structure import DemandModel
from demandpool.numerics.normal_table import log_normal_cdf
from demandpool.types import Bools, Floats

NEGLIGIBLE_DEPTH = 60  # in log density below a person's peak
FAR_TAIL = -25  # a normal score past which an interval may reach beyond the table


@dataclass(frozen=True)
class StoppingLikelihood(ABC):
    model: DemandModel
    people: People
    parameters: Parameters
    own: PersonParameters
    given: Conditional
    most_draws_at_once: ClassVar[int | None] = None

    @abstractmethod
    def joint_log_density(self) -> Floats:
        """Of each person's purchases and stopping at each node, with a integrated out."""

    @abstractmethod
    def quantiles(self, shares: Floats) -> Floats:
        """Of each person's x'beta + a at each node, given where they stopped."""


class BreakpointLikelihood(StoppingLikelihood):
    def bounds(self) -> tuple[Floats, Floats]:
        """The normal quantiles between which each person's answers put their breakpoint."""

        def bound(prices: Floats, missing: float) -> Floats:
            threshold = np.where(np.isnan(prices), missing, self.model.own_threshold(self.own.values, prices))
            return (threshold[:, None] + self.given.stopping_mean) / self.given.stopping_sd

        return bound(self.people.last_purchase, -np.inf), bound(self.people.first_zero, np.inf)

    def joint_log_density(self) -> Floats:
        inner, outer = _in_lower_tail(*self.bounds())
        with np.errstate(divide="ignore"):
            log_inner, log_outer = log_normal_cdf(inner), log_normal_cdf(outer)
            if (far := inner < FAR_TAIL).any():
                log_inner[far], log_outer[far] = log_ndtr(inner[far]), log_ndtr(outer[far])
            return self.given.log_density + log_inner + np.log(1 - np.exp(log_outer - log_inner))

    def moments(self, log_chance: Floats, wanted: Bools) -> tuple[Floats, Floats]:
        """How far stopping as they did moves the mean of x'beta + a, and its variance then. 0 where not wanted."""
        ends = np.clip(self.bounds(), -1e3, 1e3)
        with np.errstate(over="ignore", invalid="ignore"):
            heights = np.where(wanted, np.exp(-(ends**2) / 2 - log_chance), 0) / np.sqrt(2 * np.pi)
        mean, sd = heights[1] - heights[0], self.given.stopping_sd
        return sd * mean, sd**2 * np.clip(1 + ends[0] * heights[0] - ends[1] * heights[1] - mean**2, 0, 1)

    def quantiles(self, shares: Floats) -> Floats:
        low, high = self.bounds()
        inner, outer = _in_lower_tail(low, high)
        below = ndtr(outer)
        score = ndtri(below + shares * (ndtr(inner) - below))
        score = np.where(np.isfinite(score), score, inner)  # so far out, all the mass is at the inner end
        return self.given.stopping_mean + self.given.stopping_sd * np.where(high < -low, -score, score)


def _in_lower_tail(low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """An interval's inner and outer end, mirrored to where a difference of probabilities keeps its digits."""
    return np.minimum(high, -low), np.minimum(low, -high)


class HazardLikelihood(StoppingLikelihood):
    most_draws_at_once = 4  # they share their values of a, so they should be few and alike

    def joint_log_density(self) -> Floats:
        (patterns, log_odds, sd), purchases = self._patterns(), self.given.log_density
        matters = purchases > purchases.max(axis=1, keepdims=True) - NEGLIGIBLE_DEPTH
        return purchases + patterns.log_probability(log_odds, self.given.stopping_mean, sd, matters)

    def quantiles(self, shares: Floats) -> Floats:
        patterns, log_odds, sd = self._patterns()
        return patterns.quantiles_of_a(log_odds, self.given.stopping_mean, sd, shares)

    def _patterns(self) -> tuple[Patterns, Floats, Floats]:
        """With the log odds at their prices, and their SDs of a. A study counts once for each draw."""
        people, studies = self.people, self.parameters.studies
        study = people.draw * studies.shape[-2] + people.study
        pattern = people.draw * (people.pattern.max() + 1) + people.pattern
        patterns = Patterns.of(replace(people, study=study, pattern=pattern))
        values = studies.reshape(-1, studies.shape[-1])[patterns.price_study]
        sd = self.given.stopping_sd[patterns.first_member, 0]
        return patterns, self.model.own_threshold(values, patterns.prices), sd


LIKELIHOODS: dict[str, type[StoppingLikelihood]] = {"breakpoint": BreakpointLikelihood, "hazard": HazardLikelihood}
