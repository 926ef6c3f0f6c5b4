"""The structure of a demand model once a spec has met its data: studies, knots and covariate terms."""

from collections import Counter
from enum import IntEnum
from itertools import combinations
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, Field

from demandpool.data.covariates import Part, Term, Variable
from demandpool.data.terms import Factor
from demandpool.demand.model.parameters import Parameters
from demandpool.demand.model.stopping import FORMS, Stopping
from demandpool.types import Floats


class Effect(IntEnum):
    """The order of the three person effects, and of a covariate's three effects."""

    STOPPING = 0
    INTENSITY = 1
    ALPHA = 2


# The columns of a study's values.
INTERCEPT, SLOPES, LOG_Q0, ALPHA, DELTA = 0, slice(1, -3), -3, -2, -1


class Study(BaseModel):
    name: str
    participants: int
    tasks: int = Field(description="One per person and condition.")
    prices: list[float]
    price_list: list[float] | None = Field(None, description="Under the hazard form: its commonest questionnaire.")


class Form(BaseModel):
    cessation: Literal["breakpoint", "hazard"] = Field(
        "breakpoint", description="A latent price at which each person stops, or a logistic hazard per price step."
    )
    alpha_link: Literal["log", "identity"] = Field("log", description="The scale on which alpha is normal.")
    delta_link: Literal["log", "identity"] = Field("log", description="The scale on which delta is normal.")
    shape: Literal["estimated"] | Annotated[float, Field(ge=0.2, le=5)] = Field(
        "estimated", description="The power of alpha times price in the demand equation. At 1 it is the exponential."
    )

    @property
    def estimates_shape(self) -> bool:
        return self.shape == "estimated"

    @property
    def fixed_shape(self) -> float:
        """1 where it is estimated."""
        return 1.0 if self.shape == "estimated" else self.shape

    @property
    def stopping(self) -> Stopping:
        return FORMS[self.cessation]


class DemandModel(Form):
    """All that is needed, beside parameter values, to compute a curve."""

    studies: list[Study]
    variables: list[Variable]
    terms: list[Term]
    price_shift: float
    knots: list[float]
    reference_price: float | None
    delta_by_study: bool
    stopping_only: bool = False  # see yes_no.py
    repeated: bool = False  # someone has more than one task

    @property
    def families(self) -> list[str]:
        """Names of the values that each study has, in column order."""
        alpha = "log_alpha0" if self.alpha_link == "log" else "alpha0"
        delta = "log_delta" if self.delta_link == "log" else "delta"
        return ["beta0", *self.stopping.slope_names(len(self.knots) + 1), "log_q0", alpha, delta]

    @property
    def varying(self) -> list[int]:
        """The columns that differ between studies."""
        if len(self.studies) == 1:
            return []
        return list(range(len(self.families) - (not self.delta_by_study)))

    @property
    def reported_varying(self) -> list[int]:
        return [column for column in self.varying if self.estimates(self.families[column])]

    def estimates(self, parameter: str) -> bool:
        """Whether the data speak to the parameter or prior of this name."""
        of_stopping = ("beta", "log_slope", "reliability_stopping", "person_covariance")
        return not self.stopping_only or parameter.removeprefix("tau_").startswith(of_stopping)

    @property
    def intercepts(self) -> dict[int, Effect]:
        """The columns to which covariates and person effects add."""
        return {
            column % len(self.families): effect
            for column, effect in zip((INTERCEPT, LOG_Q0, ALPHA), Effect, strict=True)
        }

    def terms_on(self, part: Part) -> list[int]:
        return [index for index, term in enumerate(self.terms) if part in term.on]

    def levels(self) -> dict[str, list[float | str]]:
        """Of each covariate that is categorical, or a number with two values."""
        return {each.name: levels for each in self.variables if (levels := each.listed_levels)}

    def variable(self, name: str) -> Variable:
        return next(each for each in self.variables if each.name == name)

    def classifications(self) -> list[list[str]]:
        """Each covariate with levels, and then each set of them that a term multiplies together."""
        names = list(self.levels())
        together = ([name for name in names if name in term.columns] for term in self.terms)
        return [list(each) for each in sorted(dict.fromkeys([*zip(names), *map(tuple, together)]), key=len) if each]

    def features(self) -> dict[tuple[Factor, ...], Term]:
        """What a fit keeps the moments of, by their sorted factors.

        The terms come first. Then come the plain covariates, and what is left of a product once some of its covariates
        are fixed, so that the rest can still be averaged over.
        """
        others = [[factor] for each in self.variables for factor in each.plain_factors]
        for term in self.terms:
            for size in range(1, len(term.columns)):
                for left in combinations(sorted(term.columns), size):
                    others.append([factor for factor in term.factors if factor.column in left])
        found = {tuple(sorted(term.factors)): term for term in self.terms}
        for factors in others:
            found.setdefault(tuple(sorted(factors)), Term(factors=factors))
        return found

    def log_price(self, prices: Floats | list[float] | float) -> Floats:
        return np.log(np.asarray(prices, dtype=float) + self.price_shift)

    def stopping_basis(self, prices: Floats) -> Floats:
        """What each slope multiplies: (prices, slopes)."""
        knots = self.log_price(self.knots)
        ends = self.stopping.slope_ends(knots)
        position = np.clip(self.log_price(np.r_[self.reference_price or 0, prices])[:, None], [-np.inf, *knots], ends)
        return position[1:] - (np.r_[0, knots] if self.reference_price is None else position[0])

    def slopes(self, values: Floats) -> Floats:
        return self.stopping.slopes(values[..., SLOPES])

    def delta(self, values: Floats) -> Floats:
        return np.exp(values[..., DELTA]) if self.delta_link == "log" else values[..., DELTA]

    def alpha(self, linked: Floats) -> Floats:
        return np.exp(linked) if self.alpha_link == "log" else linked

    def threshold(self, values: Floats, prices: Floats) -> Floats:
        """The stopping function h at each price: (..., prices)."""
        return values[..., [INTERCEPT]] + self.slopes(values) @ self.stopping_basis(prices).T

    def own_threshold(self, values: Floats, prices: Floats) -> Floats:
        """The stopping function of each row of values at that row's own price."""
        return values[:, INTERCEPT] + (self.slopes(values) * self.stopping_basis(prices)).sum(axis=1)

    def price_at_threshold(self, values: Floats, target: Floats) -> Floats:
        """The lowest price at which each row's stopping function reaches each of its targets; infinite if none."""
        starts, rows = np.r_[0, self.knots], np.arange(len(values))[:, None]
        heights = self.threshold(values, starts)
        slopes = self.stopping.segment_slopes(values[..., SLOPES])
        segment = np.zeros(target.shape, int)
        for reached in np.maximum.accumulate(heights, axis=1).T[1:]:
            segment += reached[:, None] <= target
        with np.errstate(over="ignore", divide="ignore"):
            run = (target - heights[rows, segment]) / np.maximum(slopes[rows, segment], 0)
            return np.maximum(np.exp(self.log_price(starts)[segment] + run) - self.price_shift, 0)

    def prices_asked(self, study: int | None = None) -> Floats:
        """In one study, or in any."""
        studies = self.studies if study is None else [self.studies[study]]
        return np.unique(np.concatenate([each.prices for each in studies]))

    def market_prices(self, study: int | None = None) -> Floats:
        """A hazard needs one questionnaire: the one that most people answered, in a study or in all."""
        if not self.stopping.depends_on_price_list:
            return self.prices_asked(study)
        answered: Counter[tuple[float, ...]] = Counter()
        for each in self.studies if study is None else [self.studies[study]]:
            answered[tuple(each.price_list or each.prices)] += each.tasks
        return np.array(answered.most_common(1)[0][0])


def with_stopping_scaled(draws: Parameters, factor: Floats) -> Parameters:
    """The same breakpoint model, with its latent scale stretched by a factor for each draw."""
    population, studies, tau, effects = (
        each.copy() for each in (draws.population, draws.studies, draws.tau, draws.effects)
    )
    for values in (population[:, None], studies):
        values[..., INTERCEPT] *= factor[:, None]
        values[..., SLOPES] += np.log(factor)[:, None, None]
    tau[:, :1] *= factor[:, None]
    effects[..., Effect.STOPPING] *= factor[:, None]
    by_effect = np.c_[factor, np.ones((len(factor), 2))]
    by_pair = by_effect[:, :, None] * by_effect[:, None]
    return Parameters(
        population,
        studies,
        tau,
        effects,
        draws.sigma,
        draws.covariance * by_pair,
        draws.shape,
        draws.person_covariance * by_pair,
    )
