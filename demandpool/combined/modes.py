"""The peak of each subject's posterior, in units of u."""

from dataclasses import dataclass

import numpy as np

from demandpool.combined.kernel import Kernel
from demandpool.combined.rows import Rows
from demandpool.types import Floats

MOST_STEPS, MOST_HALVINGS, FIRST_REACH = 100, 30, 3
LEAST_CURVATURE = 0.02


@dataclass(frozen=True)
class Modes:
    place: Floats  # (subjects, effects)
    curvatures: Floats  # along each of the principal axes
    axes: Floats  # as the columns of (subjects, effects, effects)

    def covariance(self) -> Floats:
        return self.axes / self.curvatures[:, None] @ self.axes.mT


def outer(columns: Floats) -> Floats:
    return columns[..., :, None] * columns[..., None, :]


def principal(matrices: Floats) -> tuple[Floats, Floats]:
    """Eigenvalues and eigenvectors. LAPACK is slow to find that those of many single numbers are trivial."""
    return (matrices[..., 0], np.ones_like(matrices)) if matrices.shape[-1] == 1 else np.linalg.eigh(matrices)


def precision(rows: Rows, loadings: Floats, curvature: Floats) -> Floats:
    """Minus the Hessian in u of each subject's log posterior."""
    effects = loadings.shape[1]
    summed = rows.by_subject @ (outer(loadings).reshape(len(loadings), -1) * curvature[:, None])
    return np.eye(effects) - summed.reshape(-1, effects, effects)


def find_modes(
    kernel: Kernel, rows: Rows, base: Floats, loadings: Floats, start: Floats, within: float = 1e-6
) -> Modes:
    """Newton's method with halving, for all subjects at once. It takes one more step once `within` SDs."""
    if not start.size:
        return Modes(start, start, outer(start))

    def predictor(place: Floats) -> Floats:
        return (base + np.einsum("rq,rq->r", loadings, place[rows.subject]))[:, None]

    def height(place: Floats) -> Floats:
        return rows.by_subject @ kernel.log_density(predictor(place))[:, 0] - (place**2).sum(axis=1) / 2

    place, reach = start, FIRST_REACH / (np.maximum.reduceat(np.abs(loadings).sum(axis=1), rows.first) + 1e-9)
    for steps in range(1, MOST_STEPS):
        found = kernel.derivatives(predictor(place))
        gradient = rows.by_subject @ (loadings * found.slope) - place
        curvatures, axes = principal(precision(rows, loadings, found.curvature[:, 0]))
        curvatures = np.maximum(np.abs(curvatures), LEAST_CURVATURE)
        step = np.einsum("sab,sb->sa", axes, np.einsum("sab,sa->sb", axes, gradient) / curvatures)
        distance = (step * gradient).sum(axis=1)
        if distance.max() < within**2:
            return Modes(place + step, curvatures, axes)
        step *= np.minimum(1, steps * reach / (np.abs(step).max(axis=1) + 1e-30))[:, None]
        # Close to the peak a full step is safe, and the heights differ only by rounding.
        if (far := distance > 1e-4).any():
            before = height(place)
            for _ in range(MOST_HALVINGS):
                if not (worse := far & (height(place + step) < before)).any():
                    break
                step[worse] /= 2
        place = place + step
    return Modes(place, curvatures, axes)
