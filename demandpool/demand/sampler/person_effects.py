"""Where people have several tasks, Stan samples the three effects that a person's tasks share.

It does so through standard normal scores. The map from those to the effects follows each person's approximate
posterior as it moves with `x`, so the scores stay nearly independent of it. Its Jacobian is exact.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from demandpool.demand.model.parameters import Parameters, TaskParameters
from demandpool.demand.model.repeated import Propagation
from demandpool.demand.sampler.layout import VectorLayout
from demandpool.demand.sampler.scores import in_own_study
from demandpool.stan.program import StanData
from demandpool.types import Floats, Ints

NO_PERSON_EFFECTS: StanData = {"n_persons": 0, "n_shifts": 0, "shift_start": [1], "said_precision": [[]] * 6} | {
    name: [] for name in ("row_person", "pilot_x", "said_potential", "shift_size", "shift_column")
}


@dataclass(frozen=True)
class PersonEffects:
    """What each person's tasks say of their effects. Vectors hold everyone's a, then b, then c."""

    person: Ints  # of each task
    x: Floats
    precision: Floats  # (persons, 3, 3)
    potential: Floats
    shift: sparse.csr_array  # of the potential, with x

    @classmethod
    def of(cls, layout: VectorLayout, x: Floats, state: Propagation, study: Ints, step: float) -> "PersonEffects":
        """The state is at `x`, and then at a step along each shared entry."""
        precision, potential = map(state.by_person, state.messages)
        # The precision is held fixed, so the potential takes over what its changes do to the mean.
        potential -= np.matvec(precision - precision[0], state.of_persons().moments()[0])
        potential = potential.swapaxes(1, 2).reshape(len(potential), -1)
        own = in_own_study(layout, (potential[1:] - potential[0]).T / step, np.tile(study, 3))
        shift = own[:, layout.varying :] @ sparse.csr_array(layout.seen)
        return cls(state.people.person, x, precision[0], potential[0], shift)

    def stan_data(self, row_person: Ints) -> StanData:
        return {
            "n_persons": len(self.precision),
            "row_person": row_person + 1,
            "pilot_x": self.x,
            "said_precision": self.precision[:, *np.tril_indices(3)].T,
            "said_potential": self.potential,
            "n_shifts": self.shift.nnz,
            "shift_size": self.shift.data,
            "shift_column": self.shift.indices + 1,
            "shift_start": self.shift.indptr + 1,
        }

    def given(self, draws: Parameters, x: Floats, scores: Floats) -> TaskParameters:
        """With everyone's shared effects known, as in models_stan/blocks/person_effects.stan."""
        potential = self.potential + (x - self.x) @ self.shift.T
        potential, scores = (each.reshape(len(x), 3, -1).swapaxes(1, 2) for each in (potential, scores))
        inverse = np.linalg.inv(np.linalg.cholesky(self.precision + np.linalg.inv(draws.person_covariance)[:, None]))
        effects = np.vecmat(np.matvec(inverse, potential) + scores, inverse)
        return TaskParameters.of(draws, effects[:, self.person], np.zeros((len(self.person), 3, 3)))
