"""Find how what people answered departs from the model: in each study, and then at each level of a covariate."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from demandpool.demand.model.sample import Sample
from demandpool.demand.results.departures import draw_departures
from demandpool.demand.results.gaps import CurveGaps, Gaps, MedianGaps, Resampling
from demandpool.demand.results.market.anchored import Anchored, Departure
from demandpool.types import Floats, Ints


class Anchors(NamedTuple):
    """Draws of how one curve, or the two medians, depart from the model's."""

    grid: Floats  # log prices, or 0 and 1 for the medians
    of_levels: Floats  # (draws, studies + 2, grid): each study, the population and a new study
    of_terms: Floats  # (draws, terms, grid): per unit of each term, from the mean of those averaged over

    def departure(self, level: int, change_in_terms: Floats) -> Departure:
        return Departure(self.grid, self.of_levels[:, level] + change_in_terms @ self.of_terms)


def anchor(resampling: Resampling) -> dict[Anchored, Anchors]:
    """What too few people speak to gets no anchors."""
    gaps: dict[Anchored, Gaps] = {"stopped": CurveGaps(resampling, "stopped")}
    if not resampling.sample.model.stopping_only:
        gaps["medians"] = MedianGaps(resampling)
        if resampling.sample.model.alpha_link == "log":
            gaps["quantity"] = CurveGaps(resampling, "quantity")
    return {name: anchors for name, each in gaps.items() if (anchors := _anchors(resampling, each))}


def _anchors(resampling: Resampling, gaps: Gaps) -> Anchors | None:
    sample, random = resampling.sample, resampling.random
    study, centred = sample.people.study, sample.people.centred_by_study()
    of_studies = [gaps.of(np.flatnonzero(study == index))[0] for index in range(len(sample.model.studies))]
    if not any(gap.draws.size for gap in of_studies):
        return None
    of_levels = draw_departures(of_studies, gaps.grid, random)
    if len(of_studies) == 1:  # the population is that study
        of_levels[:, -2] = of_levels[:, 0]

    of_terms = np.zeros((len(of_levels), len(sample.model.terms), len(gaps.grid)))
    for terms, levels in _levels(sample):
        unexplained, design = [], []
        for members in levels:
            (gap, study_shares), mean_terms = gaps.of(members), centred[members].mean(axis=0)
            by_studies = np.einsum("dkp,pk->dp", of_levels[:, :-2] @ gap.from_grid.T, study_shares)
            unexplained.append(gap._replace(draws=gap.draws - by_studies - mean_terms @ of_terms @ gap.from_grid.T))
            design.append([1, *mean_terms[terms]])
        departures = draw_departures(unexplained, gaps.grid, random)[:, :-2]
        differences = departures - departures.mean(axis=1, keepdims=True)
        of_terms[:, terms] += np.linalg.pinv(design, rtol=1e-6)[1:] @ differences
    return Anchors(gaps.grid, of_levels.astype(np.float32), of_terms.astype(np.float32))


def _levels(sample: Sample) -> Iterator[tuple[list[int], list[Ints]]]:
    """For each covariate that has levels within studies, then each interaction: its terms, and each cell's tasks."""
    model = sample.model
    for names in model.classifications():
        own = {at: term for at, term in enumerate(model.terms) if term.columns <= {*names} and not term.moderator}
        if any(term.columns == {*names} for term in own.values()):
            yield list(own), list(sample.cells(names).values())
