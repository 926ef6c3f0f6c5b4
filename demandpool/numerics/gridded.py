"""Quantiles of a smooth density that is known at evenly spaced points."""

import numpy as np

from demandpool.types import Floats


def place_on_grid(log_density: Floats, shares: Floats) -> Floats:
    """For (..., points) and (..., shares): how many steps from the first point each share of the mass is reached."""
    height = np.exp(np.maximum(log_density - log_density.max(axis=-1, keepdims=True), -100))
    # Spreading each point's mass over its step adds a twelfth of a squared step to the variance. This takes it out.
    height[..., 1:-1] = np.maximum(height[..., 1:-1] - np.diff(height, 2) / 24, 1e-50)
    below = height.cumsum(axis=-1)
    wanted = shares * below[..., -1:]
    cell = (below[..., None, :] < wanted[..., None]).sum(axis=-1)
    return cell + 0.5 - (np.take_along_axis(below, cell, -1) - wanted) / np.take_along_axis(height, cell, -1)
