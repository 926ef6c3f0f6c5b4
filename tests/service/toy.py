"""A whole analysis in one file: the mean answer in each study. Run as a script, it is the command with this added."""

from typing import Literal

import polars as pl
from pydantic import BaseModel

from demandpool.analysis import Analysis, Question
from demandpool.cli.main import main
from demandpool.errors import InputError
from demandpool.job import Outcome
from demandpool.registry import register
from demandpool.report.presentation import Presentation
from demandpool.report.table import Table
from demandpool.types import Strict
from demandpool.verdict import Verdict
from demandpool.versions import python_versions


class MeansSpec(Strict):
    kind: Literal["means"] = "means"
    price: float = 0
    seed: int = 1
    deadline_seconds: float = 60


class MeansResult(BaseModel):
    kind: Literal["means"] = "means"
    means: dict[str, float]
    spec: MeansSpec
    diagnostics: Verdict
    versions: dict[str, str]


class StudyValue(BaseModel):
    study: str
    value: float


class StudyValues(BaseModel):
    rows: list[StudyValue]


class Scaled(Question):
    summary = "Each study's mean, multiplied."

    times: float

    def answer(self, fit) -> StudyValues:
        return StudyValues(
            rows=[{"study": name, "value": mean * self.times} for name, mean in fit.parsed.means.items()]
        )


class Gap(Question):
    """It shares its route with the demand model's contrast, but not that one's fields."""

    summary = "Each study's mean, less that of one."

    baseline: str

    def answer(self, fit) -> StudyValues:
        means = fit.parsed.means
        return StudyValues(rows=[{"study": name, "value": mean - means[self.baseline]} for name, mean in means.items()])


def answers_at(datasets, spec):
    answers = pl.concat(each.series for each in datasets).explode("prices", "quantities").filter(prices=spec.price)
    if answers.is_empty():
        raise InputError("Nobody was asked this price.", field="spec.price")
    return answers


def plan(context):
    return [{"study": name} for name in answers_at(context.datasets(), context.spec)["study"].unique().sort()]


def run(context, part):
    mean = answers_at(context.datasets(), context.spec).filter(**part)["quantities"].mean()
    return Outcome(converged=True, result={part["study"]: mean})


def combine(context, outcomes):
    means = {name: mean for outcome in outcomes for name, mean in outcome.result.items()}
    verdict = Verdict(converged=True, problems=[])
    result = MeansResult(means=means, spec=context.spec, diagnostics=verdict, versions=python_versions())
    return Outcome(converged=True, result=result.model_dump())


def means_table(fit):
    return Table("Mean answers", ["Study", "Mean"], [list(pair) for pair in fit.parsed.means.items()])


register(
    Analysis(
        spec=MeansSpec,
        result=MeansResult,
        job=__name__,
        refuse=answers_at,
        questions={"scaled": Scaled, "contrast": Gap},
        presentation=Presentation("Means of the studies", tables={"means": means_table}),
    )
)

if __name__ == "__main__":
    main()
