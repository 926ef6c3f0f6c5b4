"""What a kind of job is: three plain functions."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from demandpool.data.dataset import Dataset
from demandpool.demand.sampler.sampling import Progress
from demandpool.kinds import Outcome

Part = dict[str, Any]  # as JSON


@dataclass(frozen=True)
class Context:
    spec: Any  # of the kind's own class
    datasets: Callable[[], list[Dataset]]  # called only by the steps that need data
    progress: Progress
    deadline: float  # a Unix time


@dataclass(frozen=True)
class Kind:
    plan: Callable[[Context], list[Part]]
    run: Callable[[Context, Part], Outcome]
    combine: Callable[[Context, list[Outcome]], Outcome]

    @classmethod
    def in_one_part(cls, run: Callable[[Context, Part], Outcome]) -> "Kind":
        return cls(lambda _: [{}], run, lambda _, outcomes: outcomes[0])
