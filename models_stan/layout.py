"""The order of the vector `x` that the Stan program works on, and its priors.

population values | covariate effects, per SD | six spreads | each study's deviations
<------------------------- shared ------------------------>
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analysis.model import PARTS, DemandModel
from analysis.parameters import Parameters, Regressions
from analysis.spec import Normal, Priors
from analysis.types import Floats

SPREADS = ["log_sigma", "log_sd_c", "log_sd_b", "b_on_c", "a_on_c", "a_on_b"]
EFFECTS = ["beta_x", "gamma_x", "alpha_x"]


@dataclass(frozen=True)
class Layout:
    model: DemandModel
    priors: Priors

    @cached_property
    def effects(self) -> list[tuple[int, int]]:
        """The term and the part of each covariate effect."""
        return [(term, column) for column, part in enumerate(PARTS) for term in self.model.terms_on(part)]

    @property
    def studies(self) -> int:
        return len(self.model.studies)

    @property
    def families(self) -> int:
        return len(self.model.families)

    @property
    def varying(self) -> int:
        return len(self.model.varying)

    @property
    def shared(self) -> int:
        return self.families + len(self.effects) + len(SPREADS)

    @property
    def size(self) -> int:
        return self.shared + self.studies * self.varying

    def deviations(self, study: int) -> slice:
        return slice(self.shared + study * self.varying, self.shared + (study + 1) * self.varying)

    @cached_property
    def _prior_names(self) -> list[str]:
        return ["log_slope" if name.startswith("log_slope") else name for name in self.model.families]

    @cached_property
    def prior(self) -> tuple[Floats, Floats]:
        """Means and SDs for the shared parameters."""
        names = [*self._prior_names, *(EFFECTS[part] for _, part in self.effects), *SPREADS]
        normals: list[Normal] = [getattr(self.priors, name) for name in names]
        return np.array([normal.mean for normal in normals]), np.array([normal.sd for normal in normals])

    @cached_property
    def tau_scale(self) -> Floats:
        return np.array([getattr(self.priors, f"tau_{name}") for name in self._prior_names[: self.varying]], float)

    def scaled_covariates(self, covariates: Floats) -> Floats:
        """One column per effect."""
        terms = [term for term, _ in self.effects]
        return covariates[:, terms] / np.array([self.model.terms[term].scale for term in terms])

    def parameters(self, x: Floats, tau: Floats) -> Parameters:
        """Name the entries of one vector, or of many."""
        draws = x.shape[:-1]
        population = x[..., : self.families]
        studies = np.repeat(population[..., None, :], self.studies, axis=-2)
        studies[..., : self.varying] += x[..., self.shared :].reshape(*draws, self.studies, self.varying)
        effects = np.zeros((*draws, len(self.model.terms), len(PARTS)))
        for position, (term, part) in enumerate(self.effects, start=self.families):
            effects[..., term, part] = x[..., position] / self.model.terms[term].scale
        spreads = np.moveaxis(x[..., self.shared - len(SPREADS) : self.shared], -1, 0)
        (sigma, sd_c, sd_b), (b_on_c, a_on_c, a_on_b) = np.exp(spreads[:3]), spreads[3:]
        chain = Regressions(sd_c**2, b_on_c, sd_b**2, a_on_c, a_on_b, np.ones(draws))
        return Parameters(population, studies, tau, effects, np.asarray(sigma), chain.covariance())
