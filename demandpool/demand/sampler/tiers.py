"""How many nodes each person gets. Most people's answers pin their alpha down, and a few nodes serve."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import logsumexp

from demandpool.demand.model.people import People
from demandpool.demand.model.person_posterior import log_density, rows_at_draws
from demandpool.demand.sampler.exact import Exact
from demandpool.demand.sampler.layout import Layout
from demandpool.demand.sampler.pilot import Pilot
from demandpool.demand.sampler.quadrature import Rule, even_rule, gauss_rule
from demandpool.types import Floats, Ints

GAUSS_ROWS, EVEN_ROWS = [1, 2, 3, 5], [10, 20, 40, 80, 160]
ROWS = [*GAUSS_ROWS, *EVEN_ROWS]  # by tier
MANY_PEOPLE = 2000
SUM_ROOM = 5  # the remainder mends part of the error that people have in common
ONE_PERSONS_SHARE = 15  # one person's error can be far larger in other draws
EXACT_WITHIN = 1e-5  # closer than this, the exact likelihood is no judge


@dataclass(frozen=True)
class Tiers:
    layout: Layout
    people: People
    pilot: Pilot
    exact: Exact | None = None  # which even nodes need for their range

    def nodes(self, tier: int) -> int:
        return ROWS[tier] * (3 if len(self.people) > MANY_PEOPLE else 4)

    def rule(self, tiers: Ints, weights: Floats) -> Rule:
        """For the people whose weight is not 0."""
        groups = {tier: np.flatnonzero((tiers == tier) & (weights > 0)) for tier in np.unique(tiers[weights > 0])}
        parts = [replace(self._lay(who, tier), person_weight=weights[who]) for tier, who in groups.items()]
        return Rule.in_rows(parts, self.nodes(0))

    def raised(self, tiers: Ints, weights: Floats, allowed: float, highest: int) -> tuple[Ints, float]:
        """Raise the worst people's tiers until the errors are within `allowed`. Also gives the SD of their sum."""
        assert self.exact
        tiers, errors, changed = tiers.copy(), np.zeros(self.exact.of_people.shape), weights > 0
        while changed.any():
            for tier in np.unique(tiers[changed]):
                who = np.flatnonzero(changed & (tiers == tier))
                errors[who] = weights[who, None] * self._errors(who, tier)
            own = errors.std(axis=1)
            order = np.argsort(own, kind="stable")
            order = order[(tiers[order] < min(highest, len(ROWS) - 1)) & (own[order] > EXACT_WITHIN)]
            so_far = np.maximum(
                np.sqrt((own[order] ** 2).cumsum()), errors[order].cumsum(axis=0).std(axis=1) / SUM_ROOM
            )
            changed = np.zeros(len(tiers), bool)
            if len(order) and so_far[-1] > allowed:  # some is left for those who are raised
                changed[order[np.maximum.accumulate(so_far) > 0.7 * allowed]] = True
            changed[order[own[order] > allowed / ONE_PERSONS_SHARE]] = True
            tiers += changed
        return tiers, float(errors.sum(axis=0).std())

    def _lay(self, who: Ints, tier: int) -> Rule:
        model, at, people = self.layout.model, self.pilot.parameters, self.people[who]
        if tier >= len(GAUSS_ROWS) and self.exact:
            return even_rule(
                model, people, at, self.exact.low[who].min(axis=1), self.exact.high[who].max(axis=1), self.nodes(tier)
            )
        grids = [grid.rows(rows) for grid in self.pilot.grids if (rows := np.isin(grid.members, who)).any()]
        return gauss_rule(model, people, at, grids, self.nodes(tier))

    def _errors(self, who: Ints, tier: int) -> Floats:
        assert self.exact
        model, draws = self.layout.model, self.layout.parameters(self.exact.x, self.pilot.tau)
        with np.errstate(all="ignore"):
            rule, errors = self._lay(who, tier), self.exact.of_people[who]
            for rows, people in rows_at_draws(model, rule.people, draws):
                terms = rule.log_weight[rows] + log_density(model, people, draws, rule.nodes.rows(rows))
                errors[rows, people.draw] -= logsumexp(terms, axis=1)
        return np.where(np.isfinite(errors), errors, 1e6 * np.arange(errors.shape[1]))
