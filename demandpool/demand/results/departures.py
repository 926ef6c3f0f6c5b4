"""How far several sets of people truly depart from the model's curve, given the noisy gaps that were observed.

A departure is a level plus a random walk over log price. The sets have one in common and one each. The sizes of
both kinds are estimated, so a curve follows its answers where they are firm, and the model where they are not.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from demandpool.types import Floats

SIZES = 0.0125 * 2.0 ** np.arange(9)  # the SD of the level, and of the walk over all the prices
# A small sample cannot show that the model is nearly right, and for real people it never is.
COMMON_SIZES = SIZES[SIZES > 0.3]


class Gap(NamedTuple):
    """Observed less predicted at a set's own prices, in draws that carry the sampling error of both."""

    draws: Floats  # (draws, own prices)
    from_grid: Floats  # (own prices, grid): interpolates a departure to them


class _Sizes(NamedTuple):
    common: float
    own: float
    gains: list[Floats]  # for each set, from its gap to the pull that it has on the grid
    covariance: Floats  # of the common departure, given the gaps
    log_evidence: float


def draw_departures(gaps: list[Gap], log_prices: Floats, random: np.random.Generator) -> Floats:
    """As (draws, sets + 2, grid): each set's departure, the common one, and that of a set not yet seen."""
    place = (log_prices - log_prices[0]) / (np.ptp(log_prices) or 1)
    kernel = 1.25 - np.abs(place - place[:, None]) / 2
    candidates, count = _weigh_sizes(gaps, kernel), len(gaps[0].draws)
    chosen = random.choice(len(candidates), count, p=softmax([each.log_evidence for each in candidates]))

    # Matheron's rule: draw from the prior, and move each draw by what it leaves of the gaps.
    found = random.normal(size=(count, len(gaps) + 2, len(kernel))) @ np.linalg.cholesky(kernel).T
    for index in np.unique(chosen):
        sizes, rows = candidates[index], np.flatnonzero(chosen == index)
        common, own = sizes.common * found[rows, -2], sizes.own * found[rows]
        left = [gap.draws[rows] - (common + own[:, at]) @ gap.from_grid.T for at, gap in enumerate(gaps)]
        step = sum(each @ gain.T for each, gain in zip(left, sizes.gains, strict=True)) @ sizes.covariance
        for at, (gap, gain) in enumerate(zip(gaps, sizes.gains, strict=True)):
            own[:, at] += sizes.own**2 * (left[at] - step @ gap.from_grid.T) @ gain.T @ kernel
        own[:, -2] = 0
        found[rows] = own + (common + step)[:, None]
    return found


def _weigh_sizes(gaps: list[Gap], kernel: Floats) -> list[_Sizes]:
    means = [gap.draws.mean(axis=0) for gap in gaps]
    errors = [(gap.draws - mean).T @ (gap.draws - mean) / len(gap.draws) for gap, mean in zip(gaps, means, strict=True)]
    own_sizes = SIZES if len(gaps) > 1 else SIZES[:1]
    inverse_kernel, candidates = np.linalg.inv(kernel), []
    for own in own_sizes:
        log_evidence = _log_prior(own)
        gains, precision, pull = [], np.zeros_like(kernel), np.zeros(len(kernel))
        for gap, mean, error in zip(gaps, means, errors, strict=True):
            inverse = np.linalg.inv(own**2 * gap.from_grid @ kernel @ gap.from_grid.T + error)
            gains.append(gap.from_grid.T @ inverse)
            precision, pull = precision + gains[-1] @ gap.from_grid, pull + gains[-1] @ mean
            log_evidence += (np.linalg.slogdet(inverse)[1] - mean @ inverse @ mean) / 2
        for common in COMMON_SIZES:
            covariance = np.linalg.inv(inverse_kernel / common**2 + precision)
            of_common = (np.linalg.slogdet(covariance / common**2)[1] + pull @ covariance @ pull) / 2
            candidates.append(_Sizes(common, own, gains, covariance, log_evidence + _log_prior(common) + of_common))
    return candidates


def _log_prior(size: float) -> float:
    return -0.5 * (np.log(size / 0.2) / 1.5) ** 2
