"""One replicate: its data, and how its fit compares with the values behind them."""

from dataclasses import replace
from math import prod
from typing import Any, Literal

import numpy as np
import polars as pl
from pydantic import BaseModel

from demandpool.data.dataset import Dataset
from demandpool.demand.model import priors
from demandpool.demand.model.naming import EFFECT_NAMES, named_parameters
from demandpool.demand.model.parameters import Parameters, Regressions
from demandpool.demand.model.sample import Sample, prepare
from demandpool.demand.model.simulate import draw_covariates, draw_table
from demandpool.demand.model.structure import with_stopping_scaled
from demandpool.demand.model.truth import Design
from demandpool.demand.results.indices import LABELS, index_draws
from demandpool.demand.results.posterior import Posterior
from demandpool.demand.results.views import views
from demandpool.errors import InputError
from demandpool.simulation.spec import SimulationSpec
from demandpool.summaries import LEAST_DEFINED_SHARE, Named, summarise
from demandpool.types import Floats


class Comparison(BaseModel):
    name: str
    term: str | None
    label: str
    true: float
    mean: float
    sd: float
    lower: float
    upper: float
    rank: float  # the share of draws below the true value, with ties broken at random


class Replicate(BaseModel):
    number: int
    status: Literal["converged", "unconverged", "failed"]
    problems: list[str]
    method: Literal["collapsed", "direct"] | None = None
    comparisons: list[Comparison] = []


def draw_replicate(spec: SimulationSpec, number: int) -> tuple[Sample, Parameters]:
    """The sample to fit, and the true values in the order of its studies."""
    random, design = np.random.default_rng([spec.seed, number]), spec.design
    tasks = draw_covariates(design, random)
    true = spec.truth.draw_studies(random) if spec.truth else _from_priors(design, spec.priors, tasks, random)
    table, conditions = draw_table(design, true, tasks, random), [each.name for each in design.conditions]
    series = table.group_by("study", "id", *conditions, maintain_order=True).agg(
        pl.col("price").alias("prices"), pl.col("consumption").cast(pl.Float64).alias("quantities")
    )
    dataset = Dataset(
        series.drop(conditions).cast({"id": pl.String}), {name: tasks[name] for name in design.columns}, conditions
    )
    sample = prepare([dataset], spec.fit(int(random.integers(2**32))), simulated=True)
    if len(sample.model.terms) < len(true.effects):
        raise InputError("So many dropped out that nobody answered under one of the conditions.", field="spec")
    names = [study.name for study in design.model().studies]
    order = [names.index(study.name) for study in sample.model.studies]
    return sample, replace(true, studies=true.studies[order])


def _from_priors(design: Design, given: priors.Priors, tasks: pl.DataFrame, random: np.random.Generator) -> Parameters:
    model = design.model()
    resolved = priors.resolve_priors(given, False, model, priors.Scales(0, 1, 1))

    def draw(prior: Any) -> float:
        match prior:
            case priors.Normal():
                return random.normal(prior.mean, prior.sd)
            case priors.HalfNormal():
                return abs(random.normal(0, prior.scale))
            case priors.LogNormal():
                return random.lognormal(prior.log_mean, prior.log_sd)
            case priors.Uniform():
                return random.uniform(prior.lower, prior.upper)
            case priors.UniformFromZero():
                return random.uniform(0, prior.upper)
        return 0  # the log of what is not estimated: a fixed shape, or the breakpoint form's SD of a

    population = np.array([draw(resolved.of(name)) for name in model.families])
    tau = np.array([draw(resolved.of(f"tau_{model.families[column]}")) for column in model.varying])
    studies = np.tile(population, (len(model.studies), 1))
    studies[:, model.varying] += random.normal(0, tau, (len(studies), len(tau)))
    effects = np.array([[draw(resolved.of(name)) for name in EFFECT_NAMES] for _ in model.terms]).reshape(-1, 3)
    if design.standardise_covariates:
        sds = {each.name: tasks[each.name].to_numpy().std() for each in design.covariates if not each.share}
        effects /= np.array([prod(sds.get(name, 1) for name in term.columns) for term in model.terms])[:, None]

    def covariance(given: priors.Chain) -> Floats:
        chain = {name: draw(prior) for name, prior in given}
        var_c, var_b, var_a = np.exp([2 * chain[f"log_sd_{effect}"] for effect in "cba"])
        values = [var_c, chain["b_on_c"], var_b, chain["a_on_c"], chain["a_on_b"], var_a]
        return Regressions(*np.array(values)).covariance()

    own = covariance(resolved.of("covariance"))
    shared = covariance(resolved.of("person_covariance")) if model.repeated else np.zeros((3, 3))
    sigma, shape = np.array(draw(resolved.sigma)), np.array(model.fixed_shape * np.exp(draw(resolved.log_shape)))
    drawn = Parameters(population, studies, tau, effects, sigma, own + shared, shape, shared)
    if not model.repeated:
        return drawn
    # The priors are on the scale of a task's own a, and a fit reports on that of the whole.
    return with_stopping_scaled(drawn.repeated(1), Regressions.of(drawn.covariance[None]).var_a ** -0.5)[0]


def compare(posterior: Posterior, true: Parameters, seed: int) -> list[Comparison]:
    """The population's parameters, and those of its indices that exist both in truth and in the fit."""
    random, one_draw = np.random.default_rng(seed), true.repeated(1)

    def quantities(posterior: Posterior) -> list[Named]:
        found = index_draws(views(posterior, "population")[0])
        parameters = [each for each in named_parameters(posterior.model, posterior.draws) if each.study is None]
        return parameters + [Named(name, LABELS[name], values) for name, values in found.items()]

    comparisons = []
    for fitted, actual in zip(
        quantities(posterior), quantities(replace(posterior, draws=one_draw, anchors={})), strict=True
    ):
        defined, value = fitted.values[np.isfinite(fitted.values)], actual.values[0]
        if np.isfinite(value) and len(defined) >= LEAST_DEFINED_SHARE * len(fitted.values):
            summary = summarise(defined, posterior.header.interval).model_dump(exclude={"median"})
            rank = ((defined < value).sum() + random.random() * ((defined == value).sum() + 1)) / (len(defined) + 1)
            if None not in summary.values():
                comparisons.append(
                    Comparison(name=fitted.name, term=fitted.term, label=fitted.label, true=value, rank=rank, **summary)
                )
    return comparisons
