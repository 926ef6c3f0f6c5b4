"""How long a warm-up and how short a step the chains get. They start bold, and take more care when that fails."""

import math
from dataclasses import dataclass, replace
from typing import Any

from demandpool.stan.diagnostics import too_divergent
from demandpool.stan.program import Tuning
from demandpool.verdict import Diagnostics

# The first trusts the whitening, and tunes only the step size.
WARM_UPS: list[dict[str, Any]] = [
    {"iter_warmup": 40, "adapt_delta": 0.8},
    {"iter_warmup": 250, "adapt_delta": 0.9},
    {"iter_warmup": 500, "adapt_delta": 0.97},
    {"iter_warmup": 700, "adapt_delta": 0.995},
]
NORMAL_STEP_SIZE, NORMAL_TREE_DEPTH, NORMAL_STRETCH = 0.5, 2, 1.3
PATH_WITH_PERSON_EFFECTS = 1.4  # in posterior SDs
SHORTER_STEPS, SHORTEST_STEP = 0.6, 0.04
SLOW_MIXING = 0.05  # effective draws per draw


@dataclass
class Care:
    level: int  # a place in WARM_UPS
    person_effects: bool  # are sampled
    spreads: bool  # between-study SDs, or the SD of a, are

    def warm_up(self) -> dict[str, Any]:
        if self.person_effects and not self.level:  # a few people's posteriors end in walls
            return WARM_UPS[0] | {"adapt_delta": 0.9}
        return WARM_UPS[self.level]

    def paths(self, tuning: Tuning) -> tuple[Tuning, int | None]:
        """The tuning to sample with after a warm-up, and the most doublings of a path."""
        if self.level:
            return tuning, None
        if self.person_effects:  # in so many dimensions a full turn buys more than is needed
            return tuning, math.ceil(math.log2(1 + PATH_WITH_PERSON_EFFECTS / tuning.step_size))
        # With no spreads, a long step means a normal posterior, which three longer steps cross as well as seven.
        if not self.spreads and tuning.step_size > NORMAL_STEP_SIZE:
            return replace(tuning, step_size=NORMAL_STRETCH * tuning.step_size), NORMAL_TREE_DEPTH
        return tuning, None

    def shorter_steps(self, tuning: Tuning, found: Diagnostics) -> Tuning | None:
        """Where person effects diverge the whitening is seldom at fault, so no long warm-up is called for."""
        shorter = replace(tuning, step_size=SHORTER_STEPS * tuning.step_size)
        worth_trying = self.person_effects and not self.level and shorter.step_size >= SHORTEST_STEP
        return shorter if worth_trying and too_divergent(found.divergences, found.draws) else None

    def take_more(self, found: Diagnostics) -> bool:
        """Mend what more draws would not. True if the chains must start again."""
        slow = self.level == 0 and (found.min_ess_bulk or 0) < SLOW_MIXING * found.draws
        more = (slow or too_divergent(found.divergences, found.draws)) and self.level + 1 < len(WARM_UPS)
        self.level += more
        return more
