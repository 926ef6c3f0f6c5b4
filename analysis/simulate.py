"""Purchase-task data drawn from the demand model with known true values."""

from typing import Annotated, Self

import numpy as np
import polars as pl
from pydantic import Field, model_validator

from analysis.intake.limits import MOST_ANSWERS
from analysis.model import ALPHA, LOG_Q0, DemandModel, Effect, Study, Term
from analysis.parameters import Parameters, Regressions
from analysis.types import Floats, Name, Positive, Price, Strict

COLUMNS = ["study", "id", "price", "consumption"]
Value = Annotated[float, Field(ge=-50, le=50)]
Spread = Annotated[float, Field(ge=0, le=10)]


class TrueStudy(Strict):
    name: Name
    participants: int = Field(ge=1)
    prices: list[Price] = Field(min_length=2, max_length=500)


class TrueCovariate(Strict):
    """An indicator if `share` is given, and otherwise normal. The intercepts are at its mean."""

    name: Name
    share: float | None = Field(None, gt=0, lt=1)
    mean: float = 0
    sd: Positive = 1
    beta_x: Value = 0
    gamma_x: Value = 0
    alpha_x: Value = 0


class Truth(Strict):
    """A design and its true values, named as a fit names them."""

    seed: int = Field(1, ge=0)
    studies: list[TrueStudy] = Field(min_length=1, max_length=1000)
    covariates: list[TrueCovariate] = Field([], max_length=30)
    price_shift: Positive
    knots: list[Positive] = Field([], max_length=8)
    reference_price: Price
    beta0: Value
    log_slopes: list[Value]
    log_q0: Value
    log_alpha0: Value
    delta: float = Field(gt=0, le=50)
    sigma: Spread
    sd_c: Spread
    sd_b: Spread
    b_on_c: Value = 0
    a_on_c: Value = 0
    a_on_b: Value = 0
    tau_beta0: Spread = 0
    tau_log_slope: Spread = 0
    tau_log_q0: Spread = 0
    tau_log_alpha0: Spread = 0
    tau_log_delta: Spread = 0
    whole_numbers: bool = Field(False, description="Round purchases, to no less than 1, as people do.")

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if len(self.log_slopes) != len(self.knots) + 1 or self.knots != sorted(set(self.knots)):
            raise ValueError("knots must rise, and log_slopes needs one value more than knots")
        if sum(study.participants * len(study.prices) for study in self.studies) > MOST_ANSWERS:
            raise ValueError(f"the studies add up to more than {MOST_ANSWERS:,} answers")
        for names in ([each.name for each in self.studies], [*COLUMNS, *(each.name for each in self.covariates)]):
            if len(set(names)) < len(names):
                raise ValueError("each study and each column needs a name of its own")
        return self

    def model(self) -> DemandModel:
        return DemandModel(
            studies=[Study(name=s.name, participants=s.participants, prices=sorted({*s.prices})) for s in self.studies],
            terms=[Term(covariate=each.name, centre=each.share or each.mean) for each in self.covariates],
            price_shift=self.price_shift,
            knots=self.knots,
            reference_price=self.reference_price,
            delta_by_study=self.tau_log_delta > 0,
        )

    def draw_studies(self, random: np.random.Generator) -> Parameters:
        population = np.array([self.beta0, *self.log_slopes, self.log_q0, self.log_alpha0, np.log(self.delta)])
        slopes = [self.tau_log_slope] * len(self.log_slopes)
        tau = np.array([self.tau_beta0, *slopes, self.tau_log_q0, self.tau_log_alpha0, self.tau_log_delta])
        chain = [self.sd_c**2, self.b_on_c, self.sd_b**2, self.a_on_c, self.a_on_b, 1]
        return Parameters(
            population,
            random.normal(population, tau * (len(self.studies) > 1), (len(self.studies), len(tau))),
            tau[self.model().varying],
            np.array([[each.beta_x, each.gamma_x, each.alpha_x] for each in self.covariates]).reshape(-1, 3),
            np.array(self.sigma),
            Regressions(*np.array(chain)).covariance(),
        )


def draw_answers(
    model: DemandModel, parameters: Parameters, study: int, covariates: Floats, random: np.random.Generator
) -> Floats:
    """(people, prices) for new people in one study, given their rows of the covariate matrix."""
    values, prices = parameters.studies[study], model.prices_asked(study)
    effects = random.multivariate_normal(np.zeros(3), parameters.covariance, len(covariates), method="eigh")
    person = covariates @ parameters.effects + effects
    alpha = np.exp(values[ALPHA] + person[:, [Effect.ALPHA]])
    expected = values[LOG_Q0] + person[:, [Effect.INTENSITY]] + model.delta(values) * np.expm1(-alpha * prices)
    stopped = model.threshold(values, prices) + person[:, [Effect.STOPPING]] > 0
    return np.where(stopped, 0, np.exp(random.normal(expected, parameters.sigma)))


def simulate(truth: Truth) -> tuple[pl.DataFrame, Parameters]:
    """A long table, and the values behind it, each study's own included."""
    random, model = np.random.default_rng(truth.seed), truth.model()
    parameters, tables = truth.draw_studies(random), []
    for index, study in enumerate(model.studies):
        count, prices = study.participants, model.prices_asked(index)
        traits = {
            each.name: random.binomial(1, each.share, count)
            if each.share
            else random.normal(each.mean, each.sd, count).round(3)
            for each in truth.covariates
        }
        matrix = np.array([*traits.values()]).reshape(-1, count).T - [term.centre for term in model.terms]
        answers = draw_answers(model, parameters, index, matrix, random).ravel()
        if truth.whole_numbers:
            answers = np.maximum(answers.round(), answers > 0).astype(int)
        columns = [study.name, np.repeat(np.arange(count) + 1, len(prices)), np.tile(prices, count), answers]
        repeated = {name: np.repeat(values, len(prices)) for name, values in traits.items()}
        tables.append(pl.DataFrame(dict(zip(COLUMNS, columns, strict=True)) | repeated))
    return pl.concat(tables).with_columns(pl.col("consumption").round_sig_figs(6)), parameters
