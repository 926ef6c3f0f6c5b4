"""Observations as arrays, grouped by subject."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import gammaln

from demandpool.types import Floats, Ints

NO_EXPOSURE = -600.0  # as a logarithm


def summing(sizes: Ints) -> sparse.csr_array:
    """The matrix that adds up consecutive runs of rows."""
    total = int(sizes.sum())
    return sparse.csr_array((np.ones(total), np.arange(total), np.append(0, sizes.cumsum())), (len(sizes), total))


def places_in_runs(sizes: Ints) -> Ints:
    return np.arange(sizes.sum()) - np.repeat(sizes.cumsum() - sizes, sizes)


def log_choose(total: Floats | Ints, chosen: Floats | Ints) -> Floats:
    return gammaln(total + 1) - gammaln(chosen + 1) - gammaln(total - chosen + 1)


class Thinning(NamedTuple):
    """One term for each number of a row's failures that passed the logistic part and were `lost` to the beta part."""

    row: Ints
    successes: Ints
    lost: Ints
    constant: Floats
    first: Ints  # of each row
    by_row: sparse.csr_array


@dataclass(frozen=True)
class Outcomes:
    count: Ints  # of events or successes; for a time, 1 if it ended in an event
    trials: Ints
    log_time: Floats

    def __getitem__(self, rows: Ints) -> "Outcomes":
        return Outcomes(self.count[rows], self.trials[rows], self.log_time[rows])

    @cached_property
    def log_factorial(self) -> Floats:
        return gammaln(self.count + 1)

    @cached_property
    def log_choose(self) -> Floats:
        return log_choose(self.trials, self.count)

    @cached_property
    def thinning(self) -> Thinning:
        sizes = self.trials - self.count + 1
        row, lost = np.repeat(np.arange(len(sizes)), sizes), places_in_runs(sizes)
        constant = self.log_choose[row] + log_choose(sizes[row] - 1, lost)
        return Thinning(row, self.count[row], lost, constant, sizes.cumsum() - sizes, summing(sizes))


@dataclass(frozen=True)
class Rows:
    """Each subject's rows are consecutive. Columns are in a model's working units."""

    sizes: Ints  # of each subject
    x: Floats  # for times the log time is among the terms, with rho as its coefficient
    z: Floats
    offset: Floats
    outcomes: Outcomes

    @cached_property
    def subject(self) -> Ints:
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    @cached_property
    def first(self) -> Ints:
        return self.sizes.cumsum() - self.sizes

    @cached_property
    def by_subject(self) -> sparse.csr_array:
        return summing(self.sizes)

    @cached_property
    def _weighing(self) -> sparse.csr_array:
        columns = np.hstack([self.x, self.z])
        rows, width = columns.shape
        places = (self.subject[:, None] * width + np.arange(width)).ravel()
        starts = np.arange(rows + 1) * width
        return sparse.csc_array((columns.ravel(), places, starts), (len(self.sizes) * width, rows)).tocsr()

    def weighed_sums(self, values: Floats) -> Floats:
        """From (rows, nodes) to each subject's sums against the columns of x and z: (subjects, columns, nodes)."""
        return (self._weighing @ values).reshape(len(self.sizes), -1, values.shape[1])

    def positions(self, subjects: Ints) -> Ints:
        sizes = self.sizes[subjects]
        return np.repeat(self.first[subjects], sizes) + places_in_runs(sizes)

    def of(self, subjects: Ints) -> "Rows":
        rows = self.positions(subjects)
        return Rows(self.sizes[subjects], self.x[rows], self.z[rows], self.offset[rows], self.outcomes[rows])

    def with_new_subject(self) -> "Rows":
        """Add a subject whose one row has no exposure and no trials, and so says nothing."""

        def padded(values: Floats) -> Floats:
            return np.vstack([values, np.zeros(values.shape[1])])

        old = self.outcomes
        outcomes = Outcomes(np.append(old.count, 0), np.append(old.trials, 0), np.append(old.log_time, 0))
        offset = np.append(self.offset, NO_EXPOSURE)
        return Rows(np.append(self.sizes, 1), padded(self.x), padded(self.z), offset, outcomes)
