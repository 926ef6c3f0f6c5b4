"""Find the middle of the posterior by Newton's method, laying each person's nodes anew at every step."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from demandpool.demand.model.parameters import Parameters
from demandpool.demand.model.people import People
from demandpool.demand.model.person_posterior import Grid, locate
from demandpool.demand.sampler.layout import VectorLayout
from demandpool.demand.sampler.person_effects import PersonEffects
from demandpool.demand.sampler.prior_table import PriorTable
from demandpool.demand.sampler.quadratic import Quadratic
from demandpool.demand.sampler.quadrature import Rule, gauss_rule, representatives
from demandpool.demand.sampler.stan_data import collapsed_data
from demandpool.demand.sampler.stopping import stopping_sampler
from demandpool.demand.sampler.whitening import KNOTS, tau_quantiles, whitening_data
from demandpool.errors import FitError
from demandpool.numerics.newton import newton_step
from demandpool.stan.program import Program, StanData
from demandpool.types import Floats

PILOT_NODES, PILOT_GRID_LEVEL = 7, 2
FIRST_PEOPLE, FIRST_PEOPLE_PER_STUDY = 300, 40
MOST_STEPS = 60
LONGEST_STEP, SHORTEST_STEP = 1.0, 1e-3
CLOSE_ENOUGH = 0.5  # the rise in log density that one more step promises
LEAST_CURVATURE = 0.1
DIFFERENCE = 1e-6


@dataclass(frozen=True)
class Pilot:
    likelihood: Quadratic  # with the priors that are not normal
    tau: Floats
    parameters: Parameters
    grids: list[Grid]
    # Where people have several tasks:
    scores: Floats | None = None  # (persons, shared entries)
    person_effects: PersonEffects | None = None

    def at(self, layout: VectorLayout, points: Floats) -> Parameters:
        """Each point is an `x`, followed by the scores of any person effects that are sampled."""
        x = points[:, : layout.size]
        draws = layout.parameters(x, self.tau)
        return self.person_effects.given(draws, x, points[:, layout.size :]) if self.person_effects else draws

    def person_data(self, rows: People) -> StanData:
        return self.person_effects.stan_data(rows.person) if self.person_effects else {}


def expand(program: Program, priors: PriorTable, rule: Rule, x: Floats, tau: Floats) -> Quadratic:
    """The value, gradient and information at `x` under a rule, from differences of Stan's gradient."""
    layout = priors.layout
    program.load(collapsed_data(priors, rule, layout.parameters(x, tau)) | whitening_data(priors))
    values, gradients = program.gradients(x + DIFFERENCE * np.eye(1 + layout.shared, layout.size, -1))
    return Quadratic(x, values[0], gradients[0], information_from(layout, (gradients[0] - gradients[1:]) / DIFFERENCE))


def information_from(layout: VectorLayout, changes: Floats) -> Floats:
    """From how the gradient falls along each shared entry.

    A population value acts only through its studies' values. Studies do not meet, so one nudge of it serves its
    family in all of them at once.
    """
    shared, varying = layout.shared, layout.varying
    information = np.zeros((layout.size, layout.size))
    information[varying:shared] = changes[varying:]
    information[shared:, varying:shared] = changes[varying:, shared:].T
    for study in range(layout.studies):
        own = layout.deviations(study)
        information[own, own] = changes[:varying, own]
    of_seen = (information + information.T)[varying:, varying:] / 2
    return layout.seen.T @ of_seen @ layout.seen


def find_pilot(program: Program, priors: PriorTable, people: People, tick: Callable[[], None]) -> Pilot:
    def among(people: People, x: Floats, tau: Floats) -> Pilot:
        return climb(partial(visit, program, priors, people), priors, x, tau, tick)

    layout, x = priors.layout, priors.layout.start()
    few, some = max(FIRST_PEOPLE, FIRST_PEOPLE_PER_STUDY * layout.studies), people
    if len(people) > 2 * few:
        some = people[representatives(people, np.ones(len(people)), few)[0]]
    best = among(some, x, np.minimum(priors.tau_scale(x), 1))
    if layout.model.estimates_shape:
        # A gentle fall and a late, steep one can each be a peak of the likelihood.
        with suppress(FitError):
            other = among(some, layout.with_steeper_fall(best.likelihood.centre), best.tau)
            if _height(priors, other, best.tau) > _height(priors, best, best.tau) + 2 * CLOSE_ENOUGH:
                best = other
    return best if some is people else among(people, best.likelihood.centre, best.tau)


def _height(priors: PriorTable, pilot: Pilot, tau: Floats) -> float:
    return pilot.likelihood.value + priors.normal_parts(pilot.likelihood.centre, tau).value


def visit(program: Program, priors: PriorTable, people: People, x: Floats, tau: Floats) -> Pilot | None:
    """None where the likelihood is not finite, as after a step too far."""
    model, parameters = priors.layout.model, priors.layout.parameters(x, tau)
    with np.errstate(all="ignore"):
        grids = locate(model, people, parameters)
        if not all(np.isfinite(grid.integral()[0]).all() for grid in grids):
            return None
        rule = gauss_rule(model, people, parameters, grids, PILOT_NODES)
        found = expand(program, priors, stopping_sampler(model).with_grid(rule, parameters, PILOT_GRID_LEVEL), x, tau)
    usable = np.isfinite(found.value) and np.isfinite(found.information).all()
    return Pilot(found, tau, parameters, grids) if usable else None


def climb(
    visit: Callable[[Floats, Floats], Pilot | None],
    priors: PriorTable,
    x: Floats,
    tau: Floats,
    tick: Callable[[], None],
) -> Pilot:
    def posterior(pilot: Pilot) -> Quadratic:
        return pilot.likelihood + priors.normal_parts(pilot.likelihood.centre, tau)

    def step_from(pilot: Pilot, reach: float) -> tuple[Floats, float]:
        here = posterior(pilot)
        return newton_step(here.gradient, here.information, LEAST_CURVATURE, reach)

    best = visit(x, tau)
    if best is None:
        raise FitError(
            "The likelihood could not be computed at its start. Check for answers and prices of absurd size."
        )
    reach = LONGEST_STEP
    for _ in range(MOST_STEPS):
        tick()
        step, promise = step_from(best, reach)
        if promise < 10 * priors.layout.size:  # near enough for the studies' spread to mean something
            median = tau_quantiles(priors, best.likelihood, tau)[:, len(KNOTS) // 2]
            tau = np.exp(priors.below_bound(median, best.likelihood.centre))
            step, promise = step_from(best, reach)
        if promise < CLOSE_ENOUGH or reach < SHORTEST_STEP:
            break
        trial = visit(best.likelihood.centre + step, tau)
        if trial is not None and posterior(trial).value > posterior(best).value:
            best, reach = trial, min(2 * reach, LONGEST_STEP)
        else:
            reach = np.abs(step).max() / 3
    return replace(best, tau=tau)
