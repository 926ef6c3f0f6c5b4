"""What a dataset holds: by study, and by person."""

from typing import Literal

import polars as pl
from pydantic import BaseModel, Field

from demandpool.data.blank_codes import code_warning, undeclared_codes
from demandpool.data.dataset import STUDY_ORDER, Dataset, long_form
from demandpool.data.intake.read import FileReading
from demandpool.data.observed import observe
from demandpool.data.plausibility import doubts
from demandpool.data.pooling_notes import pooling_notes
from demandpool.labels import as_label, counted, find

EXTREME_TIMES_INTENSITY = 10
FEWEST_FOR_MEDIAN = 5  # that of fewer would give someone's answer away
MOST_LEVELS_SHOWN = 20


class CovariateReport(BaseModel):
    name: str
    kind: Literal["numeric", "categorical"]
    blanks: int
    distinct: int = Field(description="How many different values it has.")
    lowest: float | None = None
    highest: float | None = None
    levels: list[str] | None = Field(None, description="Null if over 20, or if stored only because of `keep`.")

    @property
    def values(self) -> str:
        if self.lowest is not None and self.highest is not None:
            return " to ".join(dict.fromkeys(as_label(float(f"{end:.6g}")) for end in (self.lowest, self.highest)))
        return ", ".join(self.levels or [counted(self.distinct, "value")])

    def __str__(self) -> str:
        blanks = f", with {self.blanks:,} blank" if self.blanks else ""
        return f"{self.name} ({self.values}{blanks})"


class StudyReport(BaseModel):
    study: str
    participants: int
    series: int = Field(description="One per person and condition. The counts of screening are of these.")
    prices: list[float]
    answers: int = Field(description="Blanks included.")
    blanks: int
    zero_share: float | None
    purchases_after_first_zero: int
    systematic: int = Field(description="How many pass all three screening criteria.")
    fail_trend: int
    fail_bounce: int
    fail_reversals: int
    extreme_above: float | None = Field(
        description="Ten times the study's median positive intensity; null for fewer than 5 series."
    )
    extreme_answers: int


class ParticipantReport(BaseModel):
    study: str
    id: str
    condition: dict[str, float | str | None] | None
    n_prices: int
    intensity: float | None = Field(description="The answer at the lowest price answered.")
    bp0: float | None = Field(description="The price after the last purchase.")
    bp1: float | None = Field(description="The highest price with a purchase.")
    omax: float | None
    pmax: float | None
    auc: float | None = Field(description="Area under the curve, as a share of price range times largest answer.")
    trend: float | None
    bounces: int | None
    bounce: float | None
    reversals: int | None
    passes_trend: bool | None
    passes_bounce: bool | None
    passes_reversals: bool | None
    systematic: bool
    extreme_answers: int


class Report(BaseModel):
    read: FileReading
    studies: list[StudyReport]
    covariates: list[CovariateReport] = Field([], description="The stored columns that are not conditions.")
    conditions: dict[str, list[float | str]]
    warnings: list[str]


def describe_covariates(dataset: Dataset, reading: FileReading) -> tuple[list[CovariateReport], list[str]]:
    """Each one's range or levels, and warnings of codes for a blank among them."""
    reports, warnings = [], []
    for name, values in dataset.covariates.items():
        if name in dataset.conditions or name == reading.mapping.id:
            continue
        distinct = values.drop_nulls().unique().sort()
        report = CovariateReport(
            name=name, kind=reading.covariates[name], blanks=values.null_count(), distinct=len(distinct)
        )
        reports.append(report)
        shown = len(distinct) > 0 and not find(name, reading.mapping.keep)
        if values.dtype == pl.String:
            report.levels = distinct.to_list() if shown and len(distinct) <= MOST_LEVELS_SHOWN else None
            continue
        if shown:
            report.lowest, report.highest = distinct[0], distinct[-1]
        if codes := undeclared_codes(distinct, dataset.real):
            warnings.append(code_warning(name, codes))
    return reports, warnings


def describe(dataset: Dataset, reading: FileReading) -> tuple[Report, pl.DataFrame]:
    """The report, which carries nobody's answers, and the rows of ParticipantReport."""
    series, quantity = dataset.series, pl.col("quantity")
    observed = observe(series)
    usual = pl.col("intensity").filter(pl.col("intensity") > 0).median()
    observed = observed.with_columns(extreme_above=EXTREME_TIMES_INTENSITY * usual.over("study"))
    answers = long_form(series)
    counts = (
        answers.with_columns(limit=observed["extreme_above"].gather(answers["series"]))
        .group_by("series", maintain_order=True)
        .agg(
            answers=pl.len(),
            zeros=(quantity == 0).sum(),
            extreme_answers=(quantity > pl.col("limit")).sum(),
            first_zero=pl.when(quantity == 0).then("price").min(),
        )
    )
    again = answers.filter(quantity > 0, pl.col("price") > counts["first_zero"].gather(answers["series"]))
    people = observed.hstack(counts.drop("series", "first_zero"))
    studies = people.group_by("study", maintain_order=True).agg(
        pl.sum("answers", "systematic", "extreme_answers"),
        pl.when(pl.len() >= FEWEST_FOR_MEDIAN).then(pl.first("extreme_above")).alias("extreme_above"),
        participants=pl.n_unique("id"),
        series=pl.len(),
        blanks=pl.sum("answers") - pl.sum("n_prices"),
        zero_share=(pl.sum("zeros") / pl.sum("n_prices")).fill_nan(None),
        **{f"fail_{name}": pl.col(f"passes_{name}").not_().sum() for name in ("trend", "bounce", "reversals")},
    )
    prices = dict(
        series.select("study", "prices")
        .unique()
        .explode("prices")
        .group_by("study")
        .agg(pl.col("prices").unique().sort())
        .rows()
    )
    purchases = dict(series["study"].gather(again["series"]).value_counts().rows())
    conditions = {name: dataset.covariates[name] for name in dataset.conditions}
    covariates, warnings = describe_covariates(dataset, reading)
    warnings += pooling_notes(series, dataset.covariates)
    warnings += doubts(series, falling=dataset.product is None)
    report = Report(
        read=reading,
        studies=[
            StudyReport(**row, prices=prices[row["study"]], purchases_after_first_zero=purchases.get(row["study"], 0))
            for row in studies.sort(STUDY_ORDER, "study").to_dicts()
        ],
        conditions={name: values.drop_nulls().unique().sort().to_list() for name, values in conditions.items()},
        covariates=covariates,
        warnings=warnings,
    )
    condition = pl.DataFrame(conditions).to_struct() if conditions else None
    return report, people.with_columns(condition=condition).select(*ParticipantReport.model_fields)
