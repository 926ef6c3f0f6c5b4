"""Sample until the chains can be trusted, or time is up. Each model says only what to try next."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from typing import Protocol, TypeVar

from demandpool.deadline import DeadlineError, check_deadline
from demandpool.stan.program import Chains
from demandpool.types import Progress
from demandpool.verdict import Verdict


class WithDiagnostics(Protocol):
    @property
    def diagnostics(self) -> Verdict: ...


Attempt = TypeVar("Attempt", bound=WithDiagnostics)


def until_converged(
    attempts: Callable[[Progress], Generator[Attempt, None, None]], progress: Progress, deadline: float
) -> Attempt:
    """The first attempt that converges, or else the last one before the deadline, a Unix time."""

    def report(stage: str, share: float) -> None:
        progress(stage, share)
        check_deadline(deadline, "there were any draws")

    latest = None
    try:
        with closing(attempts(report)) as made:
            for latest in made:
                if latest.diagnostics.converged:
                    break
    except DeadlineError:
        if latest is None:
            raise
    assert latest
    return latest


def ever_longer(
    chains: Chains, carry_on: Callable[[Chains, int], Chains], growth: float, most: int
) -> Iterator[Chains]:
    """The chains, and then again with the share `growth` added to their draws, until they have `most` each."""
    yield chains
    while more := min(round(growth * len(chains)), most - len(chains)):
        yield (chains := chains.followed_by(carry_on(chains, more)))
