"""The pilot where people have several tasks, on a likelihood whose person effects are integrated approximately."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from demandpool.demand.model.parameters import TaskParameters
from demandpool.demand.model.people import People
from demandpool.demand.model.person_posterior import across_draws
from demandpool.demand.model.repeated import Message, Propagation
from demandpool.demand.model.spec import DemandSpec
from demandpool.demand.model.structure import INTERCEPT, SLOPES
from demandpool.demand.sampler.layout import VectorLayout
from demandpool.demand.sampler.person_effects import PersonEffects
from demandpool.demand.sampler.pilot import Pilot, climb, find_pilot, information_from
from demandpool.demand.sampler.prior_table import PriorTable
from demandpool.demand.sampler.quadratic import Quadratic
from demandpool.demand.sampler.scores import DIFFERENCE, in_own_study, nudged, task_scores
from demandpool.stan.program import Program
from demandpool.types import Floats

STEP, SWEEPS = 0.02, 3  # a shorter step would feel the corners in the table of the normal CDF
STALE_BEYOND = 1.5  # how far any entry may move before the information is worked out anew


def find_repeated_pilot(
    program: Program, priors: PriorTable, spec: DemandSpec, people: People, tick: Callable[[], None]
) -> Pilot:
    layout = priors.layout
    apart = replace(layout, model=layout.model.model_copy(update={"repeated": False}))
    rough = find_pilot(program, PriorTable.of(apart, spec), people, tick)
    surface = _Surface(layout, people)
    pilot = climb(surface.visit, priors, _half_shared(layout, rough.likelihood.centre), rough.tau, tick)
    surface.forget()
    final = surface.visit(pilot.likelihood.centre, pilot.tau)
    assert final
    return final


def _half_shared(layout: VectorLayout, apart: Floats) -> Floats:
    """From a fit of the tasks as separate people, to an `x` at which a person's tasks share half of the variance."""
    x, half, at = np.insert(apart, layout.shared - 6, np.zeros(6)), np.log(2) / 2, layout.names.index
    x[: layout.families][SLOPES] += half
    x[[INTERCEPT, *(entry for entry, name in enumerate(layout.names) if name.startswith(("beta_x", "a_on")))]] *= 2**0.5
    x[layout.shared :: layout.varying or 1] *= 2**0.5
    x[[at("log_sd_c"), at("log_sd_b")]] -= half
    for name in ("log_sd_c", "log_sd_b", "b_on_c", "a_on_c", "a_on_b"):
        x[at(f"person_{name}")] = x[at(name)]
    return x


def _updated(before: Quadratic, x: Floats, gradient: Floats) -> Floats:
    step, fall = x - before.centre, before.gradient - gradient
    expected = before.information @ step
    if min(fall @ step, expected @ step) <= 0:
        return before.information
    return before.information + np.outer(fall, fall) / (fall @ step) - np.outer(expected, expected) / (expected @ step)


class _Surface:
    """The information costs a pass for every pair of entries, so nearby it is only updated, by BFGS."""

    def __init__(self, layout: VectorLayout, people: People) -> None:
        self._layout, self._people = layout, people
        self._study = people.study[people.first_tasks]
        self._messages: Message | None = None
        self._last: Pilot | None = None

    def forget(self) -> None:
        self._last = None

    def visit(self, x: Floats, tau: Floats) -> Pilot | None:
        layout = self._layout
        with np.errstate(all="ignore"):
            state = Propagation.settled(layout.model, self._people, layout.parameters(x, tau), self._messages)
            value = state.swept()[1].sum()
            if not np.isfinite(value):
                return None
            self._messages, scores = state.messages, self._scores(state, x[None], tau)[0]
            gradient, last = self._gradient(scores), self._last
            if last and (effects := last.person_effects) and np.abs(x - effects.x).max() < STALE_BEYOND:
                information = _updated(last.likelihood, x, gradient)
            else:
                information, effects = self._curvature(state, x, tau)
        self._last = Pilot(
            Quadratic(x, value, gradient, information), tau, state.given_others()[0], state.home, scores, effects
        )
        return self._last

    def _curvature(self, state: Propagation, x: Floats, tau: Floats) -> tuple[Floats, PersonEffects]:
        layout = self._layout
        near = x + STEP * np.eye(1 + layout.shared, layout.size, -1)
        around = state.moved(layout.parameters(near, tau), SWEEPS)
        gradients = np.array([self._gradient(each) for each in self._scores(around, near, tau)])
        information = information_from(layout, (gradients[0] - gradients[1:]) / STEP)
        return information, PersonEffects.of(layout, x, around, self._study, STEP)

    def _gradient(self, scores: Floats) -> Floats:
        layout = self._layout
        return in_own_study(layout, scores, self._study).sum(axis=0)[layout.varying :] @ layout.seen

    def _scores(self, state: Propagation, x: Floats, tau: Floats) -> Floats:
        """As (draws, persons, shared entries). At the messages' fixed point, they need not move with `x`."""
        layout, given, draws = self._layout, state.given_others(), state.draws
        from_others = given.task_covariance - (draws.covariance - draws.person_covariance)[:, None]
        moved = nudged(layout, x, lambda x: TaskParameters.of(layout.parameters(x, tau), given.task_mean, from_others))
        of_tasks = np.empty((len(x), len(self._people), layout.shared))
        for grid in across_draws(layout.model, state.home, given):
            of_tasks[grid.people.draw, grid.members] = task_scores(layout, grid, moved)

        scores, (mean, covariance) = state.by_person(of_tasks), state.of_persons().moments()
        squares = covariance + mean[..., None] * mean[..., None, :]

        def log_prior(shared: Floats) -> Floats:
            return (
                -(np.einsum("dij,dpij->dp", np.linalg.inv(shared), squares) + np.linalg.slogdet(shared)[1][:, None]) / 2
            )

        for entry in range(layout.shared - 6, layout.shared):
            scores[..., entry] = (
                log_prior(moved[entry].person_covariance) - log_prior(draws.person_covariance)
            ) / DIFFERENCE
        return scores
