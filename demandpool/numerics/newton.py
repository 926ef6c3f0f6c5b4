"""Newton's step towards a maximum, on a surface that need not be concave."""

import numpy as np

from demandpool.types import Floats


def newton_step(
    gradient: Floats, information: Floats, least_curvature: float, reach: float = np.inf
) -> tuple[Floats, float]:
    """The step, damped until no entry passes `reach`, and the rise that the full step promises.

    Along an axis on which the surface curves upward, the step is turned uphill.
    """
    curvatures, axes = np.linalg.eigh(information)
    curvatures = np.maximum(np.abs(curvatures), least_curvature)
    slopes = axes.T @ gradient
    damping = 0.0
    while np.abs(step := axes @ (slopes / (curvatures + damping))).max(initial=0) > reach:
        damping = 1.5 * damping + 0.1
    return step, 0.5 * slopes @ (slopes / curvatures)
