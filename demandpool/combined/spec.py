"""What a user asks of a fit of the combined model."""

from typing import Annotated, Literal, Self

from pydantic import Field, StrictBool, model_validator

from demandpool.data.choice import ShortMatch, Value
from demandpool.data.transforms import Transformed
from demandpool.labels import as_label
from demandpool.types import Name, Strict

Family = Literal["poisson", "weibull", "binomial"]
Cell = StrictBool | float | Annotated[str, Field(max_length=1000, pattern=r"^[^\x00]*$")] | None
Record = Annotated[dict[Name, Cell], Field(max_length=200)]
Profiles = Annotated[list[Annotated[list[Record], Field(min_length=1, max_length=30)]], Field(max_length=20)]
Scale = Annotated[float, Field(ge=0.01, le=1000)]

FAMILY_OF = {
    "exposure": "poisson",
    "event": "weibull",
    "event_value": "weibull",
    "trials": "binomial",
    "success": "binomial",
    "phi": "binomial",
}


class CombinedPriors(Strict):
    """For `method: "bayes"`. None of them depends on the units of a column."""

    coefficient_sd: Scale = Field(10, description="Normal, for the terms once made uncorrelated and of unit size.")
    subject_sd: Scale = Field(2.5, description="The scale of a half-t(3) for the SD of each standardised effect.")
    correlation_shape: float = Field(2, ge=1, le=100, description="LKJ, for the standardised intercept and slope.")
    theta_sd: Scale = Field(1, description="The scale of a half-normal for 1/sqrt(alpha).")
    log_rho_sd: Scale = Field(1, description="log(rho) is normal around 0.")
    mu_shapes: tuple[Scale, Scale] = Field((1, 1), description="Of a beta distribution.")
    phi_median: Scale = Field(5, description="phi is log-normal.")
    log_phi_sd: Scale = 1.5


class CombinedSampler(Strict):
    chains: int = Field(4, ge=2, le=16)
    draws: int = Field(1000, ge=50, le=10_000, description="Per chain, to begin with.")
    max_draws: int = Field(8000, ge=50, le=10_000, description="Per chain, when more are needed to converge.")


class CombinedSpec(Strict):
    """A fit of the combined model to a plain table with one row per observation."""

    kind: Literal["combined"] = "combined"
    family: Family
    outcome: Name = Field(description="The column of counts, times or successes.")
    subject: Name | None = Field(None, description="The column that tells subjects apart; by default the table's ids.")
    fixed: list[Name | Annotated[list[Name], Field(min_length=1, max_length=4)] | Transformed] = Field(
        [],
        max_length=40,
        description="Columns; their products, as `trt:week` or a list of names; and their logs or splines.",
    )
    intercept: bool = True
    categorical: list[Name] = Field([], max_length=40, description="Columns whose numbers are codes for groups.")
    reference: dict[Name, Value] = Field(
        {}, max_length=40, description="The level that a column's others are compared with; by default the commonest."
    )
    exposure: Name | None = Field(None, description="Poisson: the column of time at risk.")
    event: Name | None = Field(None, description="Weibull: the column that is 1 for an event, and 0 if censored.")
    event_value: Value | None = Field(None, description="Weibull: the value of `event` that means an event, if not 1.")
    trials: Name | None = Field(None, description="Binomial: the column of trials. Without it the outcome is binary.")
    success: Value | None = Field(None, description="For a binary outcome: the value that is a success, if not 1.")
    conjugate: bool = Field(True, description="Give each observation a gamma or beta effect.")
    normal: bool = Field(True, description="Give each subject a normal intercept.")
    slope: Name | None = Field(None, description="A column whose slope varies by subject, along with the intercept.")
    phi: float | None = Field(
        None, ge=1e-3, le=1e6, description="For a binary outcome: a value to assume for phi, which no data can tell."
    )
    where: dict[Name, ShortMatch] = Field({}, max_length=30, description="Keep only the rows that match.")
    profiles: Profiles | None = Field(
        None, description="For marginal moments: each profile is the rows of one imagined subject."
    )
    outlier_level: float = Field(0.05, ge=0.01, le=0.5, description="The chance of any false flag of each kind.")
    method: Literal["ml", "bayes"] = "ml"
    priors: CombinedPriors = CombinedPriors()
    sampler: CombinedSampler = CombinedSampler()
    seed: int = Field(1, ge=0, lt=2**32)
    interval: float = Field(0.95, ge=0.5, le=0.999, description="The probability within intervals.")
    deadline_seconds: float = Field(1800, ge=1, le=86_400, description="Counted from the start of the work.")

    @property
    def coding_notes(self) -> list[str]:
        coded = [("A success", self.outcome, self.success), ("An event", self.event, self.event_value)]
        return [f"{what} is where {column} is {as_label(value)}." for what, column, value in coded if value is not None]

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for name, family in FAMILY_OF.items():
            if getattr(self, name) is not None and family != self.family:
                raise ValueError(f"`{name}` is for the {family} family")
        if self.event_value is not None and self.event is None:
            raise ValueError("`event_value` needs `event`")
        if self.success is not None and self.trials:
            raise ValueError("`success` is for a binary outcome, which has no `trials`")
        if self.phi is not None and not self.conjugate:
            raise ValueError("`phi` belongs to the conjugate effect, which `conjugate: false` leaves out")
        if self.slope and not self.normal:
            raise ValueError("`slope` is a normal effect, which `normal: false` leaves out")
        if not self.intercept and not self.fixed:
            raise ValueError("a model with no intercept needs a term in `fixed`")
        return self
