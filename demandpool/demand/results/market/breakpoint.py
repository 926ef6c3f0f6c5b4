"""Averages over people who each have a latent breakpoint."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.polynomial import chebyshev
from scipy.special import ndtr

from demandpool.demand.model.equation import DemandCurve
from demandpool.demand.model.structure import ALPHA
from demandpool.demand.results.market.base import REACH_SDS, A, C, Consumption, Market
from demandpool.numerics.normal_table import log_normal_cdf
from demandpool.types import Floats

MOST_NODES = 301
BLOCK_CELLS = 30_000
FINE_POINTS = 400


class BreakpointMarket(Market):
    def _stopped_at_threshold(self, threshold: Floats) -> Floats:
        """The share stopped where the stopping function has this value, one per draw."""
        return (
            ndtr((threshold[:, None] + self._mean[..., A]) / np.sqrt(self._covariance[..., A, A])) @ self.groups.share
        )

    def stopped(self, prices: Floats) -> Floats:
        return np.column_stack([self._stopped_at_threshold(h) for h in self.model.threshold(self.values, prices).T])

    def stopped_by(self, price: Floats) -> Floats:
        return self._stopped_at_threshold(self.model.own_threshold(self.values, price))

    def _threshold_at(self, probit: Floats) -> Floats:
        """The value of the stopping function at which the share stopped has this probit."""
        of_groups = probit[..., None] * np.sqrt(self._covariance[..., A, A]) - self._mean[..., A]
        low, high = of_groups.min(axis=1), of_groups.max(axis=1)
        while (high - low).max() > 1e-6:
            middle = (low + high) / 2
            past = self._stopped_at_threshold(middle) > ndtr(probit)
            low, high = np.where(past, low, middle), np.where(past, middle, high)
        return (low + high) / 2

    def consumption(self, prices: Floats, elasticities: bool = True) -> Consumption:
        """Given c, stopping has a closed form, which leaves one integral."""
        model, covariance, tilted = self.model, self._covariance, self._tilted_mean
        sd_c = np.sqrt(covariance[..., C, C])
        loading = covariance[..., A, C] / sd_c
        sd_rest = np.sqrt(covariance[..., A, A] - loading**2)
        threshold = model.threshold(self.values, prices)[:, None] + tilted[..., [A]]
        inputs = (
            threshold / sd_rest[..., None],
            loading / sd_rest,
            self.values[:, [ALPHA]] + tilted[..., C],
            np.broadcast_to(prices, threshold.shape),
            sd_c,
            np.broadcast_to(model.delta(self.values)[:, None], sd_c.shape),
            np.broadcast_to(self.draws.shape[:, None], sd_c.shape),
        )
        # One row per draw, group and price.
        rows = [np.broadcast_to(each.reshape(*sd_c.shape, -1), threshold.shape).ravel() for each in inputs]
        sums = _integrate_over_alpha(np.array(rows), elasticities).reshape(3, *threshold.shape)
        sums[1] /= sd_rest[..., None]
        mean, at_margin, cutting = (self._size[..., None] * sums).sum(axis=2)
        segment = np.searchsorted(model.knots, prices, side="right")
        steepness = model.slopes(self.values)[:, segment] * prices / (prices + model.price_shift)
        with np.errstate(invalid="ignore", divide="ignore"):  # where nobody is left, there is no elasticity
            return Consumption(mean, -steepness * at_margin / mean, cutting / mean)

    def breakpoint(self, offset: Floats | float = 0) -> Floats:
        """0 where half never buy at all."""
        return self.model.price_at_threshold(self.values, self._threshold_at(-np.asarray(offset))[:, None])[:, 0]

    def breakpoints(self, stopping: Floats, shares: Floats) -> Floats:
        return self.model.price_at_threshold(self.values, -stopping)

    def _fine_curve(self, lowest: float, highest: float) -> Iterator[tuple[Floats, Floats]]:
        """Between knots, log mean consumption is smooth in log price, so a few points give all of it."""
        model = self.model
        ends = model.log_price([lowest, *(knot for knot in model.knots if lowest < knot < highest), highest])
        fine = np.linspace(-1, 1, FINE_POINTS)
        for start, end in pairwise(ends):
            coarse = chebyshev.chebpts2(4 + int(1.6 * (end - start)))
            coarse_prices, prices = (
                np.maximum(np.exp(start + (end - start) * (points + 1) / 2) - model.price_shift, 0)
                for points in (coarse, fine)
            )
            log_mean = np.log(self.consumption(coarse_prices, elasticities=False).mean + 1e-300)
            spread = chebyshev.chebvander(fine, len(coarse) - 1) @ np.linalg.inv(
                chebyshev.chebvander(coarse, len(coarse) - 1)
            )
            yield prices, log_mean @ spread.T


def _integrate_over_alpha(rows: Floats, elasticities: bool) -> Floats:
    """Relative consumption, summed over: all who buy; those about to stop; all, times their elasticity."""
    threshold, loading, log_alpha, price, sd_c, delta, shape = rows
    # The trapezoid rule errs by under 1e-5 at steps this short against the two curves' widths.
    steps = np.minimum(1.15 / np.sqrt(1 + loading**2), 0.6 / (sd_c * shape))
    counts = np.minimum(2 * np.ceil(REACH_SDS / steps) + 1, MOST_NODES).astype(int)
    # Those who still buy at a high price lie in one tail of c, so the nodes follow them there.
    shift = loading * np.maximum(threshold, 0) / (1 + loading**2)
    # As lines in the node: the normal score of buying, log alpha, and the log of the shifted weight.
    lines = np.array(
        [[loading * shift - threshold, -loading], [log_alpha - sd_c * shift, sd_c], [-(shift**2) / 2, shift]]
    )
    sums = np.zeros((3, rows.shape[1]))
    for count in np.flatnonzero(np.bincount(counts)):
        nodes, step = np.linspace(-REACH_SDS, REACH_SDS, count, retstep=True)
        basis, weights = np.vander(nodes, 2, increasing=True), np.exp(-(nodes**2) / 2) * step / np.sqrt(2 * np.pi)
        members = np.flatnonzero(counts == count)
        for block in np.array_split(members, -(-len(members) * count // BLOCK_CELLS)):
            score, log_alphas, log_bought = basis @ lines.take(block, axis=-1)
            demand = DemandCurve(np.exp(log_alphas), delta[block], shape=shape[block]).at(price[block])
            log_bought += demand.log_relative
            buying = np.exp(log_bought + log_normal_cdf(score))
            sums[0, block] = weights @ buying
            if elasticities:
                sums[1, block] = weights @ np.exp(log_bought - 0.5 * score**2) / np.sqrt(2 * np.pi)
                sums[2, block] = weights @ (buying * demand.elasticity)
    return sums
