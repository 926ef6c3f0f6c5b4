"""Whether a fit of any kind can be trusted, as its result says it."""

from typing import Literal

from pydantic import BaseModel, Field

MOST_R_HAT, LEAST_ESS, MOST_DIVERGENT_SHARE = 1.01, 400, 0.001


class Integration(BaseModel):
    """How far the likelihood that was sampled is from the exact one, over the draws."""

    passed: bool
    log_weight_sd: float | None = Field(description="Bounds the error of any posterior mean, in posterior SDs.")
    draws_checked: int
    nodes: int = Field(description="The most that any one person has.")
    participants_summed: int = Field(description="The others enter through a quadratic; the check covers everyone.")


class Verdict(BaseModel):
    converged: bool
    problems: list[str]


class ChainCheck(BaseModel):
    max_r_hat: float | None
    min_ess_bulk: float | None
    min_ess_tail: float | None
    divergences: int
    chains: int
    draws: int = Field(description="Over all chains.")


class Diagnostics(ChainCheck, Verdict):
    method: Literal["collapsed", "direct"] = Field(description="Whether person effects were integrated out or sampled.")
    integration: Integration | None = Field(description="Null where they were sampled.")
