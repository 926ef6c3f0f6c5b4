"""What the two forms of stopping have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from demandpool.demand.model.parameters import Parameters
from demandpool.demand.model.structure import LOG_Q0, DemandModel, Effect
from demandpool.types import Floats, Ints

REACH_SDS = 5.2
A, B, C = Effect


class Groups(NamedTuple):
    """People's covariates as a mixture. Within a group they count as normal, like the person effects."""

    share: Floats  # (groups,)
    mean: Floats  # (groups, terms)
    covariance: Floats  # (groups, terms, terms)

    @classmethod
    def of(cls, *parts: Floats) -> "Groups":
        """From the covariates of each group's people."""
        sizes, means = np.array([len(part) for part in parts]), np.array([part.mean(axis=0) for part in parts])
        spreads = [(part - mean).T @ (part - mean) / len(part) for part, mean in zip(parts, means, strict=True)]
        return cls(sizes / sizes.sum(), means, np.array(spreads))

    def first(self, count: int) -> "Groups":
        """Of only the first columns."""
        return Groups(self.share, self.mean[:, :count], self.covariance[:, :count, :count])

    def mapped(self, weights: Floats, constants: Floats) -> "Groups":
        """Of a linear function of the columns."""
        groups = self if weights.any() else Groups(np.ones(1), self.mean[:1], self.covariance[:1])
        return Groups(groups.share, groups.mean @ weights + constants, weights.T @ groups.covariance @ weights)


class Consumption(NamedTuple):
    """Each is (draws, prices)."""

    mean: Floats
    elasticity_stopping: Floats | None
    elasticity_buying_less: Floats


@dataclass(frozen=True)
class Market(ABC):
    """Many draws of one study's values, or of the population's, with the people to average over.

    What does not exist in a draw is NaN. Consumption and its peak need a log-normal alpha.
    """

    model: DemandModel
    draws: Parameters
    values: Floats  # (draws, families)
    groups: Groups
    prices: Floats  # those asked: under the hazard form, the questionnaire

    def thinned(self, which: Ints) -> Self:
        if len(which) == len(self.values):
            return self
        return replace(self, draws=self.draws[which], values=self.values[which])

    @abstractmethod
    def stopped(self, prices: Floats) -> Floats:
        """The share who have stopped: (draws, prices)."""

    @abstractmethod
    def stopped_by(self, price: Floats) -> Floats:
        """The same at one price for each draw."""

    @abstractmethod
    def breakpoint(self, offset: Floats | float = 0) -> Floats:
        """The price by which half have stopped, once `offset` is added to the probit of that share in each draw."""

    @abstractmethod
    def breakpoints(self, stopping: Floats, shares: Floats) -> Floats:
        """Of people with these values of x'beta + a. A share from 0 to 1 for each settles what is left to chance."""

    def effects(self, group: Ints, scores: Floats) -> Floats:
        """As (3, draws, people): of people in these groups with these normal scores, their covariates' included."""
        found, roots = np.empty((len(self.values), 3, len(group))), np.linalg.cholesky(self._covariance)
        for index in np.unique(group):
            found[..., group == index] = self._mean[:, index, :, None] + roots[:, index] @ scores[group == index].T
        return found.swapaxes(0, 1)

    @abstractmethod
    def consumption(self, prices: Floats, elasticities: bool = True) -> Consumption: ...

    def peak(self) -> tuple[Floats, Floats]:
        """The price and the height of the peak in mean spending, unless that is at an end of the prices."""
        count, lowest, highest = len(self.values), self.prices[0], self.prices[-1]
        best, at = np.full(count, -np.inf), np.full(count, np.nan)
        for prices, spending in self._fine_curve(lowest, highest):
            spending += np.log(prices + 1e-300)
            place = spending.argmax(axis=1)
            top = spending[np.arange(count), place]
            best, at = np.maximum(best, top), np.where(top > best, prices[place], at)
        inside = ~(np.isclose(at, lowest, atol=0) | np.isclose(at, highest, atol=0) | np.isnan(at))
        return np.where(inside, at, np.nan), np.where(inside, np.exp(best), np.nan)

    def price_for_cut(self, start: float, share: float) -> Floats:
        """The price at which mean consumption is this share below its level at `start`, within the prices."""
        found = np.full(len(self.values), np.nan)
        if start >= self.prices[-1]:
            return found
        target = np.log((1 - share) * self.consumption(np.array([start]), elasticities=False).mean + 1e-300)
        for prices, log_mean in self._fine_curve(start, self.prices[-1]):
            rows = np.flatnonzero(np.isnan(found) & (log_mean[:, -1] <= target[:, 0]))
            past = np.maximum((log_mean[rows] <= target[rows]).argmax(axis=1), 1)
            above, below = log_mean[rows, past - 1] - target[rows, 0], log_mean[rows, past] - target[rows, 0]
            found[rows] = prices[past - 1] + np.diff(prices)[past - 1] * above / np.maximum(above - below, 1e-300)
            if not np.isnan(found).any():
                break
        return found

    @abstractmethod
    def _fine_curve(self, lowest: float, highest: float) -> Iterator[tuple[Floats, Floats]]:
        """Stretch by stretch, prices close enough to join by lines, and log mean consumption at them."""

    @cached_property
    def _mean(self) -> Floats:
        """Of covariate effects plus person effects: (draws, groups, 3)."""
        return np.tensordot(self.groups.mean, self.draws.effects, (1, 1)).swapaxes(0, 1)

    @cached_property
    def _covariance(self) -> Floats:
        effects = self.draws.effects[:, None]
        return self.draws.covariance[:, None] + effects.swapaxes(-1, -2) @ self.groups.covariance @ effects

    @cached_property
    def _tilted_mean(self) -> Floats:
        """Weighting people by exp(b), as consumption does, only shifts the means of a and c."""
        return self._mean + self._covariance[..., B]

    @cached_property
    def _size(self) -> Floats:
        """What each group would consume when free, per person in the market, if nobody stopped."""
        log_size = self._mean[..., B] + (self._covariance[..., B, B] + self.draws.sigma[:, None] ** 2) / 2
        return self.groups.share * np.exp(self.values[:, [LOG_Q0]] + log_size)
