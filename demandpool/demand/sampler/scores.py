"""The slope of each task's log likelihood in the entries of `x`."""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.special import softmax

from demandpool.demand.model.parameters import Parameters
from demandpool.demand.model.person_posterior import Grid, log_density
from demandpool.demand.sampler.layout import VectorLayout
from demandpool.types import Floats, Ints

DIFFERENCE = 1e-5


def nudged(layout: VectorLayout, x: Floats, parameters: Callable[[Floats], Parameters]) -> dict[int, Parameters]:
    """For each shared entry that is not a covariate's effect. Nudging a population value nudges every study's."""
    entries = [*range(layout.families), *range(layout.families + len(layout.effects), layout.shared)]
    return {entry: parameters(x + DIFFERENCE * (np.arange(layout.size) == entry)) for entry in entries}


def task_scores(layout: VectorLayout, grid: Grid, at: dict[int, Parameters]) -> Floats:
    """As (the grid's rows, shared entries)."""
    model, mass = layout.model, softmax(grid.log_density, axis=1)
    scores = np.zeros((len(mass), layout.shared))
    for entry, parameters in at.items():
        if layout.names[entry].startswith("person_"):
            continue
        nodes, before = grid.nodes, grid.log_density
        if layout.names[entry] == "log_shape":  # both from the prices, as the grid's sums may be interpolated
            nodes, usual = (
                nodes.with_shape(model, grid.people, parameters.shape * each) for each in np.exp([0, -DIFFERENCE])
            )
            before = log_density(model, grid.people, parameters, usual)
        with np.errstate(invalid="ignore"):  # far nodes have no density, and no mass
            change = log_density(model, grid.people, parameters, nodes) - before
            scores[:, entry] = np.where(mass > 1e-9, mass * change, 0).sum(axis=1) / DIFFERENCE
    # A covariate's effect moves an intercept.
    for entry, (term, part) in enumerate(layout.effects, start=layout.families):
        scores[:, entry] = (
            scores[:, list(model.intercepts)[part]] * grid.people.covariates[:, term] / layout.term_scale[entry]
        )
    return np.nan_to_num(scores, posinf=0, neginf=0)


def in_own_study(layout: VectorLayout, slopes: Floats, study: Ints) -> sparse.csr_array:
    """From (rows, shared entries) to (rows, x), with the slopes in population values put on the row's own study's."""
    columns = np.tile(np.arange(layout.shared), (len(study), 1))
    columns[:, : layout.varying] += layout.shared + layout.varying * study[:, None]
    rows = np.repeat(np.arange(len(study)), layout.shared)
    return sparse.csr_array((slopes.ravel(), (rows, columns.ravel())), shape=(len(study), layout.size))
