"""Priors, each under the name of its parameter, and the two sets that the presets start from."""

from typing import Annotated, Any, NamedTuple, Self

import numpy as np
from pydantic import BaseModel, Discriminator, Field, Tag, model_validator

from demandpool.demand.model.structure import DELTA, DemandModel
from demandpool.errors import InputError, listing
from demandpool.types import TAG, Strict

Number = Annotated[float, Field(ge=-1e12, le=1e12)]
Scale = Annotated[float, Field(ge=1e-12, le=1e12)]


class Normal(Strict):
    mean: Number = 0
    sd: Scale


class Uniform(Strict):
    lower: Number = 0
    upper: Number

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.lower >= self.upper:
            raise ValueError("lower must be below upper")
        return self


class UniformFromZero(Strict):
    upper: Scale


class HalfNormal(Strict):
    scale: Scale


class LogNormal(Strict):
    log_mean: float = Field(ge=-30, le=30)
    log_sd: Scale


class Chain(Strict):
    """Normal priors on the person effects as regressions: c, then b given c, then a given both."""

    log_sd_c: Normal | None = None
    log_sd_b: Normal | None = None
    log_sd_a: Normal | None = Field(None, description="Under the hazard form; the breakpoint form fixes it at 0.")
    b_on_c: Normal | None = None
    a_on_c: Normal | None = None
    a_on_b: Normal | None = None


class InverseWishart(Strict):
    df: float = Field(gt=2, le=1e6)
    scale: list[Annotated[list[Number], Field(min_length=3, max_length=3)]] = Field(min_length=3, max_length=3)

    @model_validator(mode="after")
    def _positive_definite(self) -> Self:
        if not np.array_equal(self.scale, np.transpose(self.scale)) or np.linalg.eigvalsh(self.scale)[0] <= 0:
            raise ValueError("scale must be symmetric and positive definite")
        return self


def _by_field(field: str) -> Discriminator:
    """Choose between two kinds of prior by a field, so that an error speaks only of the kind that was meant."""
    return Discriminator(
        lambda given: (
            _WITH.tag if (field in given if isinstance(given, dict) else hasattr(given, field)) else _WITHOUT.tag
        )
    )


_WITH, _WITHOUT = Tag(f"{TAG}with"), Tag(f"{TAG}without")
Location = Annotated[Annotated[Normal, _WITHOUT] | Annotated[Uniform, _WITH], _by_field("upper")]
Spread = Annotated[Annotated[HalfNormal, _WITHOUT] | Annotated[UniformFromZero, _WITH], _by_field("upper")]
Noise = Annotated[Annotated[LogNormal, _WITHOUT] | Annotated[UniformFromZero, _WITH], _by_field("upper")]
Covariance = Annotated[Annotated[Chain, _WITHOUT] | Annotated[InverseWishart, _WITH], _by_field("df")]


class Priors(Strict):
    """Whatever is left out comes from the preset."""

    beta0: Location | None = None
    log_slope: Location | None = Field(None, description="Of each segment, under the breakpoint form.")
    beta10: Location | None = Field(None, description="The first slope, under the hazard form.")
    beta11: Location | None = Field(None, description="The change of slope at each knot, under the hazard form.")
    log_q0: Location | None = None
    log_alpha0: Location | None = None
    alpha0: Location | None = None
    log_delta: Location | None = None
    delta: Location | None = None
    log_shape: Location | None = None
    beta_x: Location | None = Field(None, description="Per SD, where covariates are standardised; so too the next two.")
    gamma_x: Location | None = None
    alpha_x: Location | None = None
    sigma: Noise | None = None
    covariance: Covariance | None = Field(
        None, description="Where people have several tasks, of each task's own effects."
    )
    person_covariance: Chain | None = Field(None, description="Of the effects that a person's tasks share.")
    tau_beta0: Spread | None = None
    tau_log_slope: Spread | None = None
    tau_beta10: Spread | None = None
    tau_beta11: Spread | None = None
    tau_log_q0: Spread | None = None
    tau_log_alpha0: Spread | None = None
    tau_alpha0: Spread | None = None
    tau_log_delta: Spread | None = None
    tau_delta: Spread | None = None

    def of(self, name: str) -> Any:
        return getattr(self, prior_name(name))


def prior_name(parameter: str) -> str:
    """All segments of the stopping function share one prior."""
    stem = parameter.rstrip("0123456789")
    if stem.endswith("log_slope"):
        return stem
    return f"{stem}11" if stem.endswith("beta") and not parameter.endswith(("beta0", "beta10")) else parameter


class Scales(NamedTuple):
    """Rough sizes in the data, which centre the default priors and start the search for the posterior."""

    log_intensity: float
    stop_price: float
    alpha: float


def default_priors(model: DemandModel, scales: Scales) -> Priors:
    wide = model.stopping.prior_width
    unit = 1 if model.alpha_link == "log" else scales.alpha  # an alpha that is no logarithm has a unit
    # With several tasks, stopping is on the narrower scale of a task's own a, and the variance is in two parts.
    wide, split = (2, np.log(2) / 2) if model.repeated else (wide, 0)
    effects = Chain(
        log_sd_c=Normal(mean=np.log(unit) - 0.25 - split, sd=0.75),
        log_sd_b=Normal(mean=-0.5 - split, sd=0.75),
        log_sd_a=Normal(sd=0.75),
        b_on_c=Normal(sd=1 / unit),
        a_on_c=Normal(sd=1.5 * wide / unit),
        a_on_b=Normal(sd=1.5 * wide),
    )
    return Priors(
        beta0=Normal(sd=2.5 * wide),
        log_slope=Normal(mean=split, sd=1),
        beta10=Normal(sd=5),
        beta11=Normal(sd=3),
        log_q0=Normal(mean=scales.log_intensity, sd=1.5),
        log_alpha0=Normal(mean=-1 - np.log(scales.stop_price), sd=2),
        alpha0=Normal(mean=unit, sd=3 * unit),
        log_delta=Normal(mean=1.1, sd=0.5),
        delta=Normal(mean=3, sd=1.5),
        log_shape=Normal(sd=0.5),
        beta_x=Normal(sd=1.5 * wide),
        gamma_x=Normal(sd=1),
        alpha_x=Normal(sd=unit),
        sigma=LogNormal(log_mean=-1, log_sd=1),
        covariance=effects if model.stopping.estimates_sd_a else effects.model_copy(update={"log_sd_a": None}),
        person_covariance=effects,
        tau_beta0=HalfNormal(scale=wide),
        tau_log_slope=HalfNormal(scale=0.5),
        tau_beta10=HalfNormal(scale=1),
        tau_beta11=HalfNormal(scale=1),
        tau_log_q0=HalfNormal(scale=0.75),
        tau_log_alpha0=HalfNormal(scale=0.75),
        tau_alpha0=HalfNormal(scale=unit),
        tau_log_delta=HalfNormal(scale=0.3),
        tau_delta=HalfNormal(scale=1),
    )


PUBLISHED = Priors.model_validate(
    dict.fromkeys(["beta0", "beta10", "beta11", "beta_x"], Normal(sd=2))
    | dict.fromkeys(["log_q0", "gamma_x", "delta"], Normal(sd=1000))
    | {f"tau_{name}": UniformFromZero(upper=10) for name in ["beta0", "beta10", "beta11", "log_q0", "alpha0", "delta"]}
    | {
        "alpha0": Uniform(upper=100),
        "alpha_x": Uniform(lower=-10, upper=10),
        "sigma": UniformFromZero(upper=10),
        "covariance": InverseWishart(df=3, scale=[[1, 0.1, 0.1], [0.1, 1, 0.1], [0.1, 0.1, 1]]),
    }
)


def resolve_priors(given: Priors, published: bool, model: DemandModel, scales: Scales) -> Priors:
    """A prior for each parameter that the model's form has, and for no other."""
    taus = [f"tau_{name}" for name in model.families[: None if model.delta_by_study else DELTA]]
    names = {prior_name(name) for name in [*model.families, *taus]}
    names |= {"beta_x", "gamma_x", "alpha_x", "sigma", "covariance"}
    if model.estimates_shape:
        names.add("log_shape")
    if model.repeated:
        names.add("person_covariance")
    names = set(filter(model.estimates, names))
    defaults = default_priors(model, scales)
    if foreign := sorted(_set_in(given).keys() - names):
        raise InputError(
            f"This form of the model has no {foreign[0]!r}. Its priors are {listing(sorted(names))}.",
            field=f"spec.priors.{foreign[0]}",
        )
    chosen = _set_in(defaults) | (_set_in(PUBLISHED) if published else {}) | _set_in(given)
    if isinstance(chain := chosen["covariance"], Chain):
        if chain.log_sd_a and not model.stopping.estimates_sd_a:
            raise InputError("The breakpoint form fixes log_sd_a at 0.", field="spec.priors.covariance.log_sd_a")
        chosen["covariance"] = _set_in(defaults)["covariance"].model_copy(update=_set_in(chain))
    chosen["person_covariance"] = defaults.of("person_covariance").model_copy(
        update=_set_in(chosen["person_covariance"])
    )
    return Priors(**{name: chosen[name] for name in names})


def _set_in(priors: BaseModel) -> dict[str, Any]:
    return {name: prior for name, prior in priors if prior is not None}
