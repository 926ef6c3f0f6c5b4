"""The order and the units of the vector `x` that the Stan programs work on.

population values | covariate effects | spreads and shape | each study's deviations
<------------------------ shared ----------------------->

Entries are in units that make them of order 1, whatever the data's currency and covariates' scales.

Under the hazard form, data fix the stopping parameters only relative to the SD of a and a step's own
noise together, so that is their unit. The last shared entry is the step's share of that SD: the
likelihood is far nearer a quadratic in it than in the log SD of a, for which it stands.

Where people have several tasks, the spreads are of each task's own effects, and those of the shared ones come last.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from demandpool.data.covariates import PARTS
from demandpool.demand.model.naming import EFFECT_NAMES
from demandpool.demand.model.parameters import Parameters, Regressions
from demandpool.demand.model.priors import Scales
from demandpool.demand.model.structure import ALPHA, DELTA, INTERCEPT, LOG_Q0, DemandModel, Effect
from demandpool.types import Floats

SPREADS = ["log_sigma", "log_sd_c", "log_sd_b", "b_on_c", "a_on_c", "a_on_b"]
PERSON_SPREADS = [f"person_{name}" for name in ("log_sd_c", "log_sd_b", "log_sd_a", "b_on_c", "a_on_c", "a_on_b")]
STEP_SD = np.sqrt(2)  # roughly, of the logistic noise in a decision to stop
LEAST_STEP_SHARE, MOST_STEP_SHARE = 0.005, 0.9999


def _clipped(share: Floats) -> Floats:
    return np.clip(share, LEAST_STEP_SHARE, MOST_STEP_SHARE)


def log_sd_a(share: Floats) -> Floats:
    return np.log(STEP_SD) + np.log(_clipped(share) ** -2 - 1) / 2


def step_share(log_sd_a: Floats) -> Floats:
    return STEP_SD / np.hypot(np.exp(log_sd_a), STEP_SD)


@dataclass(frozen=True)
class VectorLayout:
    model: DemandModel
    scales: Scales

    @cached_property
    def effects(self) -> list[tuple[int, int]]:
        """The term and the part of each covariate effect."""
        return [(term, column) for column, part in enumerate(PARTS) for term in self.model.terms_on(part)]

    @cached_property
    def names(self) -> list[str]:
        """Of the shared entries."""
        effects = [EFFECT_NAMES[part] for _, part in self.effects]
        names = [*self.model.families, *effects, *SPREADS]
        if self.model.estimates_shape:
            names.append("log_shape")
        if self.model.repeated:
            names += PERSON_SPREADS
        return [*names, "log_sd_a"] if self.has_step_share else names

    @property
    def has_step_share(self) -> bool:
        return self.model.stopping.estimates_sd_a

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
        return len(self.names)

    @property
    def size(self) -> int:
        return self.shared + self.studies * self.varying

    def deviations(self, study: int) -> slice:
        return slice(self.shared + study * self.varying, self.shared + (study + 1) * self.varying)

    @cached_property
    def seen(self) -> Floats:
        """The map from `x` to all that the likelihood sees: the other shared entries, then the studies' values."""
        seen = np.eye(self.size)[self.varying :]
        seen[self.shared - self.varying :, : self.varying] = np.tile(np.eye(self.varying), (self.studies, 1))
        return seen

    @cached_property
    def term_scale(self) -> Floats:
        """For each shared entry: its covariate's SD, or else 1."""
        scale = np.ones(self.shared)
        scale[self.families : self.families + len(self.effects)] = [self.model.terms[t].scale for t, _ in self.effects]
        return scale

    @cached_property
    def fixed_unit(self) -> Floats:
        powers = {"alpha0": 1, "alpha_x": 1, "b_on_c": -1, "a_on_c": -1} if self.model.alpha_link == "identity" else {}
        return self.scales.alpha ** np.array([powers.get(name, 0) for name in self.names], float) / self.term_scale

    @cached_property
    def on_stopping(self) -> Floats:
        """1 for the entries whose unit grows with the SD of a."""
        return np.array([self.has_step_share and name.startswith(("beta", "a_on")) for name in self.names], float)

    def unit(self, x: Floats) -> Floats:
        """Of each shared entry, for one vector or for many."""
        return self.fixed_unit * (STEP_SD / _clipped(x[..., [self.shared - 1]])) ** self.on_stopping

    def shared_values(self, x: Floats) -> Floats:
        """The shared entries in their own units."""
        values = x[..., : self.shared] * self.unit(x)
        if self.has_step_share:
            values[..., -1] = log_sd_a(x[..., self.shared - 1])
        return values

    def start(self) -> Floats:
        """A plausible `x` for any purchase task."""
        model, scales, x = self.model, self.scales, np.zeros(self.size)
        values, log_alpha = x[: self.families], model.alpha_link == "log"
        values[LOG_Q0] = scales.log_intensity
        values[ALPHA] = np.log(scales.alpha) if log_alpha else 1
        values[DELTA] = np.log(3) if model.delta_link == "log" else 3
        spreads = {"log_sigma": -1, "log_sd_c": -0.25 + (0 if log_alpha else np.log(scales.alpha)), "log_sd_b": -0.5}
        for name, value in spreads.items():
            x[self.names.index(name)] = value
        at_stop_price = 0.0
        if self.has_step_share:
            at_stop_price, values[INTERCEPT + 1], x[self.shared - 1] = -0.7, 0.7, 0.7
        values[INTERCEPT] = at_stop_price - model.threshold(values, np.array([scales.stop_price]))[0]
        return x

    def with_steeper_fall(self, x: Floats) -> Floats:
        """Curves that pass near the same answers, with a greater shape and a smaller delta."""
        steeper, delta = x.copy(), self.families + DELTA
        steeper[self.names.index("log_shape")] += 0.4
        steeper[self.families + ALPHA] += 0.5
        steeper[delta] += -0.4 if self.model.delta_link == "log" else -x[delta] / 3
        return steeper

    def parameters(self, x: Floats, tau: Floats) -> Parameters:
        """Name the entries of one vector, or of many, in their own units."""
        draws, unit = x.shape[:-1], self.unit(x)
        shared, varying_unit = self.shared_values(x), unit[..., : self.varying]
        population = shared[..., : self.families]
        studies = np.repeat(population[..., None, :], self.studies, axis=-2)
        deviations = x[..., self.shared :].reshape(*draws, self.studies, self.varying)
        studies[..., : self.varying] += deviations * varying_unit[..., None, :]
        effects = np.zeros((*draws, len(self.model.terms), len(Effect)))
        for position, (term, part) in enumerate(self.effects, start=self.families):
            effects[..., term, part] = shared[..., position]
        spreads = np.moveaxis(shared[..., self.names.index("log_sigma") :], -1, 0)
        (sigma, sd_c, sd_b), (b_on_c, a_on_c, a_on_b) = np.exp(spreads[:3]), spreads[3:6]
        var_a = np.exp(2 * spreads[-1]) if self.has_step_share else np.ones_like(sigma)
        chain = Regressions(sd_c**2, b_on_c, sd_b**2, a_on_c, a_on_b, var_a)
        shape = np.exp(spreads[6]) if self.model.estimates_shape else np.full_like(sigma, self.model.fixed_shape)
        own = chain.covariance()
        of_person = np.zeros_like(own)
        if self.model.repeated:
            (var_c, var_b, var_a), (b_on_c, a_on_c, a_on_b) = np.exp(2 * spreads[-6:-3]), spreads[-3:]
            of_person = Regressions(var_c, b_on_c, var_b, a_on_c, a_on_b, var_a).covariance()
        sigma, shape = np.asarray(sigma), np.asarray(shape)
        return Parameters(population, studies, tau * varying_unit, effects, sigma, own + of_person, shape, of_person)
