"""A fit's draws, with all that is needed to answer questions from them, and their stored form."""

import io
import json
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import get_args

import numpy as np
from pydantic import BaseModel

from demandpool.data.cleaning import Ceilings
from demandpool.demand.model.parameters import Parameters, evenly_spaced
from demandpool.demand.model.sample import Sample
from demandpool.demand.model.structure import DemandModel
from demandpool.demand.results.anchoring import Anchors, anchor
from demandpool.demand.results.gaps import Resampling
from demandpool.demand.results.grouping import group_people
from demandpool.demand.results.market import Groups
from demandpool.demand.results.market.anchored import Anchored
from demandpool.types import Floats, Ints
from demandpool.upgrades import POSTERIOR_FORMAT, upgrade_posterior

PersonWeights = Callable[[Ints, np.random.Generator], Floats]  # changes to them, as (people, the draws given)


def anchored_draws(total: int) -> Ints:
    return evenly_spaced(total, 1000)


class PosteriorHeader(BaseModel):
    format: int = POSTERIOR_FORMAT
    model: DemandModel
    chains: int
    interval: float
    ceilings: list[Ceilings] = []  # of winsorising, for scoring new people alike


@dataclass(frozen=True)
class Posterior:
    header: PosteriorHeader
    draws: Parameters  # one chain after another
    new_study: Floats  # (draws, families): the values of a study not yet run
    groups: list[Groups]  # the model's features, of each study's people and then of everyone
    statistics: dict[str, Floats]  # the sampler's own
    anchors: dict[Anchored, Anchors] = field(default_factory=dict)  # of a robust fit, in the draws `anchored_draws`

    @classmethod
    def of(
        cls, sample: Sample, draws: Parameters, statistics: dict[str, Floats], weights: PersonWeights | None = None
    ) -> "Posterior":
        model, people, spec = sample.model, sample.people, sample.spec
        new_study = draws.population.copy()
        new_study[:, model.varying] += draws.tau * np.random.default_rng([spec.seed, 1]).normal(size=draws.tau.shape)
        features = sample.features()
        groups = [
            group_people(model, draws, draws.studies[:, k], features[people.study == k], model.market_prices(k))
            for k in range(len(model.studies))
        ]
        groups.append(group_people(model, draws, draws.population, features, model.market_prices()))
        header = PosteriorHeader(
            model=model, chains=spec.sampler.chains, interval=spec.interval, ceilings=sample.selection.ceilings
        )
        if weights is None:
            return cls(header, draws, new_study, groups, statistics)
        kept, random = anchored_draws(len(draws)), np.random.default_rng([spec.seed, 3])
        anchors = anchor(Resampling(sample, draws[kept], weights(kept, random)[people.person], random))
        return cls(header, draws, new_study, groups, statistics, anchors)

    @property
    def model(self) -> DemandModel:
        return self.header.model

    def thinned(self, count: int) -> Ints:
        """Up to `count` draws that stand for all: evenly through the order of their likelihood, where that is known."""
        total = len(self.draws)
        order = np.argsort(self.statistics.get("log_likelihood", np.arange(total)), axis=None, kind="stable")
        return np.sort(order[((np.arange(count := min(count, total)) + 0.5) * total / count).astype(int)])

    def to_bytes(self) -> bytes:
        arrays = {
            "header": np.frombuffer(self.header.model_dump_json().encode(), np.uint8),
            "new_study": self.new_study,
        }
        arrays |= {f"draws/{name}": values for name, values in self.draws.arrays().items()}
        arrays |= {f"statistics/{name}": values for name, values in self.statistics.items()}
        for index, groups in enumerate(self.groups):
            arrays |= {f"groups{index}/{name}": values for name, values in groups._asdict().items()}
        for anchored, anchors in self.anchors.items():
            arrays |= {f"anchors of {anchored}/{name}": values for name, values in anchors._asdict().items()}
        buffer = io.BytesIO()
        np.savez_compressed(buffer, allow_pickle=False, **arrays)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, stored: bytes) -> "Posterior":
        with np.load(io.BytesIO(stored)) as file:
            arrays = dict(file)
        header = PosteriorHeader(**upgrade_posterior(json.loads(arrays.pop("header").tobytes()), arrays))

        def folder(name: str) -> dict[str, Floats]:
            return {key.removeprefix(f"{name}/"): arrays[key] for key in arrays if key.startswith(f"{name}/")}

        groups = [Groups(**folder(f"groups{index}")) for index in range(len(header.model.studies) + 1)]
        anchors = {each: Anchors(**found) for each in get_args(Anchored) if (found := folder(f"anchors of {each}"))}
        return cls(header, Parameters(**folder("draws")), arrays["new_study"], groups, folder("statistics"), anchors)
