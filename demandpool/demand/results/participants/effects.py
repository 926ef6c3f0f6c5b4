"""Draws of each person's own curve, given their answers and allowing for the uncertainty of the parameters."""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from demandpool.demand.model.consumption_likelihood import Nodes, PersonParameters, consumption_part
from demandpool.demand.model.equation import DemandCurve
from demandpool.demand.model.parameters import Parameters
from demandpool.demand.model.person_posterior import Grid, across_draws
from demandpool.demand.model.stopping_likelihood import LIKELIHOODS
from demandpool.demand.model.structure import DemandModel, Effect
from demandpool.numerics.gridded import place_on_grid
from demandpool.types import Floats

SAMPLES = 512
LATTICE = np.array([1, 123, 221])  # the generator that spreads 512 points most evenly through a cube


class Effects(NamedTuple):
    """Each is (people, samples), with the samples of one draw of the parameters side by side."""

    intensity: Floats  # were they buying
    alpha: Floats
    delta: Floats
    shape: Floats
    first_peak: Floats  # the price, were they buying; NaN where spending has none
    breakpoint: Floats
    distance: Floats  # of their three effects from 0, squared, in the population's SDs

    @classmethod
    def of(cls, model: DemandModel, own: PersonParameters, c: Floats, b_rest: Floats, stopping: Floats) -> "Effects":
        """From c, the part of b that c does not explain, and x'beta + a."""
        chain = own.chain
        a_rest = stopping - own.shift[:, [Effect.STOPPING]] - chain.a_on_c * c - chain.a_on_b * b_rest
        alpha, delta = model.alpha(own.mean_alpha[:, None] + c), model.delta(own.values)
        return cls(
            np.exp(own.mean_log_intensity[:, None] + chain.b_on_c * c + b_rest),
            alpha,
            np.broadcast_to(delta[:, None], c.shape),
            np.broadcast_to(own.shape, c.shape),
            DemandCurve(alpha, delta[:, None], shape=own.shape).pmax(),
            model.price_at_threshold(own.values, -stopping),
            c**2 / chain.var_c + b_rest**2 / chain.var_b + a_rest**2 / chain.var_a,
        )

    @property
    def curve(self) -> DemandCurve:
        return DemandCurve(self.alpha, self.delta, self.intensity, self.shape)

    def peaks(self, lowest: Floats, highest: Floats) -> tuple[Floats, Floats]:
        """Pmax and Omax within these prices."""
        return self.curve.highest_spending(self.first_peak, self.breakpoint, lowest, highest)

    def as_answered(self, last_purchase: Floats, first_zero: Floats) -> "Effects":
        """A hazard has no latent breakpoint: people stop where they did. It speaks only of those who never did."""
        later = np.maximum(self.breakpoint, np.nextafter(last_purchase, np.inf)[:, None])
        return self._replace(breakpoint=np.where(np.isnan(first_zero)[:, None], later, first_zero[:, None]))


def draw_effects(model: DemandModel, home: list[Grid], draws: Parameters) -> tuple[Effects, Floats]:
    """Also each person's log likelihood in each draw. Everyone gets the same lattice, so nothing is left to chance."""
    count, each = sum(len(grid.people) for grid in home), SAMPLES // len(draws)
    points = (np.arange(each * len(draws))[:, None] * LATTICE + 0.5) / SAMPLES % 1
    shares = points.reshape(each, len(draws), 3).T
    found, log_likelihood = np.empty((len(Effects._fields), count, len(draws), each)), np.empty((count, len(draws)))
    with np.errstate(over="ignore", invalid="ignore"):  # absurd answers give estimates that are not finite
        for grid in across_draws(model, home, draws):
            place = grid.members, grid.people.draw
            log_likelihood[place] = grid.integral()[0]
            for values, drawn in zip(found, effects_at(model, grid, draws, shares[:, grid.people.draw]), strict=True):
                values[place] = drawn
    return Effects(*found.reshape(len(found), count, -1)), log_likelihood


def effects_at(model: DemandModel, grid: Grid, draws: Parameters, shares: Floats) -> Effects:
    """At these shares of their posterior: alpha from its grid, then stopping given alpha, then intensity given both."""
    people, own = grid.people, PersonParameters.of(grid.people, draws)
    at = grid.nodes.at[:, :1] + grid.step[:, None] * place_on_grid(grid.log_density, shares[0])
    given = consumption_part(model, people, own, Nodes.of(model, people, at, draws.shape))
    stopping = LIKELIHOODS[model.cessation](model, people, draws, own, given).quantiles(shares[1])
    slope = own.chain.a_on_b * given.b_variance / given.stopping_sd**2
    b_sd = np.sqrt(given.b_variance * own.chain.var_a) / given.stopping_sd
    b_rest = given.b_mean + slope * (stopping - given.stopping_mean) + b_sd * ndtri(shares[2])
    effects = Effects.of(model, own, at - own.mean_alpha[:, None], b_rest, stopping)
    if model.stopping.depends_on_price_list:
        return effects.as_answered(people.last_purchase, people.first_zero)
    return effects
