"""A design and the true values of a demand model, from which data can be simulated."""

from itertools import combinations_with_replacement
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from demandpool.data.covariates import Term, Variable
from demandpool.data.intake.limits import MOST_ANSWERS, MOST_STUDIES
from demandpool.demand.model.parameters import Parameters, Regressions
from demandpool.demand.model.spec import Parametrisation
from demandpool.demand.model.structure import DELTA, DemandModel, Study
from demandpool.errors import listing
from demandpool.types import Floats, Name, Positive, Price, Strict

COLUMNS = ["study", "id", "price", "consumption"]
COVARIANCES = {f"Sigma[{i + 1},{j + 1}]": (i, j) for i, j in combinations_with_replacement(range(3), 2)}
Value = Annotated[float, Field(ge=-1e6, le=1e6)]


class TrueStudy(Strict):
    name: Name
    participants: int = Field(ge=1)
    prices: list[Price] = Field(min_length=2, max_length=500)
    copies: int = Field(1, ge=1, le=MOST_STUDIES, description="How many such studies; several are numbered from 1.")


class TrueCovariate(Strict):
    """An indicator if `share` is given, and otherwise normal."""

    name: Name
    share: float | None = Field(None, gt=0, lt=1)
    mean: Value = 0
    sd: Positive = 1
    beta_x: Value = 0
    gamma_x: Value = 0
    alpha_x: Value = 0


class Design(Parametrisation):
    studies: list[TrueStudy] = Field(min_length=1, max_length=MOST_STUDIES)
    covariates: list[TrueCovariate] = Field([], max_length=30)
    delta_by_study: bool = False
    whole_numbers: bool = Field(False, description="Round purchases, to no less than 1, as people do.")

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.price_shift is None or (self.reference_price is None and self.needs_reference_price):
            raise ValueError("give price_shift and reference_price, on which the meaning of the values depends")
        if sum(study.copies for study in self.studies) > MOST_STUDIES:
            raise ValueError(f"there are more than {MOST_STUDIES:,} studies")
        if sum(study.copies * study.participants * len(study.prices) for study in self.studies) > MOST_ANSWERS:
            raise ValueError(f"the studies add up to more than {MOST_ANSWERS:,} answers")
        self.knots = self.knots or []
        for names in ([s.name for s in self.model().studies], [*COLUMNS, *(each.name for each in self.covariates)]):
            if len({name.lower() for name in names}) < len(names):
                raise ValueError("each study and each column needs a name of its own")
        return self

    def model(self) -> DemandModel:
        studies = [
            Study(
                name=f"{s.name} {copy + 1}" if s.copies > 1 else s.name,
                participants=s.participants,
                tasks=s.participants,
                prices=sorted({*s.prices}),
            )
            for s in self.studies
            for copy in range(s.copies)
        ]
        variables = [Variable(name=each.name) for each in self.covariates]
        terms = [Term(factors=each.plain_factors) for each in variables]
        return DemandModel(
            **self.form(), studies=studies, variables=variables, terms=terms, delta_by_study=self.delta_by_study
        )


class Truth(Design):
    seed: int = Field(1, ge=0)
    values: dict[Name, Value] = Field(
        description="Population values, named as a fit names them. "
        "Between-study SDs and covariances default to 0, and shape to 1."
    )

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        families, values = self.model().families, self.values
        spreads = ["sigma", "Sigma[2,2]", "Sigma[3,3]"]
        if self.stopping.estimates_sd_a:
            spreads.insert(1, "Sigma[1,1]")
        needed = [*families[:DELTA], "delta", *spreads]
        taus = [f"tau_{name}" for name in families[: None if self.delta_by_study else DELTA]]
        allowed = [*needed, *taus, "Sigma[1,2]", "Sigma[1,3]", "Sigma[2,3]"]
        if self.estimates_shape:
            allowed.append("shape")
        if missing := [name for name in needed if name not in values]:
            raise ValueError(f"values lacks {listing(missing)}")
        if "Sigma[1,1]" in values and not self.stopping.estimates_sd_a:
            raise ValueError("under the breakpoint form Sigma[1,1] follows from the rest of Sigma; leave it out")
        if unknown := [name for name in values if name not in allowed]:
            raise ValueError(f"this model has no {listing(unknown)}; it has {', '.join(allowed)}")
        if min(values[name] for name in ["delta", *spreads]) <= 0 or min(values.get(name, 0) for name in taus) < 0:
            raise ValueError("delta, sigma and variances must be positive, and between-study SDs not negative")
        if not 0.2 <= values.get("shape", 1) <= 5:
            raise ValueError("shape must be between 0.2 and 5")
        with np.errstate(all="ignore"):
            chain = Regressions.of(self.covariance())
        if not (chain.var_b > 0 and chain.var_a > 0):
            raise ValueError("Sigma is not positive definite")
        return self

    def covariance(self) -> Floats:
        matrix = np.zeros((3, 3))
        for name, (row, column) in COVARIANCES.items():
            matrix[row, column] = matrix[column, row] = self.values.get(name, 0)
        if self.stopping.estimates_sd_a:
            return matrix
        return Regressions.of(matrix)._replace(var_a=np.array(1.0)).covariance()

    def draw_studies(self, random: np.random.Generator) -> Parameters:
        model, values = self.model(), self.values | {"log_delta": np.log(self.values["delta"])}
        population = np.array([values[name] for name in model.families])
        tau = np.array([values.get(f"tau_{name}", 0) for name in model.families]) * bool(model.varying)
        return Parameters(
            population,
            random.normal(population, tau, (len(model.studies), len(tau))),
            tau[model.varying],
            np.array([[each.beta_x, each.gamma_x, each.alpha_x] for each in self.covariates]).reshape(-1, 3),
            np.array(values["sigma"]),
            self.covariance(),
            np.array(values.get("shape", self.fixed_shape)),
            np.zeros((3, 3)),
        )
