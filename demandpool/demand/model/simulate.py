"""Purchase-task data drawn from a demand model."""

from functools import partial

import numpy as np
import polars as pl

from demandpool.demand.model.equation import DemandCurve
from demandpool.demand.model.parameters import Parameters
from demandpool.demand.model.structure import ALPHA, LOG_Q0, DemandModel, Effect
from demandpool.demand.model.truth import COLUMNS, Design, Truth
from demandpool.errors import InputError
from demandpool.types import Bools, Floats, Ints


def draw_curves(
    model: DemandModel,
    parameters: Parameters,
    study: int,
    covariates: Floats,
    random: np.random.Generator,
    asked: Bools | bool = True,
    person: Ints | None = None,
    at: Ints | slice = slice(None),
) -> tuple[Bools, Floats]:
    """As (people, prices), for new people of one study: who has stopped, and their expected log quantities.

    Where people have several tasks, a row is a task, and `person` numbers them from 0.
    `at` picks some of the study's prices.
    """
    values, prices = parameters.studies[study], model.prices_asked(study)[at]
    normal = partial(random.multivariate_normal, np.zeros(3), method="eigh")
    if person is None or not model.repeated:
        effects = normal(parameters.covariance, len(covariates))
    else:
        effects = normal(parameters.covariance - parameters.person_covariance, len(covariates))
        effects += normal(parameters.person_covariance, person.max() + 1)[person]
    effects += covariates @ parameters.effects
    predictor = model.threshold(values, prices) + effects[:, [Effect.STOPPING]]
    stopped = model.stopping.draw_stopped(predictor, random, asked)
    with np.errstate(over="ignore", invalid="ignore"):
        alpha = model.alpha(values[ALPHA] + effects[:, [Effect.ALPHA]])
        curve = DemandCurve(alpha, model.delta(values), shape=parameters.shape)
        expected = values[LOG_Q0] + effects[:, [Effect.INTENSITY]] + curve.at(prices).log_relative
    return stopped, expected


def draw_answers(
    model: DemandModel, parameters: Parameters, study: int, covariates: Floats, random: np.random.Generator
) -> Floats:
    stopped, expected = draw_curves(model, parameters, study, covariates, random)
    with np.errstate(over="ignore"):
        return np.where(stopped, 0, np.exp(random.normal(expected, parameters.sigma)))


def draw_covariates(design: Design, random: np.random.Generator) -> Floats:
    count = sum(study.participants for study in design.model().studies)
    columns = [
        random.binomial(1, each.share, count) if each.share else random.normal(each.mean, each.sd, count).round(3)
        for each in design.covariates
    ]
    return np.array(columns, float).reshape(-1, count).T


def draw_table(design: Design, parameters: Parameters, covariates: Floats, random: np.random.Generator) -> pl.DataFrame:
    """In long form. Where covariates are standardised, the intercepts are at their means in the sample."""
    model, tables = design.model(), []
    centre = covariates.mean(axis=0) * design.standardise_covariates
    by_study = np.split(covariates, np.cumsum([study.participants for study in model.studies]))
    for index, study in enumerate(model.studies):
        count, prices, own = study.participants, model.prices_asked(index), by_study[index]
        answers = draw_answers(model, parameters, index, own - centre, random).ravel()
        if design.whole_numbers:
            answers = np.maximum(answers.round(), answers > 0)
        columns = [study.name, np.repeat(np.arange(count) + 1, len(prices)), np.tile(prices, count), answers]
        traits = {each.name: np.repeat(own[:, at], len(prices)) for at, each in enumerate(design.covariates)}
        tables.append(pl.DataFrame(dict(zip(COLUMNS, columns, strict=True)) | traits))
    table = pl.concat(tables)
    if not table["consumption"].is_finite().all():
        raise InputError("The true values give an answer too large for any number, as a very negative alpha does.")
    whole = [each.name for each in design.covariates if each.share]
    if design.whole_numbers and (table["consumption"] < 2**63).all():
        whole.append("consumption")
    return table.with_columns(pl.col("consumption").round_sig_figs(6)).cast(dict.fromkeys(whole, pl.Int64))


def simulate(truth: Truth) -> tuple[pl.DataFrame, Parameters]:
    """A long table, and the values behind it, each study's own included."""
    random = np.random.default_rng(truth.seed)
    parameters = truth.draw_studies(random)
    return draw_table(truth, parameters, draw_covariates(truth, random), random), parameters
