"""What a user asks of a demand fit."""

from typing import Any, Literal, Self, TypeVar

from pydantic import Field, field_validator, model_validator

from demandpool.data.choice import AfterFirstZero, Choice
from demandpool.data.covariates import ShortCovariate
from demandpool.demand.model.priors import Priors
from demandpool.demand.model.structure import Form
from demandpool.types import Positive, Price, Strict


class Sampler(Strict):
    method: Literal["auto", "direct"] = Field(
        "auto", description="`auto` integrates the person effects out, and samples them directly only where that fails."
    )
    chains: int = Field(4, ge=2, le=16)
    draws: int = Field(500, ge=50, le=10_000, description="Per chain, to begin with.")
    max_draws: int = Field(10_000, ge=50, le=10_000, description="Per chain, when more are needed to converge.")

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        self.draws = min(self.draws, self.max_draws)
        return self


PUBLISHED_FORM = {
    "cessation": "hazard",
    "alpha_link": "identity",
    "delta_link": "identity",
    "standardise_covariates": False,
    "price_shift": 0.001,
    "knots": [1],
    "shape": 1,
    "robust": False,
    "after_first_zero": "drop_answers",
}


class Parametrisation(Form, Strict):
    """The fields that decide what the parameters mean. A preset gives values to those left out."""

    preset: Literal["default", "published"] = "default"
    standardise_covariates: bool = Field(True, description="Centre numeric ones, and state their priors per SD.")
    price_shift: Positive | None = Field(None, description="s in log(price + s); by default the lowest positive price.")
    knots: list[Positive] | None = Field(None, max_length=8, description="Prices at which the stopping curve bends.")
    reference_price: Price | None = Field(
        None, description="The price at which `beta0` is the stopping function. The published hazard has none."
    )

    @model_validator(mode="before")
    @classmethod
    def _with_preset(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        implied = PUBLISHED_FORM if given.get("preset") == "published" else {}
        if given.get("alpha_link") == "identity":
            implied = implied | {"shape": 1}
        return given | {name: implied[name] for name in implied.keys() & cls.model_fields if given.get(name) is None}

    @model_validator(mode="after")
    def _shape_needs_positive_alphas(self) -> Self:
        if self.alpha_link == "identity" and self.shape != 1:
            raise ValueError('a shape other than 1 needs "alpha_link": "log", since a negative alpha has no power')
        return self

    @field_validator("knots")
    @classmethod
    def _in_order(cls, knots: list[float] | None) -> list[float] | None:
        return knots and sorted(set(knots))

    @property
    def needs_reference_price(self) -> bool:
        return not (self.stopping.depends_on_price_list and self.preset == "published")

    def form(self) -> dict[str, Any]:
        return self.model_dump(include={*Form.model_fields, "price_shift", "knots", "reference_price"})


class DemandOptions(Choice, Parametrisation):
    """What every kind of job that fits the two-part demand model takes."""

    seed: int = Field(1, ge=0, lt=2**32)
    covariates: list[ShortCovariate] = Field([], max_length=30)
    after_first_zero: AfterFirstZero = "stop_after_last_purchase"
    robust: bool = Field(
        True,
        description="Widen intervals where people vary more than the model expects, "
        "and anchor the curves that average over people to their answers.",
    )
    stopping_only: bool | None = Field(
        None, description="Model only who buys at all. By default it is so where every answer is yes or no (1 or 0)."
    )
    delta_by_study: bool = False
    priors: Priors = Priors()
    interval: float = Field(0.95, ge=0.5, le=0.999, description="The probability within equal-tailed intervals.")
    sampler: Sampler = Sampler()
    deadline_seconds: float = Field(1800, ge=1, le=86_400, description="Counted from the start of the work.")


Options = TypeVar("Options", bound=DemandOptions)


class DemandSpec(DemandOptions):
    """A hierarchical fit of the two-part demand model. Every field has a default."""

    kind: Literal["demand"] = "demand"

    @classmethod
    def within(cls, options: DemandOptions) -> "DemandSpec":
        return cls(**{name: getattr(options, name) for name in DemandOptions.model_fields})

    def as_kind(self, other: Options) -> Options:
        """Another kind's spec, with the defaults that this one has had filled in."""
        return other.model_copy(update={name: getattr(self, name) for name in DemandOptions.model_fields})
