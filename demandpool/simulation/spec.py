"""What a user asks of a simulation study."""

from typing import Literal, Self

from pydantic import Field, model_validator

from demandpool.demand.model.priors import InverseWishart, Priors
from demandpool.demand.model.spec import DemandSpec, Parametrisation, Sampler
from demandpool.demand.model.truth import Design, Truth
from demandpool.types import Strict

MOST_REPLICATES = 5000


class SimulationSpec(Strict):
    """Simulate data many times, fit each with the model that made it, and compare with the true values."""

    kind: Literal["simulation"] = "simulation"
    truth: Truth | None = None
    calibrate: Design | None = Field(
        None, description="Instead of `truth`: draw new true values from the priors each time."
    )
    replicates: int = Field(100, ge=2, le=MOST_REPLICATES)
    seed: int = Field(1, ge=0, lt=2**32)
    robust: bool | None = Field(None, description="As in a fit. By default the preset's, and false under `calibrate`.")
    priors: Priors = Priors()
    interval: float = Field(0.95, ge=0.5, le=0.999)
    sampler: Sampler = Sampler()
    replicate_seconds: float = Field(1800, ge=1, le=86_400, description="The deadline of each fit.")
    deadline_seconds: float = Field(86_400, ge=1, le=604_800)

    @model_validator(mode="after")
    def _one_source_of_truth(self) -> Self:
        if (self.truth is None) == (self.calibrate is None):
            raise ValueError("give either truth or calibrate")
        if self.truth and self.truth.seed != 1:
            raise ValueError("a simulation study's seed goes beside truth, not in it")
        if design := self.calibrate:
            if (
                design.preset != "default"
                or design.alpha_link != "log"
                or isinstance(self.priors.covariance, InverseWishart)
            ):
                raise ValueError("calibrate draws from the default preset's kinds of prior, with a log link for alpha")
            if not (self.priors.log_q0 and self.priors.log_alpha0):
                raise ValueError("calibrate needs priors.log_q0 and priors.log_alpha0, whose defaults follow the data")
            if any(each.beta_x or each.gamma_x or each.alpha_x for each in design.covariates):
                raise ValueError("calibrate draws the covariates' effects from their priors; leave them out")
        return self

    @property
    def design(self) -> Design:
        design = self.truth or self.calibrate
        assert design
        return design

    def fit(self, seed: int) -> DemandSpec:
        design = self.design
        usually_robust = design.preset == "default" and not self.calibrate
        return DemandSpec(
            **design.model_dump(include={*Parametrisation.model_fields, "delta_by_study"}),
            **self.model_dump(include={"priors", "interval", "sampler"}),
            covariates=design.fitted_covariates(),
            robust=usually_robust if self.robust is None else self.robust,
            seed=seed,
        )
