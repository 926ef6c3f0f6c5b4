"""Draw new outcomes for a sample's own design."""

from dataclasses import replace

import numpy as np

from demandpool.combined.sample import CombinedSample
from demandpool.types import Floats


def simulate(sample: CombinedSample, point: Floats, random: np.random.Generator) -> tuple[CombinedSample, Floats]:
    """The sample with outcomes from its model at `point`, and its subjects' true effects in the data's units."""
    model, rows = sample.model, sample.rows
    u = random.standard_normal((len(rows.sizes), model.effects))
    base, loadings = model.predictor(rows, point)
    outcomes = model.kernel(rows.outcomes, point).draw(base + (loadings * u[rows.subject]).sum(axis=1), random)[0]
    x = rows.x.copy()
    # Only the last column has the time in it.
    x[:, -1] += (outcomes.log_time - rows.outcomes.log_time) * model.rho_scale
    effects = u @ (sample.coding.effect_basis() @ model.split(point)[2]).T
    return replace(sample, rows=replace(rows, x=x, outcomes=outcomes)), effects
