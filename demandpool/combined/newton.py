"""Climb one model's likelihood from one starting point."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from demandpool.combined.likelihood import Surface, surface
from demandpool.combined.model import LARGEST_SHAPE, Model
from demandpool.combined.quadrature import AdaptiveRule
from demandpool.numerics.newton import newton_step
from demandpool.types import Bools, Floats

MOST_STEPS, MOST_HALVINGS, REFINE_EVERY = 150, 12, 5
LONGEST_STEP, LEAST_CURVATURE = 2.5, 1e-10
LARGEST_SD = {0: 1, 1: 50, 2: 25}  # on the link scale, by the number of effects: past this the search has run off


class Precision(NamedTuple):
    quadrature: float  # in each subject's log-likelihood
    decrement: float  # the squared distance from the maximum, in standard errors


ROUGH, FULL = Precision(1e-4, 1e-4), Precision(1e-6, 1e-9)


@dataclass(frozen=True)
class SearchResult:
    rule: AdaptiveRule
    point: Floats
    surface: Surface
    arrived: bool


def _step(here: Surface, free: Bools) -> Floats:
    step = np.zeros(len(free))
    step[free], _ = newton_step(here.gradient[free], -here.hessian[np.ix_(free, free)], LEAST_CURVATURE)
    return step


def _limits(model: Model) -> Floats:
    limits = np.full(model.size, np.inf)
    limits[model.coefficients : model.coefficients + model.shapes] = LARGEST_SHAPE
    return limits


def climb(rule: AdaptiveRule, point: Floats, precision: Precision, check_in: Callable[[], None]) -> SearchResult:
    """`check_in` is called at each step, and stops the search by raising."""
    model, limits = rule.model, _limits(rule.model)
    errors, age, refined_at = rule.refine(point, precision.quadrature), 0, _width(model, point)
    here = surface(rule, point)
    for _ in range(MOST_STEPS):
        check_in()
        rule.peaks = here.peaks
        step = _step(here, (np.abs(point) < limits) | (point * here.gradient < 0))
        arrived = bool(step @ here.gradient < precision.decrement)
        moved = None if arrived else _along(rule, point, step, here.value - 2 * errors.sum(), limits)
        if moved:
            (point, here), age = moved, age + 1
        elif not age:
            return SearchResult(rule, point, here, arrived)
        ran_off = (width := _width(model, point)) > LARGEST_SD[model.effects]
        if not moved or ran_off or age >= REFINE_EVERY or width > 1.5 * max(refined_at, 1):
            levels = rule.levels.sum()
            errors, age, refined_at = rule.refine(point, precision.quadrature), 0, width
            here = surface(rule, point) if rule.levels.sum() > levels else here._replace(peaks=rule.peaks)
        if ran_off:
            break
    return SearchResult(rule, point, here, arrived=False)


def _width(model: Model, point: Floats) -> float:
    return np.abs(model.split(point)[2]).max(initial=0)


def _along(
    rule: AdaptiveRule, point: Floats, step: Floats, least: float, limits: Floats
) -> tuple[Floats, Surface] | None:
    """The first of a step's halves that does not lose height, as far as the quadrature can tell."""
    longest = np.where(np.isinf(limits), max(LONGEST_STEP, np.abs(point[np.isinf(limits)]).max() / 2), LONGEST_STEP)
    step = step / max(1, np.abs(step / longest).max())
    for halvings in range(MOST_HALVINGS):
        tried = (point + step / 2**halvings).clip(-limits, limits)
        if rule.model.rho(tried) > 0:
            there = surface(rule, tried)
            if there.value >= least - 1e-11 * abs(least) - 1e-6 and np.isfinite(there.hessian).all():
                return tried, there
    return None
