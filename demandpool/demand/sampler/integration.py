"""The likelihood that Stan samples with, the check of it, and how it is made finer where that fails."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np

from demandpool.demand.model.people import People
from demandpool.demand.model.person_posterior import log_likelihoods, relocate
from demandpool.demand.model.shape_series import ShapeRange
from demandpool.demand.sampler.exact import FEWEST_CHECKED, Exact, exact_at
from demandpool.demand.sampler.layout import step_share
from demandpool.demand.sampler.node_levels import ROWS, NodeLevels
from demandpool.demand.sampler.pilot import Pilot, expand
from demandpool.demand.sampler.prior_table import PriorTable
from demandpool.demand.sampler.quadrature import representatives
from demandpool.demand.sampler.stan_data import collapsed_data, remainder_data
from demandpool.demand.sampler.stopping import stopping_sampler
from demandpool.demand.sampler.whitening import whitening_data
from demandpool.stan.program import Program, StanData
from demandpool.summaries import finite
from demandpool.types import Floats
from demandpool.verdict import Integration

MOST_LOG_WEIGHT_SD = 0.1
AIMED_LOG_WEIGHT_SD = 0.05  # when adapting, since the next check has other draws
GROSS_LOG_WEIGHT_SD = 5
WARM_UP_NODE_ERROR, FIRST_NODE_ERROR, LEAST_NODE_ERROR = 0.1, 0.02, 0.001
PEOPLE_PER_STUDY = [55, 80, 120, 200, 350, 700, np.inf]  # and four studies' more, at least seven in all
SIZING_DRAWS = 3
SHAPE_SDS, LONGEST_SHAPE_REACH = 5.5, 1.5  # how far the polynomials in log shape reach


def _spread(differences: Floats) -> float:
    return float(np.std(differences, ddof=1)) if np.isfinite(differences).all() else np.inf


class Likelihood:
    """Three things can be made finer, each by levels: the people summed, the nodes of each, and the grid of a."""

    def __init__(self, program: Program, priors: PriorTable, people: People, pilot: Pilot, quantiles: Floats) -> None:
        self._program, self._priors, self._people, self._pilot = program, priors, people, pilot
        self._stopping = stopping_sampler(priors.layout.model)
        self._people_level, self._grid_level = 0, 0
        self._node_error, self._adapted = FIRST_NODE_ERROR, False
        # The fewer the people, the further each one's posterior moves between draws.
        self._node_levels = np.full(len(people), sum(len(people) <= size for size in (150, 40, 20)))
        self._weights = self._representatives()
        self._nodes = NodeLevels(priors.layout, people, pilot)
        if pilot.person_effects:
            self._prepare_for_person_effects(pilot.person_effects.potential.size)
        self._rule = self._nodes.rule(self._node_levels, self._weights)
        self._shapes = self._likely_shapes()
        likely = np.tile(pilot.likelihood.centre, (2, 1))
        if priors.layout.has_step_share:  # chains run to where a grid is too coarse, so it must serve a range of SDs
            likely[:, priors.layout.shared - 1] = step_share(quantiles[-1, [1, -2]])
        self.data = self._data(self._grid_level, likely) | (remainder_data() if self._node_levels[0] else {})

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
            nodes=self._nodes.nodes(self._node_levels[self._weights > 0].max()),
            participants_summed=(self._weights > 0).sum(),
        )

    def adapt(self, exact: Exact, sampled: Floats, tick: Callable[[], None]) -> bool:
        """Make it as fine as these draws need, and the first time no finer. False if it cannot be."""
        usable = np.isfinite(exact.log_likelihood)  # a poor rule can lead chains to absurd values
        if usable.sum() < len(usable) / 2:
            return False
        exact = exact.only(usable)
        current, before = self._at(self.data, exact.x), self._setting()
        self._cover_shapes(exact.x)
        # Stan's density holds some priors too, which are the same under every rule.
        wanted = exact.log_likelihood + current - sampled[exact.which]
        error = _spread(wanted - current) if usable.all() else max(_spread(wanted - current), MOST_LOG_WEIGHT_SD * 2)
        # After so gross an error the draws say little of the posterior: go a little finer, and sample again.
        gross, failed = error > GROSS_LOG_WEIGHT_SD, error > MOST_LOG_WEIGHT_SD
        highest = self._node_levels.max() + 2 if gross else len(ROWS)
        if self._adapted:
            self._node_error /= 1 + failed
        elif not gross:
            self._node_levels[:] = 0
        self._adapted = True
        while True:
            tick()
            error, of_nodes = self._choose_nodes(exact, wanted, highest)
            if error <= (np.inf if gross else AIMED_LOG_WEIGHT_SD) and not (failed and self._setting() == before):
                return True
            if not self._tighten(nodes_first=of_nodes > error / 2):
                return error <= MOST_LOG_WEIGHT_SD and not (failed and self._setting() == before)

    def _setting(self) -> tuple[object, ...]:
        """All that adapting can change. Even nodes can move to a new range while their level stays."""
        return int((self._weights > 0).sum()), self._grid_level, self._rule.nodes.at.tobytes(), self._shapes

    def _prepare_for_person_effects(self, count: int) -> None:
        """A task's posterior moves far with them, and too few nodes would make even the warm-up crawl."""
        pilot, layout, random = self._pilot, self._priors.layout, np.random.default_rng(0)
        x = pilot.likelihood.centre + random.normal(size=(FEWEST_CHECKED, layout.size)) @ self._root
        exact = exact_at(layout, pilot, np.c_[x, random.normal(size=(len(x), count))], lambda: None)
        self._nodes = replace(self._nodes, exact=exact.only(np.isfinite(exact.log_likelihood)))
        self._node_levels = self._nodes.raised(self._node_levels, self._weights, WARM_UP_NODE_ERROR, len(ROWS))[0]

    @cached_property
    def _root(self) -> Floats:
        """Of the pilot's covariance. It is the symmetric one, which does not depend on the eigenvectors' signs."""
        pilot = self._pilot
        information = (pilot.likelihood + self._priors.normal_parts(pilot.likelihood.centre, pilot.tau)).information
        curvatures, axes = np.linalg.eigh(information)
        return (axes / np.sqrt(np.maximum(np.abs(curvatures), 1))) @ axes.T

    def _likely_shapes(self) -> ShapeRange | None:
        pilot, layout = self._pilot, self._priors.layout
        if not layout.model.estimates_shape:
            return None
        entry, centre = layout.names.index("log_shape"), pilot.likelihood.centre
        reach = min(SHAPE_SDS * float(np.linalg.norm(self._root[entry])), LONGEST_SHAPE_REACH)
        return ShapeRange.between(centre[entry] - reach, centre[entry] + reach)

    def _cover_shapes(self, x: Floats) -> None:
        """Widen the range if draws come near its ends."""
        if shapes := self._shapes:
            drawn = x[:, self._priors.layout.names.index("log_shape")]
            low, high = drawn.mean() + np.array([-1, 1]) * min((SHAPE_SDS - 1) * drawn.std(), LONGEST_SHAPE_REACH)
            low, high = min(low, drawn.min()), max(high, drawn.max())
            if max(shapes.middle - low, high - shapes.middle) > shapes.reach:
                self._shapes = ShapeRange.between(low - drawn.std(), high + drawn.std())

    def _tighten(self, nodes_first: bool) -> bool:
        if not self._everyone and not (nodes_first and self._node_error > 4 * LEAST_NODE_ERROR):
            self._people_level += 1
            self._weights = self._representatives()
            return True
        self._node_error /= 2
        return self._node_error >= LEAST_NODE_ERROR

    def _choose_nodes(self, exact: Exact, wanted: Floats, highest: int) -> tuple[float, float]:
        """Give everyone their nodes, and a its grid. Returns the error that is left, and the nodes' own."""
        self._nodes = replace(self._nodes, exact=exact)
        self._node_levels, of_nodes = self._nodes.raised(self._node_levels, self._weights, self._node_error, highest)
        self._rule = self._nodes.rule(self._node_levels, self._weights)
        error = self._take_best(self._grid_level, exact.x, wanted)
        while self._grid_level + 1 < self._stopping.grid_levels and error > max(AIMED_LOG_WEIGHT_SD, 2 * of_nodes):
            level, data = self._grid_level, self.data
            finer = self._take_best(level + 1, exact.x, wanted)
            if not (finer < 0.9 * error or self._everyone):  # the representatives are to blame
                self._grid_level, self.data = level, data
                break
            error = finer
        return error, of_nodes

    @property
    def _everyone(self) -> bool:
        return bool((self._weights == 1).all())

    def _take_best(self, level: int, x: Floats, wanted: Floats) -> float:
        """Far from the pilot its quadratic can do harm, so a rule for everyone is also tried without."""
        data = self._data(level, x)
        options = [data | remainder_data(), data] if self._everyone and data["n_remainder"] else [data]
        errors = [_spread(wanted - self._at(each, x)) for each in options]
        best = 0 if errors[0] <= AIMED_LOG_WEIGHT_SD / 2 else int(np.argmin(errors))
        self.data, self._grid_level = options[best], level
        return errors[best]

    def _at(self, data: StanData, x: Floats) -> Floats:
        self._program.load(data | whitening_data(self._priors))
        return self._program.gradients(x)[0]

    def _data(self, level: int, x: Floats) -> StanData:
        pilot, layout = self._pilot, self._priors.layout
        rule = self._stopping.with_grid(
            self._rule, pilot.parameters, level, layout.parameters(x[:, : layout.size], pilot.tau)
        )
        data = collapsed_data(self._priors, rule, pilot.parameters, self._shapes)
        if pilot.person_effects:  # the pilot's quadratic has them integrated out, so it can mend nothing here
            return data | pilot.person_data(rule.people)
        coarse = expand(self._program, self._priors, rule, pilot.likelihood.centre, pilot.tau)
        return data | remainder_data(pilot.likelihood, coarse) if np.isfinite(coarse.information).all() else data

    def _representatives(self) -> Floats:
        """How many people each stands for."""
        count, total = len(self._people), PEOPLE_PER_STUDY[self._people_level] * max(self._priors.layout.studies + 4, 7)
        if total > 0.8 * count or self._pilot.person_effects:
            return np.ones(count)
        chosen, weight = representatives(self._people, self._sizes, round(total))
        return np.bincount(chosen, weight, count).astype(float)

    @cached_property
    def _sizes(self) -> Floats:
        """How far each person's log likelihood is from a quadratic: its third difference across the posterior."""
        pilot, layout, centre = self._pilot, self._priors.layout, self._pilot.likelihood.centre
        directions = np.random.default_rng(0).normal(size=(SIZING_DRAWS, layout.size)) @ self._root

        def at(step: Floats) -> Floats:
            return log_likelihoods(relocate(layout.model, pilot.grids, layout.parameters(centre + step, pilot.tau)))

        thirds = [at(1.5 * step) - 3 * at(0.5 * step) + 3 * at(-0.5 * step) - at(-1.5 * step) for step in directions]
        size = np.nan_to_num(np.sqrt(np.mean(np.square(thirds), axis=0)))
        study = self._people.study
        return size + 0.3 * (np.bincount(study, size) / np.bincount(study))[study] + 1e-12
