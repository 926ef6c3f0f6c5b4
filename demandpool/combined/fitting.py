"""Maximum likelihood for a model and for every model nested in it."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from scipy.special import logit

from demandpool.combined.likelihood import log_likelihood, surface
from demandpool.combined.model import LARGEST_SHAPE, Model
from demandpool.combined.newton import FULL, ROUGH, SearchResult, climb
from demandpool.combined.quadrature import AdaptiveRule
from demandpool.combined.results import QuadratureCheck
from demandpool.combined.rows import Rows
from demandpool.types import Bools, Floats, Progress

NO_GAIN = 1e-5  # in log-likelihood
DISTINCT = 0.01
FLAT = 1e-5  # information, in working units: a standard error of 300 on the link scale
MU_STARTS, PHI_STARTS = (0.97, 0.8, 0.5), (20, 2, 5)
STEEPER = 6


@dataclass(frozen=True)
class LikelihoodFit:
    rule: AdaptiveRule
    point: Floats
    log_likelihood: float
    information: Floats
    free: Bools  # false for a parameter that is held on its boundary
    arrived: bool
    quadrature: QuadratureCheck

    @property
    def model(self) -> Model:
        return self.rule.model

    def flattest(self) -> tuple[float, Floats]:
        """The least information in any direction, and that direction."""
        sizes, axes = np.linalg.eigh(self.information[np.ix_(self.free, self.free)])
        return sizes[0], np.eye(len(self.free))[:, self.free] @ axes[:, 0]

    @property
    def regular(self) -> bool:
        """Whether this is a peak, and not a place on a ridge or on the way to infinity."""
        return self.arrived and bool(self.flattest()[0] > FLAT)

    def covariance_root(self) -> Floats:
        """Times its own transpose, the covariance of the estimates."""
        sizes, axes = np.linalg.eigh(self.information[np.ix_(self.free, self.free)])
        return np.eye(len(self.free))[:, self.free] @ axes / np.sqrt(np.maximum(sizes, FLAT))


@dataclass(frozen=True)
class ModelSearch:
    best: LikelihoodFit  # of a simpler model, where the maximum is on the boundary
    maxima: list[float]  # where the searches ended, which may be on the way to infinity
    peaks: list[LikelihoodFit]  # the highest regular one, if the best is not


def simpler_models(model: Model) -> list[Model]:
    """Those that lack one part."""
    without_conjugate = [replace(model, conjugate=False)] if model.conjugate else []
    return without_conjugate + ([replace(model, effects=model.effects - 1)] if model.effects else [])


def fit_nested(model: Model, rows: Rows, progress: Progress) -> dict[Model, ModelSearch]:
    """Simplest first, since each model starts from those inside it, and must beat them."""
    models = [
        replace(model, conjugate=conjugate, effects=effects)
        for effects in range(model.effects + 1)
        for conjugate in ([False, True] if model.conjugate else [False])
    ]
    found: dict[Model, ModelSearch] = {}
    for done, each in enumerate(models):

        def check_in(stage: str = f"fitting the {each.name} model", share: float = done / len(models)) -> None:
            progress(stage, share)

        inside = [found[simpler].best for simpler in simpler_models(each)]
        searches = [climb(AdaptiveRule(each, rows), start, ROUGH, check_in) for start in _starts(each, rows, inside)]
        searches.sort(key=lambda search: -search.surface.value)
        best = _finish(searches[0], check_in)
        rival = max(inside, key=lambda fit: fit.log_likelihood, default=None)
        if rival and best.log_likelihood < rival.log_likelihood + NO_GAIN + min(best.quadrature.error, DISTINCT):
            best = rival
        maxima = [best.log_likelihood]
        for search in searches:
            if search.surface.value < maxima[-1] - DISTINCT - ROUGH.quadrature * len(rows.sizes):
                maxima.append(float(search.surface.value))
        others = (_finish(search, check_in) for search in searches[1:] if search.arrived and not best.regular)
        found[each] = ModelSearch(best, maxima, list(islice((fit for fit in others if fit.regular), 1)))
    return found


def crude_coefficients(model: Model, rows: Rows) -> Floats:
    """Those that give every row the overall rate, with rho at 1."""
    count, trials, log_time = rows.outcomes.count, rows.outcomes.trials, rows.outcomes.log_time
    if model.family == "binomial":
        eta = np.full(len(count), logit((count.sum() + 0.5) / (trials.sum() + 1)))
    else:
        eta = math.log((count.sum() + 0.5) / np.exp(rows.offset + log_time).sum()) + log_time
    return rows.x.T @ eta / len(eta)  # the columns are orthogonal, with mean square 1


def extend(model: Model, fit: LikelihoodFit, shapes: list[float], sd: float) -> Floats:
    """A point of `model` that takes what it can from a simpler fit, and otherwise these shapes and this SD."""
    coefficients, own_shapes, own_factor = fit.model.split(fit.point)
    factor = np.eye(model.effects) * sd
    factor[: len(own_factor), : len(own_factor)] = own_factor
    kept = own_shapes.clip(-6, 6) if fit.model.conjugate else shapes[: model.shapes]
    return np.concatenate([coefficients, kept, [factor[entry] for entry in model.entries]])


def _starts(model: Model, rows: Rows, inside: list[LikelihoodFit]) -> Iterator[Floats]:
    if not inside:
        yield crude_coefficients(model, rows)
    for fit in inside:
        sd = 0.5 if model.effects == 2 or model.family != "binomial" else 1.5
        if not fit.regular:
            fit = replace(fit, point=np.append(crude_coefficients(model, rows), fit.point[model.coefficients :]))
        if model.thinned and not fit.model.conjugate and fit is inside[0]:
            for mu, phi in zip(MU_STARTS, PHI_STARTS, strict=True):
                yield extend(model, fit, [logit(mu), math.log(phi)], sd)
            if model.binary and model.effects == 1:
                # Another kind of peak: kappa is near 0 or 1, and theta alone explains the failures.
                start = extend(model, fit, [logit(MU_STARTS[1])], sd)
                yield np.where(np.arange(model.size) == model.coefficients, start, start * STEEPER)
        else:
            yield extend(model, fit, [math.log(5), math.log(5)], sd)


def _finish(rough: SearchResult, check_in: Callable[[], None]) -> LikelihoodFit:
    search = climb(rough.rule, rough.point, FULL, check_in) if rough.arrived else rough
    rule, point, here, model = search.rule, search.point, search.surface, search.rule.model
    free = np.ones(model.size, bool)
    for index, edge in _boundaries(model, point):
        held = point.copy()
        held[index] = edge
        if log_likelihood(rule, held) > here.value - NO_GAIN:
            point, here, free[index] = held, surface(rule, held), False
    value = log_likelihood(rule, point, finer=1)
    error = abs(value - here.value)
    quadrature = QuadratureCheck(
        passed=error < 5e-4 + FULL.quadrature * len(rule.levels),
        error=error,
        most_nodes=rule.node_counts(rule.levels).max(),
    )
    return LikelihoodFit(rule, point, value, -here.hessian, free, search.arrived, quadrature)


def _boundaries(model: Model, point: Floats) -> Iterator[tuple[int, float]]:
    """Boundaries that are none of the nested models: phi at 0 or infinity, and a correlation of 1 or -1."""
    if model.shapes == 2 and abs(log_phi := point[model.coefficients + 1]) > 5:
        yield model.coefficients + 1, math.copysign(LARGEST_SHAPE, log_phi)
    if model.effects == 2 and abs(point[-1]) < 0.05:
        yield model.size - 1, 0
