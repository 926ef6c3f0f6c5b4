"""A ladder of ever finer likelihoods, and the check that says when to climb it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from analysis.parameters import Parameters, evenly_spaced
from analysis.people import People
from analysis.person_posterior import by_person, log_likelihoods, relocate
from analysis.results import Integration
from analysis.summaries import finite
from analysis.types import Floats
from models_stan.layout import Layout
from models_stan.pilot import PILOT_NODES, Pilot, expand
from models_stan.program import Program, StanData
from models_stan.quadrature import Rule, even_rule, gauss_rule, likelihood_data, representatives
from models_stan.whitening import deviation_precision, remainder_data

MOST_LOG_WEIGHT_SD = 0.1
FEWEST_CHECKED, MOST_CHECKED, CHECKED_PEOPLE_DRAWS = 40, 200, 40_000
SIZING_DRAWS = 3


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
    *(Rung(nodes, even=True) for nodes in (40, 80, 160, 320, 640)),
]


class Likelihood:
    """The likelihood that Stan samples with, at its current rung."""

    def __init__(self, program: Program, layout: Layout, people: People, pilot: Pilot) -> None:
        self._program, self._layout, self._people, self._pilot = program, layout, people, pilot
        # The fewer the people, the further each one's posterior moves between draws.
        self._step = 0 if len(people) > 600 else 2 if len(people) > 150 else 4 if len(people) > 40 else 5
        self._low, self._high = np.full(len(people), np.inf), np.full(len(people), -np.inf)
        self._rule = self._lay_rule()

    def data(self) -> StanData:
        pilot, rule = self._pilot, self._rule
        data = likelihood_data(self._layout, rule, pilot.parameters)
        if len(rule.people) == len(self._people) and rule.nodes.at.shape[1] >= PILOT_NODES:
            return data | remainder_data()
        coarse = expand(self._program, self._layout, rule, pilot.quadratic.centre, pilot.tau)
        return data | remainder_data(pilot.quadratic, coarse)

    def check(self, draws: Parameters, sampled: Floats, tick: Callable[[], None], share: float = 1) -> Integration:
        """Compare the sampled log likelihood with everyone's exact one, re-centred at each of some draws.

        Their difference is the log importance weight between the two posteriors. Its SD bounds how far
        any posterior mean is off, in posterior SDs.
        """
        count = share * np.clip(CHECKED_PEOPLE_DRAWS / len(self._people), FEWEST_CHECKED, MOST_CHECKED)
        log_weights = []
        for draw in evenly_spaced(len(draws), round(count)):
            tick()
            with np.errstate(all="ignore"):  # a weight that is not finite fails the check
                grids = relocate(self._layout.model, self._pilot.grids, draws[draw])
                log_weights.append(log_likelihoods(grids).sum() - sampled[draw])
                low, high = by_person(grids, [np.column_stack(grid.span()) for grid in grids]).T
            self._low, self._high = np.fmin(self._low, low), np.fmax(self._high, high)
        with np.errstate(invalid="ignore"):
            spread = np.std(log_weights, ddof=1)
        return Integration(
            passed=bool(spread <= MOST_LOG_WEIGHT_SD),
            log_weight_sd=finite(spread),
            draws_checked=len(log_weights),
            nodes=self._rule.nodes.at.shape[1],
            participants_summed=len(self._rule.people),
        )

    def refine(self) -> bool:
        """Climb a rung, if there is one."""
        if self._step + 1 == len(LADDER):
            return False
        self._step += 1
        self._rule = self._lay_rule()
        return True

    def _lay_rule(self) -> Rule:
        rung, pilot, people, model = LADDER[self._step], self._pilot, self._people, self._layout.model
        if rung.even:
            return even_rule(people, self._low, self._high, rung.nodes)
        rule = gauss_rule(model, people, pilot.parameters, pilot.grids, rung.nodes)
        total = rung.people_per_study * (self._layout.studies + 4)
        if total > 0.8 * len(people):
            return rule
        chosen, weight = representatives(people, self._sizes(), round(total))
        return Rule(people[chosen], weight, rule.nodes.rows(chosen), rule.log_weight[chosen])

    def _sizes(self) -> Floats:
        """How far each person's log likelihood is from a quadratic: its third difference across the posterior."""
        pilot, layout = self._pilot, self._layout
        precision = pilot.quadratic.information + np.diag(deviation_precision(layout, pilot.tau))
        curvatures, axes = np.linalg.eigh(precision)
        scores = np.random.default_rng(0).normal(size=(SIZING_DRAWS, layout.size))
        # The symmetric root, which does not depend on the signs that the eigenvectors came with.
        directions = scores @ (axes / np.sqrt(np.maximum(np.abs(curvatures), 1))) @ axes.T

        def at(step: Floats) -> Floats:
            parameters = layout.parameters(pilot.quadratic.centre + step, pilot.tau)
            return log_likelihoods(relocate(layout.model, pilot.grids, parameters))

        thirds = [at(1.5 * step) - 3 * at(0.5 * step) + 3 * at(-0.5 * step) - at(-1.5 * step) for step in directions]
        size = np.sqrt(np.mean(np.square(thirds), axis=0))
        study = self._people.study
        return size + 0.3 * (np.bincount(study, size) / np.bincount(study))[study] + 1e-12
