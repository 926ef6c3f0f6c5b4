"""Flatten the likelihood wherever people differ more than the model expects (Chandler and Bate, 2007).

Real answers are not independent normal errors about a curve, so the likelihood's curvature overstates what they say.
The scatter of people's own scores does not. Where the sandwich of the two is the wider, the likelihood is stretched
about its peak to match. This comes before sampling, so that noise within studies cannot pass for heterogeneity.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import ndtri, stdtrit

from demandpool.demand.model.person_posterior import by_person
from demandpool.demand.sampler.layout import VectorLayout
from demandpool.demand.sampler.pilot import Pilot
from demandpool.demand.sampler.prior_table import PriorTable
from demandpool.demand.sampler.quadratic import Quadratic
from demandpool.demand.sampler.scores import in_own_study, nudged, task_scores
from demandpool.types import Floats, Ints

FEWEST_DEGREES = 4  # of freedom
LEAST_PRIOR_PRECISION = 0.5  # keeps the directions of which the data say nothing out of the stretch


@dataclass(frozen=True)
class Sandwich:
    """Its axes are the directions in which the curvature is 1 and people's scores are uncorrelated."""

    peak: Floats  # of the likelihood, as an `x`
    to_axes: Floats  # (axes, size)
    from_axes: Floats  # (size, axes)
    variances: Floats  # of the summed scores; where the model is right they are near 1
    widening: Floats  # of the likelihood's variance: at least 1
    scores: sparse.csr_array  # (people, size)

    @classmethod
    def of(cls, priors: PriorTable, pilot: Pilot, study: Ints) -> "Sandwich":
        layout, likelihood = priors.layout, pilot.likelihood
        free = _stretched_entries(layout)
        curvature = _curvature(priors, likelihood)[np.ix_(free, free)]
        root = np.linalg.cholesky(curvature)
        inverse_root, scores = np.linalg.inv(root), _scores(layout, pilot, study)
        scatter = (scores.T @ scores).toarray()[np.ix_(free, free)]
        variances, axes = np.linalg.eigh(inverse_root @ scatter @ inverse_root.T)
        from_axes = np.eye(layout.size)[:, free] @ inverse_root.T @ axes
        variances = np.maximum(variances, 1e-9)
        return cls(
            likelihood.centre + from_axes @ (from_axes.T @ likelihood.gradient),
            (root @ axes).T @ layout.seen[free - layout.varying],
            from_axes,
            variances,
            np.maximum(variances * _allowance(scores, from_axes, variances), 1),
            scores,
        )

    @property
    def pull(self) -> Floats:
        """The likelihood is evaluated at x - pull (x - peak)."""
        return self.from_axes * (1 - self.widening**-0.5) @ self.to_axes

    def pulled(self, x: Floats) -> Floats:
        return x - (x - self.peak) @ self.pull.T

    def flattened(self, priors: PriorTable, likelihood: Quadratic) -> Quadratic:
        """For the whitening, in whose quadratic studies meet only through the shared entries."""
        layout, x = priors.layout, likelihood.centre
        slope, seen = np.eye(layout.size) - self.pull, slice(layout.varying, None)
        gradient = slope.T @ (likelihood.gradient - likelihood.information @ (self.pulled(x) - x))
        information = slope.T @ likelihood.information @ slope
        if not layout.varying:
            return Quadratic(x, likelihood.value, gradient, information)
        covariance = np.linalg.inv(_curvature(priors, Quadratic(x, 0, gradient, information))[seen, seen])
        precision = _studies_apart(layout, covariance)
        of_data = layout.seen.T @ (precision - np.diag(_prior_precision(priors, x)[seen])) @ layout.seen
        return Quadratic(x, likelihood.value, layout.seen.T @ precision @ covariance @ gradient[seen], of_data)

    def person_weights(self, x: Floats, kept: Ints, random: np.random.Generator) -> Floats:
        """As (people, kept draws): standard normal changes to people's weights that would move a fit to each draw.

        They are a bootstrap of the people that goes hand in hand with the posterior.
        """
        to_people = self.from_axes / np.sqrt(self.variances)  # times the scores, it has orthonormal columns
        moved = (x - x.mean(axis=0)) @ self.to_axes.T * np.sqrt(self.variances) / self.widening
        explained, axes = np.linalg.eigh(moved.T @ moved / len(moved))
        chance = random.standard_normal((self.scores.shape[0], len(moved[kept])), np.float32)
        scores = self.scores.astype(np.float32)
        taken_out = axes * (1 - np.sqrt(np.clip(1 - explained, 0, 1))) @ axes.T @ to_people.T @ (scores.T @ chance)
        chance += scores @ (to_people @ (moved[kept].T - taken_out)).astype(np.float32)
        return chance


def _allowance(scores: sparse.csr_array, from_axes: Floats, variances: Floats) -> Floats:
    """A variance that rests on a few people is uncertain. Allow for that as a t interval would (Satterthwaite)."""
    fourth_powers = np.array([((scores @ axis) ** 4).sum() for axis in from_axes.T])
    freedom = np.maximum(
        2 * variances**2 / np.maximum(fourth_powers - variances**2 / scores.shape[0], 1e-30), FEWEST_DEGREES
    )
    return (stdtrit(freedom, 0.975) / ndtri(0.975)) ** 2


def _stretched_entries(layout: VectorLayout) -> Ints:
    """All that the likelihood sees, but the step's share under the hazard form, which must stay between 0 and 1."""
    entries = np.arange(layout.varying, layout.size)
    return entries[entries != layout.shared - 1] if layout.has_step_share else entries


def _prior_precision(priors: PriorTable, x: Floats) -> Floats:
    layout = priors.layout
    shared = priors.precision * layout.unit(x) ** 2
    return np.maximum(np.r_[shared, np.zeros(layout.size - layout.shared)], LEAST_PRIOR_PRECISION)


def _curvature(priors: PriorTable, likelihood: Quadratic) -> Floats:
    """The information of what the likelihood sees, made positive, with weak priors."""
    seen, curvature = slice(priors.layout.varying, None), np.diag(_prior_precision(priors, likelihood.centre))
    sizes, axes = np.linalg.eigh(likelihood.information[seen, seen])
    curvature[seen, seen] += axes * np.abs(sizes) @ axes.T
    return curvature


def _scores(layout: VectorLayout, pilot: Pilot, study: Ints) -> sparse.csr_array:
    """The slope of each person's log likelihood, less the mean in their study."""
    if (scores := pilot.scores) is None:
        moved = nudged(layout, pilot.likelihood.centre, lambda x: layout.parameters(x, pilot.tau))
        scores = by_person(pilot.grids, [task_scores(layout, grid, moved) for grid in pilot.grids])
    sizes = np.bincount(study)[study, None]
    centred = scores - np.column_stack([np.bincount(study, column) for column in scores.T])[study] / sizes
    return in_own_study(layout, centred * np.sqrt(sizes / np.maximum(sizes - 1, 1)), study)


def _studies_apart(layout: VectorLayout, covariance: Floats) -> Floats:
    """The precision that keeps each study's covariance with the shared entries, and joins studies by nothing else."""
    shared, precision = np.arange(layout.shared - layout.varying), np.zeros_like(covariance)
    precision[np.ix_(shared, shared)] = (1 - layout.studies) * np.linalg.inv(covariance[np.ix_(shared, shared)])
    for study in range(layout.studies):
        entries = np.r_[shared, np.arange(layout.size)[layout.deviations(study)] - layout.varying]
        precision[np.ix_(entries, entries)] += np.linalg.inv(covariance[np.ix_(entries, entries)])
    return precision
