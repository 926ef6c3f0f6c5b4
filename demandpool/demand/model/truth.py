"""A design and the true values of a demand model, from which data can be simulated."""

from itertools import combinations_with_replacement
from math import prod
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from demandpool.data import choice
from demandpool.data.covariates import MOST_LEVELS, MOST_TERMS, Covariate, Term, Variable
from demandpool.data.intake.limits import MOST_ANSWERS, MOST_STUDIES
from demandpool.data.terms import expand
from demandpool.demand.model.parameters import Parameters, Regressions
from demandpool.demand.model.spec import Parametrisation
from demandpool.demand.model.structure import DELTA, DemandModel, Study
from demandpool.errors import listing
from demandpool.labels import as_label, folded, in_order
from demandpool.types import Floats, Name, Positive, Price, Strict

COLUMNS = ["study", "id", "price", "consumption"]
COVARIANCES = {f"Sigma[{i + 1},{j + 1}]": (i, j) for i, j in combinations_with_replacement(range(3), 2)}
SHARED_COVARIANCES = {name.replace("Sigma", "Sigma_person"): place for name, place in COVARIANCES.items()}
MOST_COVARIATES = 30
Value = Annotated[float, Field(ge=-1e6, le=1e6)]


class TrueStudy(Strict):
    name: Name
    participants: int = Field(ge=1)
    prices: list[Price] = Field(min_length=2, max_length=500)
    copies: int = Field(1, ge=1, le=MOST_STUDIES, description="How many such studies; several are numbered from 1.")


class TrueEffects(Strict):
    beta_x: Value = 0
    gamma_x: Value = 0
    alpha_x: Value = 0


class TrueCovariate(TrueEffects):
    """The same in all of a person's tasks. An indicator if `share` is given, and otherwise normal."""

    name: Name
    share: float | None = Field(None, gt=0, lt=1)
    mean: Value = 0
    sd: Positive = 1


class TrueCondition(Strict):
    """Everyone has a task at each level, in this order. The first is the reference."""

    name: Name
    levels: list[choice.Value] = Field(min_length=2, max_length=MOST_LEVELS)

    @property
    def labels(self) -> list[str]:
        return [as_label(level) for level in self.levels]

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        if len({*map(folded, self.labels)}) < len(self.levels):
            raise ValueError("a level occurs twice")
        return self


class Design(Parametrisation):
    studies: list[TrueStudy] = Field(min_length=1, max_length=MOST_STUDIES)
    covariates: list[TrueCovariate] = Field([], max_length=MOST_COVARIATES)
    conditions: list[TrueCondition] = Field(
        [], max_length=4, description="Several are crossed; the last varies fastest."
    )
    interactions: list[Name] = Field(
        [],
        max_length=MOST_COVARIATES,
        description="Each of two covariates or conditions.",
        examples=[["treated:visit"]],
    )
    dropout: float = Field(
        0, ge=0, lt=1, description="The share who leave before their last task: at random, and at a steady rate."
    )
    delta_by_study: bool = False
    whole_numbers: bool = Field(False, description="Round purchases, to no less than 1, as people do.")

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.price_shift is None or (self.reference_price is None and self.needs_reference_price):
            raise ValueError("give price_shift and reference_price, on which the meaning of the values depends")
        if sum(study.copies for study in self.studies) > MOST_STUDIES:
            raise ValueError(f"there are more than {MOST_STUDIES:,} studies")
        answers = sum(study.copies * study.participants * len(study.prices) for study in self.studies)
        if answers * self.tasks_each > MOST_ANSWERS:
            raise ValueError(f"the studies add up to more than {MOST_ANSWERS:,} answers")
        if self.dropout and not self.conditions:
            raise ValueError("dropout needs conditions, since with one task there is nothing to drop out of")
        if len(self.columns) + len(self.interactions) > MOST_COVARIATES:
            raise ValueError(f"there are more than {MOST_COVARIATES} covariates, conditions and interactions")
        for name, pair in zip(self.interactions, self._pairs(), strict=True):
            if len(pair) != 2 or len({*pair} & {*self.columns}) != 2:
                raise ValueError(f"write the interaction {name!r} as two of {listing(self.columns)} joined by a colon")
        if len({*map(frozenset, self._pairs())}) < len(self.interactions):
            raise ValueError("an interaction is named twice")
        self.knots = self.knots or []
        for names in ([s.name for s in self.model().studies], [*COLUMNS, *self.columns]):
            if len({name.lower() for name in names}) < len(names):
                raise ValueError("each study and each column needs a name of its own")
        return self

    @property
    def columns(self) -> list[str]:
        return [each.name for each in self.covariates] + [each.name for each in self.conditions]

    @property
    def tasks_each(self) -> int:
        """Of someone who does not drop out."""
        return prod(len(each.levels) for each in self.conditions)

    def _pairs(self) -> list[tuple[str, ...]]:
        return [tuple(map(str.strip, name.split(":"))) for name in self.interactions]

    def fitted_covariates(self) -> list[Covariate]:
        """With which a fit has the terms of `model`."""
        return [
            *(Covariate(name=each.name) for each in self.covariates),
            *(Covariate(name=each.name, categorical=True, reference=each.labels[0]) for each in self.conditions),
            *(Covariate(name=":".join(pair), of=list(pair)) for pair in self._pairs()),
        ]

    def model(self) -> DemandModel:
        studies = [
            Study(
                name=f"{s.name} {copy + 1}" if s.copies > 1 else s.name,
                participants=s.participants,
                tasks=s.participants * self.tasks_each,
                prices=sorted({*s.prices}),
            )
            for s in self.studies
            for copy in range(s.copies)
        ]
        levels = {each.name: [each.labels[0], *in_order(each.labels[1:])] for each in self.conditions}
        variables = [Variable(name=name, levels=levels.get(name, [])) for name in self.columns]
        numbers = {each.name: each.plain_factors for each in variables if not each.levels}
        wanted = [*zip(self.columns), *self._pairs()]
        products = expand(wanted, levels, numbers, MOST_TERMS, "conditions", intercept=True)
        return DemandModel(
            **self.form(),
            studies=studies,
            variables=variables,
            terms=[Term(factors=each.factors) for own in products.values() for each in own],
            delta_by_study=self.delta_by_study,
            repeated=bool(self.conditions),
        )


class Truth(Design):
    seed: int = Field(1, ge=0)
    values: dict[Name, Value] = Field(
        description="Population values, named as a fit names them. "
        "Between-study SDs and covariances default to 0, and shape to 1."
    )
    effects: dict[Name, TrueEffects] = Field(
        {},
        description="Of the conditions' and interactions' terms, named as a fit names them; by default 0.",
        examples=[{"treated:visit[2]": {"gamma_x": -0.2}}],
    )

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        families, values = self.model().families, self.values
        spreads = ["sigma", "Sigma[2,2]", "Sigma[3,3]"]
        if self.stopping.estimates_sd_a:
            spreads.insert(1, "Sigma[1,1]")
        needed = [*families[:DELTA], "delta", *spreads]
        if self.conditions:
            needed += [f"Sigma_person[{at},{at}]" for at in (1, 2, 3)]
        taus = [f"tau_{name}" for name in families[: None if self.delta_by_study else DELTA]]
        allowed = [*needed, *taus, "Sigma[1,2]", "Sigma[1,3]", "Sigma[2,3]"]
        if self.conditions:
            allowed += [name for name in SHARED_COVARIANCES if name not in needed]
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

    @model_validator(mode="after")
    def _suits_its_conditions(self) -> Self:
        terms = [term.name for term in self.model().terms[len(self.covariates) :]]
        if unknown := [name for name in self.effects if name not in terms]:
            known = f"it takes {', '.join(terms)}" if terms else "it is for conditions and interactions"
            raise ValueError(f"effects cannot have {listing(unknown)}; {known}")
        whole, shared = self.covariance(), self._matrix(SHARED_COVARIANCES)
        if np.linalg.eigvalsh(shared)[0] < -1e-12:
            raise ValueError("Sigma_person is not a covariance matrix")
        if self.conditions and np.linalg.eigvalsh(whole - shared)[0] <= 0:
            raise ValueError(
                "Sigma_person is a part of Sigma, and what it leaves to each task must be positive definite; "
                f"here Sigma[1,1] is {whole[0, 0]:.3g}"
            )
        return self

    def _matrix(self, places: dict[str, tuple[int, int]]) -> Floats:
        matrix = np.zeros((3, 3))
        for name, (row, column) in places.items():
            matrix[row, column] = matrix[column, row] = self.values.get(name, 0)
        return matrix

    def covariance(self) -> Floats:
        matrix = self._matrix(COVARIANCES)
        if self.stopping.estimates_sd_a:
            return matrix
        return Regressions.of(matrix)._replace(var_a=np.array(1.0)).covariance()

    def draw_studies(self, random: np.random.Generator) -> Parameters:
        model, values = self.model(), self.values | {"log_delta": np.log(self.values["delta"])}
        population = np.array([values[name] for name in model.families])
        tau = np.array([values.get(f"tau_{name}", 0) if model.varying else 0 for name in model.families], float)
        stated = self.effects | {each.name: each for each in self.covariates}
        effects = [stated.get(term.name, TrueEffects()) for term in model.terms]
        return Parameters(
            population,
            random.normal(population, tau, (len(model.studies), len(tau))),
            tau[model.varying],
            np.array([[each.beta_x, each.gamma_x, each.alpha_x] for each in effects]).reshape(-1, 3),
            np.array(values["sigma"]),
            self.covariance(),
            np.array(values.get("shape", self.fixed_shape)),
            self._matrix(SHARED_COVARIANCES),
        )
