"""Ladders of ever finer likelihoods, and the check that says when to climb them."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from analysis.parameters import evenly_spaced
from analysis.people import People
from analysis.person_posterior import by_person, log_likelihoods, relocate
from analysis.results import Integration
from analysis.summaries import finite
from analysis.types import Floats, Ints
from models_stan.layout import step_share
from models_stan.pilot import PILOT_HAZARD_LEVEL, PILOT_NODES, Pilot, expand
from models_stan.prior_table import PriorTable
from models_stan.program import Program, StanData
from models_stan.quadrature import HAZARD_MEANS, Rule, even_rule, gauss_rule, representatives, with_hazard_rule
from models_stan.stan_data import collapsed_data, remainder_data
from models_stan.whitening import whitening_data

MOST_LOG_WEIGHT_SD = 0.1
AIMED_LOG_WEIGHT_SD = 0.06  # when refining, since the next check has other draws
GROSS_LOG_WEIGHT_SD, HARMLESS_LOG_WEIGHT_SD = 5, 0.01
FEWEST_CHECKED, MOST_CHECKED, CHECKED_PEOPLE_DRAWS = 40, 200, 40_000
SIZING_DRAWS = 3
FEWER_NODES = [9, 6, 4, 3, 2]


class Rung(NamedTuple):
    nodes: int
    people_per_study: float = np.inf  # counting four studies more, for the shared parameters
    even: bool = False


LADDER = [
    Rung(4, 70),
    Rung(5, 140),
    Rung(6, 300),
    Rung(7, 700),
    Rung(9),
    Rung(14),
    Rung(22),
    *(Rung(nodes, even=True) for nodes in (40, 80, 160, 320, 640)),
]


class Exact(NamedTuple):
    """Some draws with everyone's log likelihood, each from grids laid for that draw."""

    which: Ints
    x: Floats
    log_likelihood: Floats
    low: Floats  # of each person's alpha, over these draws
    high: Floats


def exact_at(priors: PriorTable, pilot: Pilot, x: Floats, tick: Callable[[], None], share: float = 1) -> Exact:
    layout, people = priors.layout, sum(len(grid.people) for grid in pilot.grids)
    count = share * np.clip(CHECKED_PEOPLE_DRAWS / people, FEWEST_CHECKED, MOST_CHECKED)
    which, totals = evenly_spaced(len(x), round(count)), []
    lowest, highest = np.full(people, np.inf), np.full(people, -np.inf)
    for draw in which:
        tick()
        with np.errstate(all="ignore"):  # a total that is not finite fails the check
            grids = relocate(layout.model, pilot.grids, layout.parameters(x[draw], pilot.tau))
            totals.append(log_likelihoods(grids).sum())
            low, high = by_person(grids, [np.column_stack(grid.span()) for grid in grids]).T
        lowest, highest = np.fmin(lowest, low), np.fmax(highest, high)
    return Exact(which, x[which], np.array(totals), lowest, highest)


def _spread(differences: Floats) -> float:
    return float(np.std(differences, ddof=1)) if np.isfinite(differences).all() else np.inf


class Likelihood:
    """The likelihood that Stan samples with: a rung for alpha and people, and a level for the hazard."""

    def __init__(self, program: Program, priors: PriorTable, people: People, pilot: Pilot, quantiles: Floats) -> None:
        self._program, self._priors, self._people, self._pilot = program, priors, people, pilot
        # The fewer the people, the further each one's posterior moves between draws.
        self._step = 0 if len(people) > 600 else 2 if len(people) > 150 else 4 if len(people) > 40 else 5
        self._level, self._dropped = 0, False
        self._rule = self._lay_rule(LADDER[self._step], None)
        likely = np.tile(pilot.likelihood.centre, (2, 1))
        if priors.layout.model.hazard:  # chains run to where a grid is too coarse, so it must serve a range of SDs
            likely[:, priors.layout.shared - 1] = step_share(quantiles[-1, [1, -2]])
        self.data = self._data(self._rule, self._level, likely)

    def check(self, exact: Exact, sampled: Floats) -> Integration:
        """Compare the sampled log likelihood with the exact one.

        Their difference is the log importance weight between the two posteriors. Its SD bounds how far
        any posterior mean is off, in posterior SDs.
        """
        spread = _spread(exact.log_likelihood - sampled[exact.which])
        return Integration(
            passed=spread <= MOST_LOG_WEIGHT_SD,
            log_weight_sd=finite(spread),
            draws_checked=len(exact.which),
            nodes=self._rule.nodes.at.shape[1],
            participants_summed=len(self._rule.people),
        )

    def refine(self, exact: Exact, sampled: Floats, tick: Callable[[], None]) -> bool:
        """Climb until the likelihood would serve for the draws that failed. False if no rung is left."""
        usable = np.isfinite(exact.log_likelihood)  # a poor rule can lead chains to absurd values
        if usable.sum() < len(usable) / 2:
            return False
        exact = exact._replace(
            which=exact.which[usable], x=exact.x[usable], log_likelihood=exact.log_likelihood[usable]
        )
        current, climbed = self._at(self.data, exact.x), False
        # Stan's density holds some priors too, which are the same under every rule.
        wanted = exact.log_likelihood + current - sampled[exact.which]
        # After so gross an error the draws say little of the posterior: climb once, and sample again.
        enough = np.inf if _spread(wanted - current) > GROSS_LOG_WEIGHT_SD else AIMED_LOG_WEIGHT_SD
        while _spread(wanted - current) > enough or not climbed:
            tick()
            if self._priors.layout.model.hazard and self._level + 1 < len(HAZARD_MEANS):
                finer = self._at(data := self._data(self._rule, self._level + 1, exact.x), exact.x)
                if _spread(finer - current) > min(AIMED_LOG_WEIGHT_SD / 2, _spread(wanted - finer)):
                    self.data, self._level, current, climbed = data, self._level + 1, finer, True
                    continue
            if self._step + 1 == len(LADDER):
                return climbed and _spread(wanted - current) <= MOST_LOG_WEIGHT_SD
            self._step += 1
            self._rule = self._lay_rule(LADDER[self._step], exact)
            self.data, climbed = self._data(self._rule, self._level, exact.x), True
            current = self._at(self.data, exact.x)
        return True

    def drop_needless_nodes(self, exact: Exact) -> None:
        """Where people's answers pin their alphas down, two or three nodes serve. Tried only once."""
        rung = LADDER[self._step]
        if rung.even or self._dropped:
            return
        self._dropped, current = True, self._at(self.data, exact.x)
        for nodes in (count for count in FEWER_NODES if count < rung.nodes):
            rule = self._lay_rule(rung._replace(nodes=nodes), exact)
            data = self._data(rule, self._level, exact.x)
            if _spread(self._at(data, exact.x) - current) > HARMLESS_LOG_WEIGHT_SD:
                return
            self._rule, self.data = rule, data

    def _at(self, data: StanData, x: Floats) -> Floats:
        self._program.load(data | whitening_data(self._priors))
        return self._program.gradients(x)[0]

    def _data(self, rule: Rule, level: int, x: Floats) -> StanData:
        pilot, layout = self._pilot, self._priors.layout
        rule = with_hazard_rule(layout.model, rule, pilot.parameters, level, layout.parameters(x, pilot.tau))
        data = collapsed_data(self._priors, rule, pilot.parameters)
        as_fine_as_pilot = rule.nodes.at.shape[1] >= PILOT_NODES and (not rule.hazard or level >= PILOT_HAZARD_LEVEL)
        if len(rule.people) == len(self._people) and as_fine_as_pilot:
            return data
        coarse = expand(self._program, self._priors, rule, pilot.likelihood.centre, pilot.tau)
        return data | remainder_data(pilot.likelihood, coarse) if np.isfinite(coarse.information).all() else data

    def _lay_rule(self, rung: Rung, exact: Exact | None) -> Rule:
        pilot, people, layout = self._pilot, self._people, self._priors.layout
        if rung.even and exact is not None:
            return even_rule(layout.model, people, exact.low, exact.high, rung.nodes)
        rule = gauss_rule(layout.model, people, pilot.parameters, pilot.grids, rung.nodes)
        total = rung.people_per_study * (layout.studies + 4)
        if total > 0.8 * len(people):
            return rule
        chosen, weight = representatives(people, self._sizes, round(total))
        nodes, log_weight = rule.nodes.rows(chosen), rule.log_weight[chosen]
        return replace(rule, people=people[chosen], person_weight=weight, nodes=nodes, log_weight=log_weight)

    @cached_property
    def _sizes(self) -> Floats:
        """How far each person's log likelihood is from a quadratic: its third difference across the posterior."""
        pilot, layout, centre = self._pilot, self._priors.layout, self._pilot.likelihood.centre
        curvatures, axes = np.linalg.eigh((pilot.likelihood + self._priors.normal_parts(centre, pilot.tau)).information)
        scores = np.random.default_rng(0).normal(size=(SIZING_DRAWS, layout.size))
        # The symmetric root, which does not depend on the signs that the eigenvectors came with.
        directions = scores @ (axes / np.sqrt(np.maximum(np.abs(curvatures), 1))) @ axes.T

        def at(step: Floats) -> Floats:
            return log_likelihoods(relocate(layout.model, pilot.grids, layout.parameters(centre + step, pilot.tau)))

        thirds = [at(1.5 * step) - 3 * at(0.5 * step) + 3 * at(-0.5 * step) - at(-1.5 * step) for step in directions]
        size = np.nan_to_num(np.sqrt(np.mean(np.square(thirds), axis=0)))
        study = self._people.study
        return size + 0.3 * (np.bincount(study, size) / np.bincount(study))[study] + 1e-12
