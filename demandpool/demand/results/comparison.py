"""Which of several fits of the same answers predicts a new participant best."""

from typing import NamedTuple

import numpy as np
from pydantic import BaseModel, Field

from demandpool.demand.results.schema import DemandResult, Loo
from demandpool.errors import InputError
from demandpool.labels import counted
from demandpool.types import Floats

MOST_FITS = 20
CLEAR_SES, CLEAR_DIFFERENCE = 2, 4


class Candidate(NamedTuple):
    name: str
    result: DemandResult
    elpd: Floats  # of each row of participants: a person's is on their first task, and NaN on any others


class Ranked(BaseModel):
    fit: str
    covariates: list[str]
    cessation: str
    loo: Loo
    elpd_difference: float = Field(description="From the best fit's.")
    se_difference: float
    dic: float | None
    dic_difference: float | None = Field(description="From that of the fit that is best by LOO.")


class Ranking(BaseModel):
    fits: list[Ranked] = Field(description="The best first.")
    statements: list[str]


def compare(candidates: list[Candidate]) -> Ranking:
    candidates = [each._replace(elpd=each.elpd[~np.isnan(each.elpd)]) for each in candidates]
    first = candidates[0]
    for name, result, elpd in candidates:
        if result.loo is None or result.loo.elpd is None:
            raise InputError(f"Fit {name} has no leave-one-out figures. Run it again.", field="fit")
        if result.answers_hash != first.result.answers_hash:
            used = [
                f"{each.ledger.used.answers:,} of {each.ledger.used.participants:,}" for each in (first.result, result)
            ]
            raise InputError(
                f"Fits {first.name} and {name} are of different data ({used[0]} people's answers, and {used[1]}), so "
                "they cannot be compared. They need the same files, `where`, `max_price`, `screening` and "
                "`after_first_zero`, and no blanks in a covariate that only one of them uses.",
                field="fit",
            )
        if len(elpd) != result.ledger.used.participants:
            raise InputError(f"Some of the people in fit {name} have been deleted. Run it again.", field="fit")
    ordered = sorted(candidates, key=lambda candidate: -candidate.elpd.sum())
    ranked = [_ranked(each, ordered[0]) for each in ordered]
    statements = [_verdict(ranked[0], each) for each in ranked[1:]]
    statements += [
        f"In fit {each.fit}, the terms of {counted(each.loo.unreliable, 'person', 'people')} "
        "are unreliable, so influential are they. That tends to flatter it."
        for each in ranked
        if each.loo.unreliable
    ]
    return Ranking(fits=ranked, statements=statements)


def _ranked(candidate: Candidate, best: Candidate) -> Ranked:
    result, difference = candidate.result, candidate.elpd - best.elpd
    dic, best_dic = result.dic.dic, best.result.dic.dic
    return Ranked(
        fit=candidate.name,
        covariates=[covariate.name for covariate in result.spec.covariates],
        cessation=result.spec.cessation,
        loo=result.loo,
        elpd_difference=difference.sum(),
        se_difference=np.sqrt(len(difference) * difference.var()),
        dic=dic,
        dic_difference=None if dic is None or best_dic is None else dic - best_dic,
    )


def _verdict(best: Ranked, other: Ranked) -> str:
    gap = f"{abs(other.elpd_difference):,.1f} in elpd, with a standard error of {other.se_difference:,.1f}"
    if -other.elpd_difference > max(CLEAR_DIFFERENCE, CLEAR_SES * other.se_difference):
        return f"Fit {best.fit} predicts new participants better than fit {other.fit}: by {gap}."
    return f"The data do not clearly tell fit {best.fit} from fit {other.fit}: they differ by {gap}."
