"""How many nodes each person gets. Most people's answers pin their alpha down, and a few nodes serve."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import logsumexp

from demandpool.demand.model.people import People
from demandpool.demand.model.person_posterior import log_density, nodes_at_draws
from demandpool.demand.sampler.exact import Exact
from demandpool.demand.sampler.layout import VectorLayout
from demandpool.demand.sampler.pilot import Pilot
from demandpool.demand.sampler.quadrature import Rule, even_rule, gauss_rule
from demandpool.types import Floats, Ints

GAUSS_ROWS, EVEN_ROWS = [1, 2, 3, 5], [10, 20, 40, 80, 160]
ROWS = [*GAUSS_ROWS, *EVEN_ROWS]  # by level
MANY_PEOPLE = 2000
SUM_ROOM = 5  # the remainder mends part of the error that people have in common
ONE_PERSONS_SHARE = 15  # one person's error can be far larger in other draws
STRAYING_SDS, SPARE_TAIL = 4, 0.17
EXACT_WITHIN = 1e-5  # closer than this, the exact likelihood is no judge


@dataclass(frozen=True)
class NodeLevels:
    layout: VectorLayout
    people: People
    pilot: Pilot
    exact: Exact | None = None  # which even nodes need for their range

    def nodes(self, level: int) -> int:
        return ROWS[level] * (3 if len(self.people) > MANY_PEOPLE else 4)

    def rule(self, levels: Ints, weights: Floats) -> Rule:
        """For the people whose weight is not 0."""
        groups = {level: np.flatnonzero((levels == level) & (weights > 0)) for level in np.unique(levels[weights > 0])}
        parts = [replace(self._rule_at_level(who, level), person_weight=weights[who]) for level, who in groups.items()]
        return Rule.in_rows(parts, self.nodes(0))

    def raised(self, levels: Ints, weights: Floats, allowed: float, highest: int) -> tuple[Ints, float]:
        """Raise the worst people's levels until the errors are within `allowed`. Also gives the SD of their sum."""
        assert self.exact
        levels, errors, changed = levels.copy(), np.zeros(self.exact.of_people.shape), weights > 0
        while changed.any():
            for level in np.unique(levels[changed]):
                who = np.flatnonzero(changed & (levels == level))
                errors[who] = weights[who, None] * self._errors(who, level)
            error_sds = errors.std(axis=1)
            order = np.argsort(error_sds, kind="stable")
            order = order[(levels[order] < min(highest, len(ROWS) - 1)) & (error_sds[order] > EXACT_WITHIN)]
            so_far = np.maximum(
                np.sqrt((error_sds[order] ** 2).cumsum()), errors[order].cumsum(axis=0).std(axis=1) / SUM_ROOM
            )
            changed = np.zeros(len(levels), bool)
            if len(order) and so_far[-1] > allowed:  # some is left for those who are raised
                changed[order[np.maximum.accumulate(so_far) > 0.7 * allowed]] = True
            changed[order[error_sds[order] > allowed / ONE_PERSONS_SHARE]] = True
            levels += changed
        return levels, float(errors.sum(axis=0).std())

    def _rule_at_level(self, who: Ints, level: int) -> Rule:
        model, at, people = self.layout.model, self.pilot.parameters, self.people[who]
        if level >= len(GAUSS_ROWS) and self.exact:
            low, high = self.exact.low[who], self.exact.high[who]
            if model.repeated:  # a person's effects will stray further than in these few draws, but the tails are spare
                low, high = low + SPARE_TAIL * (high - low), high - SPARE_TAIL * (high - low)
                low = np.c_[low, low.mean(axis=1) - STRAYING_SDS * low.std(axis=1)]
                high = np.c_[high, high.mean(axis=1) + STRAYING_SDS * high.std(axis=1)]
            return even_rule(model, people, at, low.min(axis=1), high.max(axis=1), self.nodes(level))
        grids = [grid.rows(rows) for grid in self.pilot.grids if (rows := np.isin(grid.members, who)).any()]
        return gauss_rule(model, people, at, grids, self.nodes(level))

    def _errors(self, who: Ints, level: int) -> Floats:
        assert self.exact
        model, draws = self.layout.model, self.pilot.at(self.layout, self.exact.x)
        with np.errstate(all="ignore"):
            rule, errors = self._rule_at_level(who, level), self.exact.of_people[who]
            for rows, people, nodes in nodes_at_draws(model, rule.people, rule.nodes, draws):
                terms = rule.log_weight[rows] + log_density(model, people, draws, nodes)
                errors[rows, people.draw] -= logsumexp(terms, axis=1)
        return np.where(np.isfinite(errors), errors, 1e6 * np.arange(errors.shape[1]))
