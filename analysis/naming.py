"""The name and the plain-words label of every parameter that a fit reports."""

from collections.abc import Iterator
from itertools import combinations_with_replacement
from typing import NamedTuple

from analysis.model import DELTA, PARTS, DemandModel, Term
from analysis.parameters import Parameters
from analysis.types import Floats

EFFECT_NAMES = ["beta_x", "gamma_x", "alpha_x"]
PART_LABELS = ["stopping", "log intensity", "log alpha"]


class Named(NamedTuple):
    name: str
    label: str
    values: Floats
    study: str | None = None
    term: str | None = None


def named_parameters(model: DemandModel, draws: Parameters) -> Iterator[Named]:
    labels = _family_labels(model)

    def row(values: Floats, column: int, study: str | None = None) -> Named:
        if column == len(labels) + DELTA:
            return Named("delta", "Range of log consumption (delta)", model.delta(values), study)
        return Named(model.families[column], labels[column], values[..., column], study)

    for column in range(len(labels)):
        yield row(draws.population, column)
    for column in model.varying:
        label = labels[column][0].lower() + labels[column][1:]
        yield Named(f"tau_{model.families[column]}", f"Between-study SD of {label}", draws.tau[..., column])
    for column, part in enumerate(PARTS):
        for index in model.terms_on(part):
            term = model.terms[index]
            label = f"Effect on {PART_LABELS[column]} of {_change(term)}"
            yield Named(EFFECT_NAMES[column], label, draws.effects[..., index, column], term=term.name)
    yield Named("sigma", "SD of a log answer about the person's curve", draws.sigma)
    for first, second in combinations_with_replacement(range(len(PARTS)), 2):
        what = "Variance of" if first == second else f"Covariance of {PART_LABELS[first]} and"
        label = f"{what} {PART_LABELS[second]} between people"
        yield Named(f"Sigma[{first + 1},{second + 1}]", label, draws.covariance[..., first, second])
    for index, study in enumerate(model.studies):
        for column in model.varying:
            yield row(draws.studies[..., index, :], column, study.name)


def _family_labels(model: DemandModel) -> list[str]:
    starts = ["", *(f" from {knot:g}" for knot in model.knots)]
    ends = [*(f" up to {knot:g}" for knot in model.knots), ""]
    return [
        f"Stopping function at price {model.reference_price:g}",
        *(f"Log slope of stopping{start}{end}" for start, end in zip(starts, ends, strict=True)),
        "Log intensity",
        "Log alpha",
        "Log delta",
    ]


def _change(term: Term) -> str:
    if term.level is None:
        return f"one unit more of {term.covariate}"
    return f"{term.covariate} being {term.level} rather than {term.reference}"
