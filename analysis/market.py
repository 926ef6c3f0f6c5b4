"""Averages over people: the share who have stopped, and consumption with them counted as zero."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from analysis.model import ALPHA, LOG_Q0, DemandModel, Effect
from analysis.parameters import Parameters
from analysis.types import Floats, Ints

REACH_SDS = 5.2
MOST_NODES = 301
BLOCK_CELLS = 30_000
A, B, C = Effect


class Groups(NamedTuple):
    """People's covariates as a mixture. Within a group they count as normal, like the person effects."""

    share: Floats  # (groups,)
    mean: Floats  # (groups, terms)
    covariance: Floats  # (groups, terms, terms)


class Consumption(NamedTuple):
    """Each is (draws, prices)."""

    mean: Floats
    elasticity_stopping: Floats
    elasticity_buying_less: Floats


@dataclass(frozen=True)
class Market:
    """Many draws of one study's values, or of the population's, with the people to average over."""

    model: DemandModel
    draws: Parameters
    values: Floats  # (draws, families)
    groups: Groups

    def thinned(self, which: Ints) -> "Market":
        return Market(self.model, self.draws[which], self.values[which], self.groups)

    @cached_property
    def _mean(self) -> Floats:
        """Of covariate effects plus person effects: (draws, groups, 3)."""
        return self.groups.mean @ self.draws.effects

    @cached_property
    def _covariance(self) -> Floats:
        effects = self.draws.effects[:, None]
        return self.draws.covariance[:, None] + effects.swapaxes(-1, -2) @ self.groups.covariance @ effects

    def stopped_at_threshold(self, threshold: Floats) -> Floats:
        """The share stopped where the stopping function has this value, one per draw."""
        return (
            ndtr((threshold[:, None] + self._mean[..., A]) / np.sqrt(self._covariance[..., A, A])) @ self.groups.share
        )

    def stopped(self, prices: Floats) -> Floats:
        return np.column_stack([self.stopped_at_threshold(h) for h in self.model.threshold(self.values, prices).T])

    def median_threshold(self) -> Floats:
        """The value of the stopping function at which half have stopped."""
        low, high = (-self._mean[..., A]).min(axis=1), (-self._mean[..., A]).max(axis=1)
        while (high - low).max() > 1e-6:
            middle = (low + high) / 2
            past = self.stopped_at_threshold(middle) > 0.5
            low, high = np.where(past, low, middle), np.where(past, middle, high)
        return (low + high) / 2

    def consumption(self, prices: Floats, elasticities: bool = True) -> Consumption:
        """Weighting people by exp(b) only shifts the means of a and c, which leaves one integral, over c."""
        model, covariance = self.model, self._covariance
        tilted = self._mean + covariance[..., B]
        log_size = self._mean[..., B] + (covariance[..., B, B] + self.draws.sigma[:, None] ** 2) / 2
        size = self.groups.share * np.exp(self.values[:, [LOG_Q0]] + log_size)
        sd_c = np.sqrt(covariance[..., C, C])
        loading = covariance[..., A, C] / sd_c
        sd_rest = np.sqrt(covariance[..., A, A] - loading**2)
        threshold = model.threshold(self.values, prices)[:, None] + tilted[..., [A]]
        inputs = (
            threshold / sd_rest[..., None],
            loading / sd_rest,
            np.exp(self.values[:, [ALPHA]] + tilted[..., C])[..., None] * prices,
            sd_c,
            np.broadcast_to(model.delta(self.values)[:, None], sd_c.shape),
        )
        # One row per draw, group and price.
        rows = [np.broadcast_to(each.reshape(*sd_c.shape, -1), threshold.shape).ravel() for each in inputs]
        sums = _integrate_over_alpha(np.array(rows), elasticities).reshape(3, *threshold.shape)
        sums[1] /= sd_rest[..., None]
        mean, at_margin, cutting = (size[..., None] * sums).sum(axis=2)
        segment = np.searchsorted(model.knots, prices, side="right")
        steepness = model.slopes(self.values)[:, segment] * prices / (prices + model.price_shift)
        with np.errstate(invalid="ignore", divide="ignore"):  # where nobody is left, there is no elasticity
            return Consumption(mean, -steepness * at_margin / mean, -cutting / mean)


def _integrate_over_alpha(rows: Floats, elasticities: bool) -> Floats:
    """Relative consumption, summed over: all who buy; those about to stop; all, times their elasticity."""
    _, loading, _, sd_c, _ = rows
    # The trapezoid rule errs by under 1e-5 at steps this short against the two curves' widths.
    steps = np.minimum(1.15 / np.sqrt(1 + loading**2), 0.6 / sd_c)
    counts = np.minimum(4 * np.ceil(REACH_SDS / steps / 2) + 1, MOST_NODES).astype(int)
    sums = np.zeros((3, rows.shape[1]))
    for count in np.unique(counts):
        nodes, step = np.linspace(-REACH_SDS, REACH_SDS, count, retstep=True)
        members = np.flatnonzero(counts == count)
        for block in np.array_split(members, -(-len(members) * count // BLOCK_CELLS)):
            threshold, loading, rate, sd_c, delta = rows[:, block, None]
            # Those who still buy at a high price lie in one tail of c, so the nodes follow them there.
            z = nodes - loading * np.maximum(threshold, 0) / (1 + loading**2)
            score, exponent = threshold + loading * z, rate * np.exp(sd_c * z)
            decay = np.exp(-exponent)
            weighted = np.exp(delta * (decay - 1) - z**2 / 2) * (step / np.sqrt(2 * np.pi))
            buying = weighted * ndtr(-score)
            sums[0, block] = buying.sum(axis=1)
            if elasticities:
                sums[1, block] = (weighted * np.exp(-(score**2) / 2)).sum(axis=1) / np.sqrt(2 * np.pi)
                sums[2, block] = delta[:, 0] * (buying * exponent * decay).sum(axis=1)
    return sums
