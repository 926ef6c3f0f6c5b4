"""The name and the plain-words label of every parameter that a fit reports."""

from collections.abc import Iterator
from itertools import combinations_with_replacement
from math import exp

from demandpool.data.covariates import PARTS, Term
from demandpool.data.terms import Factor
from demandpool.demand.model.parameters import Parameters
from demandpool.demand.model.structure import DELTA, LOG_Q0, DemandModel
from demandpool.summaries import Named
from demandpool.types import Floats

EFFECT_NAMES = ["beta_x", "gamma_x", "alpha_x"]


def family(model: DemandModel, values: Floats, column: int, study: str | None = None) -> Named:
    """One of the values that each study has. Delta is reported as itself, whatever its link."""
    if column == len(model.families) + DELTA:
        return Named("delta", "Range of log consumption (delta)", model.delta(values), study)
    return Named(model.families[column], _family_labels(model)[column], values[..., column], study)


def named_parameters(model: DemandModel, draws: Parameters) -> Iterator[Named]:
    return (each for each in _every_parameter(model, draws) if model.estimates(each.name))


def _every_parameter(model: DemandModel, draws: Parameters) -> Iterator[Named]:
    labels = _family_labels(model)
    parts = ["stopping", *(label.lower() for label in labels[LOG_Q0:DELTA])]
    for column in range(len(labels)):
        yield family(model, draws.population, column)
    if model.estimates_shape:
        yield Named("shape", "Shape of the fall in consumption (1 is exponential)", draws.shape)
    for column in model.varying:
        label = labels[column][0].lower() + labels[column][1:]
        yield Named(f"tau_{model.families[column]}", f"Between-study SD of {label}", draws.tau[..., column])
    for column, part in enumerate(PARTS):
        for index in model.terms_on(part):
            term = model.terms[index]
            label = f"Effect on {parts[column]} of {_change(model, term)}"
            yield Named(EFFECT_NAMES[column], label, draws.effects[..., index, column], term=term.name)
    yield Named("sigma", "SD of a log answer about the person's curve", draws.sigma)
    for first, second in combinations_with_replacement(range(len(PARTS)), 2):
        what = "Variance of" if first == second else f"Covariance of {parts[first]} and"
        label = f"{what} {parts[second]} between people"
        yield Named(f"Sigma[{first + 1},{second + 1}]", label, draws.covariance[..., first, second])
        if model.repeated:
            label = f"{what} {parts[second]} that a person's tasks share"
            yield Named(f"Sigma_person[{first + 1},{second + 1}]", label, draws.person_covariance[..., first, second])
    for column, part in enumerate(PARTS if model.repeated else ()):
        shared = draws.person_covariance[..., column, column] / draws.covariance[..., column, column]
        yield Named(f"reliability_{part}", f"Test-retest reliability of {parts[column]}", shared)
    for index, study in enumerate(model.studies):
        for column in model.varying:
            yield family(model, draws.studies[..., index, :], column, study.name)


def _family_labels(model: DemandModel) -> list[str]:
    at = "where log(price + shift) is 0" if model.reference_price is None else f"at price {model.reference_price:g}"
    links = {"alpha": model.alpha_link, "delta": model.delta_link}
    return [
        *model.stopping.labels(at, model.knots),
        "Log intensity",
        *(f"Log {name}" if link == "log" else name.title() for name, link in links.items()),
    ]


def _change(model: DemandModel, term: Term) -> str:
    if len(term.factors) > 1:
        return "the product of " + " and ".join(map(_in_a_product, term.factors))
    (factor,) = term.factors
    if factor.knots:
        at, first = (exp(knot) if factor.log else knot for knot in (factor.knots[factor.knot], factor.knots[0]))
        return f"{factor.column} being {at:.4g} rather than {first:.4g}"
    if factor.level is None:
        return f"one unit more of {factor.name}"
    return f"{factor.column} being {factor.level} rather than {model.variable(factor.column).levels[0]}"


def _in_a_product(factor: Factor) -> str:
    if factor.level is not None:
        return f"{factor.column} being {factor.level}"
    return f"{factor.name} less {factor.origin:.4g}" if factor.origin else factor.name
