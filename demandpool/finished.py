"""A finished fit, as the API and the command line both hold it to answer questions."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from demandpool.demand.results.participants.scoring import Scorer
from demandpool.demand.results.posterior import Posterior

if TYPE_CHECKING:
    from demandpool.analysis import Analysis


@dataclass(frozen=True)
class FinishedFit:
    """Nothing here concerns a single person. The properties are a demand fit's."""

    document: dict[str, Any]  # the result, of any kind
    stored: bytes  # the draws, in the kind's own format; empty where it has none

    @property
    def analysis(self) -> "Analysis":
        from demandpool.registry import ANALYSES  # whose analyses take a fit

        return ANALYSES[self.document["kind"]]

    @cached_property
    def result(self) -> Any:
        return self.analysis.result.model_validate(self.document)

    @cached_property
    def posterior(self) -> Posterior:
        return Posterior.from_bytes(self.stored)

    @cached_property
    def scorer(self) -> Scorer:
        return Scorer(self.posterior, self.result.spec)
