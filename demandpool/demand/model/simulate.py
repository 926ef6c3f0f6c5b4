"""Purchase-task data drawn from a demand model."""

from functools import partial

import numpy as np
import polars as pl

from demandpool.data.terms import design_matrix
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
    model: DemandModel,
    parameters: Parameters,
    study: int,
    covariates: Floats,
    random: np.random.Generator,
    person: Ints | None = None,
) -> Floats:
    stopped, expected = draw_curves(model, parameters, study, covariates, random, person=person)
    with np.errstate(over="ignore"):
        return np.where(stopped, 0, np.exp(random.normal(expected, parameters.sigma)))


def draw_covariates(design: Design, random: np.random.Generator) -> pl.DataFrame:
    """A row for each task that is answered: its study, id, covariates and conditions."""
    people = pl.concat(
        pl.DataFrame({"study": study.name, "id": np.arange(study.participants) + 1}) for study in design.model().studies
    )
    count = len(people)
    for each in design.covariates:
        values = random.binomial(1, each.share, count) if each.share else random.normal(each.mean, each.sd, count)
        people = people.with_columns(pl.Series(each.name, values.round(3), pl.Float64))
    tasks = people
    for condition in design.conditions:
        tasks = tasks.join(pl.DataFrame({condition.name: condition.labels}), how="cross", maintain_order="left_right")
    if not design.dropout:
        return tasks
    still_there = (1 - design.dropout) ** np.linspace(0, 1, design.tasks_each)
    return tasks.filter((random.random((count, 1)) < still_there).ravel())


def term_values(design: Design, tasks: pl.DataFrame) -> Floats:
    """As (tasks, terms), measured from where a fit of these tasks measures them."""
    terms, columns = design.model().terms, tasks.to_dict()
    if not design.standardise_covariates:
        return design_matrix(terms, columns, len(tasks))
    for name in (each.name for each in design.covariates if not each.share):
        columns[name] -= columns[name].to_numpy().mean()
    matrix = design_matrix(terms, columns, len(tasks))
    return matrix - np.where([term.numeric for term in terms], matrix.mean(axis=0), 0)


def draw_table(
    design: Design, parameters: Parameters, tasks: pl.DataFrame, random: np.random.Generator
) -> pl.DataFrame:
    """In long form. Where covariates are standardised, the intercepts are at their means in the sample."""
    model, tables, studies = design.model(), [], tasks.partition_by("study")
    by_study = np.split(term_values(design, tasks), np.cumsum([len(own) for own in studies]))
    for index, own in enumerate(studies):
        prices = model.prices_asked(index)
        answers = draw_answers(model, parameters, index, by_study[index], random, own["id"].to_numpy() - 1).ravel()
        if design.whole_numbers:
            answers = np.maximum(answers.round(), answers > 0)
        rows = own[np.arange(len(own)).repeat(len(prices))]
        tables.append(rows.with_columns(price=np.tile(prices, len(own)), consumption=answers))
    table = pl.concat(tables)
    if not table["consumption"].is_finite().all():
        raise InputError("The true values give an answer too large for any number, as a very negative alpha does.")
    types: dict[str, type[pl.DataType]] = {each.name: pl.Int64 for each in design.covariates if each.share}
    for condition in design.conditions:
        if all(isinstance(level, float) for level in condition.levels):
            types[condition.name] = pl.Int64 if all(map(str.isdigit, condition.labels)) else pl.Float64
    if design.whole_numbers and (table["consumption"] < 2**63).all():
        types["consumption"] = pl.Int64
    table = table.with_columns(pl.col("consumption").round_sig_figs(6))
    return pl.DataFrame([table[name].cast(types.get(name, table[name].dtype)) for name in [*COLUMNS, *design.columns]])


def simulate(truth: Truth) -> tuple[pl.DataFrame, Parameters]:
    """A long table, and the values behind it, each study's own included."""
    random = np.random.default_rng(truth.seed)
    parameters = truth.draw_studies(random)
    return draw_table(truth, parameters, draw_covariates(truth, random), random), parameters
