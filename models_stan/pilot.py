"""Find the middle of the posterior by Newton's method, laying each person's nodes anew at every step."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from analysis.errors import FitError
from analysis.parameters import Parameters
from analysis.people import People
from analysis.person_posterior import Grid, locate
from analysis.types import Floats
from models_stan.layout import Layout
from models_stan.program import Program
from models_stan.quadrature import Rule, gauss_rule, likelihood_data, representatives
from models_stan.whitening import (
    TAU_KNOTS,
    Quadratic,
    deviation_precision,
    remainder_data,
    tau_log_quantiles,
    whitening_data,
)

PILOT_NODES = 7
FIRST_PEOPLE, FIRST_PEOPLE_PER_STUDY = 300, 40
MOST_STEPS = 60
LONGEST_STEP = 1.0
CLOSE_ENOUGH = 0.5  # the rise in log density that one more step promises
DIFFERENCE = 1e-6


@dataclass(frozen=True)
class Pilot:
    quadratic: Quadratic
    tau: Floats
    parameters: Parameters
    grids: list[Grid]


def expand(program: Program, layout: Layout, rule: Rule, x: Floats, tau: Floats) -> Quadratic:
    """The value, gradient and information at `x` under a rule, from differences of Stan's gradient."""
    data = likelihood_data(layout, rule, layout.parameters(x, tau))
    program.load(data | whitening_data(layout, None, tau) | remainder_data())
    # Studies do not meet, so one nudge serves a family in all of them at once.
    shared, varying = layout.shared, layout.varying
    nudges = np.zeros((1 + shared + varying, layout.size))
    nudges[1 : 1 + shared, :shared] = np.eye(shared)
    nudges[1 + shared :, shared:] = np.tile(np.eye(varying), layout.studies)
    values, gradients = program.gradients(x + DIFFERENCE * nudges)
    changes = (gradients[0] - gradients[1:]) / DIFFERENCE
    information = np.zeros((layout.size, layout.size))
    information[:shared] = changes[:shared]
    information[shared:, :shared] = changes[:shared, shared:].T
    for study in range(layout.studies):
        own = layout.deviations(study)
        information[own, own] = changes[shared:, own]
    return Quadratic(x, values[0], gradients[0], (information + information.T) / 2)


def find_pilot(program: Program, layout: Layout, people: People, tick: Callable[[], None]) -> Pilot:
    x, tau = np.r_[layout.prior[0], np.zeros(layout.size - layout.shared)], layout.tau_scale
    few = max(FIRST_PEOPLE, FIRST_PEOPLE_PER_STUDY * layout.studies)
    if len(people) > 2 * few:
        chosen, _ = representatives(people, np.ones(len(people)), few)
        rough = _climb(program, layout, people[chosen], x, tau, tick)
        x, tau = rough.quadratic.centre, rough.tau
    return _climb(program, layout, people, x, tau, tick)


def _climb(program: Program, layout: Layout, people: People, x: Floats, tau: Floats, tick: Callable[[], None]) -> Pilot:
    def visit(x: Floats) -> Pilot | None:
        tick()
        parameters = layout.parameters(x, tau)
        with np.errstate(all="ignore"):  # a step too far shows as a value that is not finite
            grids = locate(layout.model, people, parameters)
            if not all(np.isfinite(grid.integral()[0]).all() for grid in grids):
                return None
            rule = gauss_rule(layout.model, people, parameters, grids, PILOT_NODES)
            quadratic = expand(program, layout, rule, x, tau)
        usable = np.isfinite(quadratic.value) and np.isfinite(quadratic.information).all()
        return Pilot(quadratic, tau, parameters, grids) if usable else None

    def height(quadratic: Quadratic) -> float:
        return quadratic.value - 0.5 * float(deviation_precision(layout, tau) @ quadratic.centre**2)

    best = visit(x)
    if best is None:
        raise FitError(
            "The likelihood could not be computed at the centre of the priors. "
            "Check for priors far from the data's scale, and for answers of absurd size."
        )
    reach = LONGEST_STEP
    for _ in range(MOST_STEPS):
        step, promise = _newton_step(layout, best.quadratic, tau, reach)
        if promise < 10 * layout.size:  # near enough for the studies' spread to mean something
            tau = np.exp(tau_log_quantiles(layout, best.quadratic, tau)[:, len(TAU_KNOTS) // 2])
            step, promise = _newton_step(layout, best.quadratic, tau, reach)
        if promise < CLOSE_ENOUGH:
            break
        trial = visit(best.quadratic.centre + step)
        if trial is not None and height(trial.quadratic) > height(best.quadratic):
            best, reach = trial, min(2 * reach, LONGEST_STEP)
        else:
            reach = np.abs(step).max() / 3
    return replace(best, tau=tau)


def _newton_step(layout: Layout, quadratic: Quadratic, tau: Floats, reach: float) -> tuple[Floats, float]:
    """A step uphill, damped until no entry passes `reach`, and the rise that the full step promises."""
    precision = deviation_precision(layout, tau)
    curvatures, axes = np.linalg.eigh(quadratic.information + np.diag(precision))
    curvatures = np.maximum(np.abs(curvatures), 0.1)
    slopes = axes.T @ (quadratic.gradient - precision * quadratic.centre)
    damping = 0.0
    while np.abs(step := axes @ (slopes / (curvatures + damping))).max() > reach:
        damping = 1.5 * damping + 0.1
    return step, 0.5 * slopes @ (slopes / curvatures)
