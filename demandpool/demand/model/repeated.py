"""What a person's other tasks say of the effects that all their tasks share, by expectation propagation.

Each task sends a normal message about those three effects. Given the messages of the others, a task has a normal
prior of its own, and is then just like the only task of a person. So all that works for one task works for several.
The sampler only takes its bearings from this; participants' estimates and cross-validation rest on it.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from demandpool.demand.model.consumption_likelihood import PersonParameters, consumption_part
from demandpool.demand.model.parameters import Parameters, TaskParameters
from demandpool.demand.model.people import People
from demandpool.demand.model.person_posterior import Grid, across_draws, locate
from demandpool.demand.model.stopping_likelihood import BreakpointLikelihood
from demandpool.demand.model.structure import DemandModel, Effect
from demandpool.types import Floats

MOST_SWEEPS, SETTLED = 25, 1e-3
MANY_PEOPLE = 40  # from here on, draws lie so close that one sweep carries the messages to each


class Message(NamedTuple):
    """A normal density's natural parameters, along any leading axes."""

    precision: Floats  # (..., 3, 3)
    potential: Floats  # (..., 3)

    def moments(self) -> tuple[Floats, Floats]:
        covariance = np.linalg.inv(self.precision)
        return np.matvec(covariance, self.potential), covariance

    def log_integral(self) -> Floats:
        return (np.vecdot(self.potential, self.moments()[0]) - np.linalg.slogdet(self.precision)[1]) / 2


class Propagation(NamedTuple):
    """The state at some draws. Every array has the draws first."""

    model: DemandModel
    people: People  # with persons and tasks counted from 0
    draws: Parameters
    messages: Message  # of each task
    home: list[Grid]  # laid for the middle of the draws

    @classmethod
    def settled(cls, model: DemandModel, people: People, at: Parameters, start: Message | None = None) -> "Propagation":
        """At one set of parameters, as a single draw."""
        people = replace(people, person=np.unique(people.person, return_inverse=True)[1], task=np.arange(len(people)))
        silent = Message(np.zeros((1, len(people), 3, 3)), np.zeros((1, len(people), 3)))
        state = cls(model, people, at.repeated(1), start or silent, [])
        for sweep in range(MOST_SWEEPS):
            if sweep < 2:
                state = state._replace(home=locate(model, people, state.given_others()[0]))
            before, state = state.of_persons().moments()[0], state.swept(1 if sweep < 4 else 0.6)[0]
            if not np.abs(state.of_persons().moments()[0] - before).max() > SETTLED:
                break
        return state._replace(home=locate(model, people, state.given_others()[0]))

    @classmethod
    def across(cls, model: DemandModel, people: People, draws: Parameters) -> "Propagation":
        fitted = sum(study.participants for study in model.studies)
        return cls.settled(model, people, draws.mean()).moved(draws, sweeps=1 if fitted >= MANY_PEOPLE else 3)

    def moved(self, draws: Parameters, sweeps: int) -> "Propagation":
        """From a single draw to others."""
        state = self._replace(draws=draws, messages=Message(*(each.repeat(len(draws), 0) for each in self.messages)))
        for _ in range(sweeps):
            state = state.swept()[0]
        return state

    def of_persons(self) -> Message:
        """The posterior of each person's shared effects."""
        precision, potential = map(self.by_person, self.messages)
        return Message(precision + np.linalg.inv(self.draws.person_covariance)[:, None], potential)

    def by_person(self, of_tasks: Floats) -> Floats:
        return np.add.reduceat(of_tasks, self.people.first_tasks, axis=1)

    def given_others(self) -> TaskParameters:
        return TaskParameters.of(self.draws, *self._from_others().moments())

    def swept(self, share: float = 1) -> tuple["Propagation", Floats]:
        """Every task's message, moved by this share to its new value; and each person's log likelihood before."""
        others = self._from_others()
        mean, covariance = others.moments()
        given = TaskParameters.of(self.draws, mean, covariance)
        log_likelihood, change, spread = np.empty(mean.shape[:2]), np.empty(mean.shape), np.empty(covariance.shape)
        for grid in across_draws(self.model, self.home, given):
            place = grid.people.draw, grid.members
            log_likelihood[place], (change[place], spread[place]) = (
                grid.integral()[0],
                _moments(self.model, grid, given),
            )

        # The slope and the curvature of a task's log likelihood in the shared effects. A task that fits two alphas
        # can have a negative curvature, which could leave a person with no posterior, so that counts as none.
        inverse = np.linalg.inv(given.task_covariance)
        slope = np.matvec(inverse, np.nan_to_num(change))
        sizes, axes = np.linalg.eigh(np.nan_to_num(inverse - inverse @ spread @ inverse))
        curvature = axes * np.maximum(sizes, 0)[..., None, :] @ axes.swapaxes(-1, -2)
        gain = np.linalg.inv(np.eye(3) - curvature @ covariance)
        new = gain @ curvature, np.matvec(gain, slope + np.matvec(curvature, mean))
        messages = Message(*(old + share * (each - old) for old, each in zip(self.messages, new, strict=True)))

        of_persons = self.of_persons().log_integral()
        of_tasks = log_likelihood + others.log_integral() - of_persons[:, self.people.person]
        of_prior = np.linalg.slogdet(self.draws.person_covariance)[1][:, None] / 2
        return self._replace(messages=messages), of_persons - of_prior + self.by_person(of_tasks)

    def _from_others(self) -> Message:
        pairs = zip(self.of_persons(), self.messages, strict=True)
        return Message(*(whole[:, self.people.person] - own for whole, own in pairs))


def given_other_tasks(model: DemandModel, people: People, draws: Parameters) -> Parameters:
    """The draws, with each task's own prior where people have several. `people.task` must count from 0."""
    if not model.repeated:
        return draws
    with np.errstate(all="ignore"):  # absurd answers give estimates that are not finite
        return Propagation.across(model, people, draws).given_others()


def _moments(model: DemandModel, grid: Grid, draws: TaskParameters) -> tuple[Floats, Floats]:
    """The posterior mean of each task's a, b and c, less their prior mean, and their covariance."""
    own, mass = PersonParameters.of(grid.people, draws), softmax(grid.log_density, axis=1)
    chain, given = own.chain, consumption_part(model, grid.people, own, grid.nodes)
    stopping = BreakpointLikelihood(model, grid.people, draws, own, given)
    surprise, variance = stopping.moments(grid.log_density - given.log_density, mass > 1e-12)

    c, b_on_a = grid.nodes.at - own.mean_alpha[:, None], chain.a_on_b * given.b_variance / given.stopping_sd**2
    a = given.stopping_mean - own.shift[:, [Effect.STOPPING]] + surprise
    effects = np.stack([a, chain.b_on_c * c + given.b_mean + b_on_a * surprise, c], axis=1)
    mean = np.matvec(effects, mass)
    effects -= mean[..., None]
    covariance = effects * mass[:, None] @ effects.swapaxes(1, 2)

    # What varies at one value of c.
    with_a = np.c_[np.ones(len(mass)), b_on_a, np.zeros(len(mass))]
    covariance += np.vecdot(mass, variance)[:, None, None] * with_a[:, :, None] * with_a[:, None]
    covariance[:, Effect.INTENSITY, Effect.INTENSITY] += (given.b_variance * chain.var_a / given.stopping_sd**2)[:, 0]
    return mean, covariance
