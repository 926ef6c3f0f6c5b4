"""A spec's priors as arrays in the order of `x`."""

from dataclasses import dataclass

import numpy as np

from demandpool.demand.model.priors import HalfNormal, InverseWishart, LogNormal, Normal, Uniform, UniformFromZero
from demandpool.demand.model.spec import DemandSpec
from demandpool.demand.model.yes_no import with_amounts_held
from demandpool.demand.sampler.layout import PERSON_SPREADS, SPREADS, VectorLayout
from demandpool.demand.sampler.quadratic import Quadratic
from demandpool.stan.program import StanData
from demandpool.types import Floats

NO_LOG_BOUND = 50
WALL_STEEPNESS = 100
DIFFERENCE = 1e-7


@dataclass(frozen=True)
class PriorTable:
    """Each shared entry has a normal prior, of precision 0 where it has another, and may have bounds."""

    layout: VectorLayout
    mean: Floats
    precision: Floats
    slope: Floats  # 1 where the prior is flat in the entry's exponential
    lowest: Floats
    highest: Floats
    tau_precision: Floats
    log_highest_tau: Floats
    wishart: InverseWishart | None

    @classmethod
    def of(cls, layout: VectorLayout, spec: DemandSpec) -> "PriorTable":
        priors = with_amounts_held(spec.priors, layout.scales) if layout.model.stopping_only else spec.priors

        def row(name: str) -> tuple[float, ...]:
            if name in (*SPREADS, "log_sd_a"):
                prior = priors.sigma if name == "log_sigma" else getattr(priors.covariance, name, None)
            elif name in PERSON_SPREADS:
                prior = getattr(priors.person_covariance, name.removeprefix("person_"))
            else:
                prior = priors.of(name)
            match prior:
                case Normal(mean=mean, sd=sd) | LogNormal(log_mean=mean, log_sd=sd):
                    return mean, sd**-2, 0, -np.inf, np.inf
                case Uniform():
                    return 0, 0, 0, prior.lower, prior.upper
                case UniformFromZero():
                    return 0, 0, 1, -NO_LOG_BOUND, np.log(prior.upper)
            return 0, 0, 0, -np.inf, np.inf

        mean, precision, slope, lowest, highest = np.array([row(name) for name in layout.names], float).T
        per = layout.term_scale if spec.standardise_covariates else 1
        taus = [priors.of(f"tau_{name}") for name in layout.names[: layout.varying]]
        return cls(
            layout,
            mean / per,
            precision * per**2,
            slope,
            lowest / per,
            highest / per,
            np.array([tau.scale**-2 if isinstance(tau, HalfNormal) else 0 for tau in taus], float),
            np.array([NO_LOG_BOUND if isinstance(tau, HalfNormal) else np.log(tau.upper) for tau in taus], float),
            priors.covariance if isinstance(priors.covariance, InverseWishart) else None,
        )

    def stan_data(self) -> StanData:
        bounded = np.flatnonzero(np.isfinite(self.highest))
        return {
            "prior_mean": self.mean,
            "prior_precision": self.precision,
            "prior_slope": self.slope,
            "n_bounded": len(bounded),
            "bounded": bounded + 1,
            "lowest": self.lowest[bounded],
            "highest": self.highest[bounded],
            "tau_precision": self.tau_precision,
            "log_highest_tau": self.log_highest_tau,
            "wishart_df": self.wishart.df if self.wishart else 0,
            "wishart_scale": self.wishart.scale if self.wishart else np.zeros((3, 3)),
        }

    def tau_scale(self, x: Floats) -> Floats:
        """The scale or the bound of each tau's prior, in the units of `x`."""
        scale = (self.tau_precision + np.exp(-2 * self.log_highest_tau)) ** -0.5
        return scale / self.layout.unit(x)[: self.layout.varying]

    def below_bound(self, log_tau: Floats, x: Floats) -> Floats:
        """Log taus in the units of `x`, bent as Stan bends them to stay below their bounds."""
        return log_tau - np.logaddexp(
            0, log_tau - self.log_highest_tau + np.log(self.layout.unit(x)[: self.layout.varying])
        )

    def normal_parts(self, x: Floats, tau: Floats) -> Quadratic:
        """What Stan leaves out for the pilot: the normal priors, and stand-ins for the bounds."""
        layout, shared = self.layout, self.layout.shared

        def scores(x: Floats) -> Floats:
            values = layout.shared_values(x)
            outside = (values - np.clip(values, self.lowest, self.highest)) / layout.fixed_unit
            # A tau that is fixed in the units of `x` still grows with the SD of a.
            spreads = (
                tau
                * layout.unit(x)[:, : layout.varying]
                * np.sqrt(self.tau_precision + 4 * np.exp(-2 * self.log_highest_tau))
            )
            return np.c_[np.sqrt(self.precision) * (values - self.mean) + WALL_STEEPNESS * outside, spreads]

        score, *nudged = scores(x[:shared] + DIFFERENCE * np.eye(shared + 1, shared, -1))
        change = (nudged - score) / DIFFERENCE
        precision = np.tile(tau**-2, layout.studies)
        information = np.diag(np.r_[np.zeros(shared), precision])
        information[:shared, :shared] = change @ change.T
        value = -0.5 * float(score @ score + precision @ x[shared:] ** 2)
        return Quadratic(x, value, -np.r_[change @ score, precision * x[shared:]], information)
