"""What a fit of the combined model reports. Only `SubjectEstimate` and its parts concern a single person."""

from typing import Literal

from pydantic import BaseModel, Field

from demandpool.combined.spec import CombinedSpec
from demandpool.summaries import ParameterEstimate
from demandpool.verdict import ChainCheck, Verdict


class Estimated(BaseModel):
    estimate: float | None
    se: float | None


class Compared(Estimated):
    """The empirical Bayes estimate, beside a fully Bayesian one."""

    se_plug_in: float | None


class _Effect(BaseModel):
    mean: float
    se: float = Field(description="Allows for the uncertainty of the parameters, as does the interval.")
    lower: float
    upper: float
    se_plug_in: float = Field(description="With the parameters taken as known.")
    empirical_bayes: Compared | None = None


class SubjectEffect(_Effect):
    term: str
    mode: float | None = Field(description="What mixed-model software prints. Null under full Bayes.")
    mode_se: float | None
    mode_se_plug_in: float | None


class ConjugateEffect(_Effect):
    at_mode: float | None = Field(description="With the subject's effects also known, at their mode.")
    se_at_mode: float | None


class ObservationEstimate(BaseModel):
    row: int = Field(description="Its place among the rows of data, from 1.")
    outcome: float
    fitted: float | None = Field(description="Given both effects. For a time, its cumulative hazard.")
    fitted_se: float | None
    theta: ConjugateEffect | None = Field(description="Null with no conjugate effect, or where it is not identified.")
    log_cpo: float | None = Field(description="Log probability or density, given the subject's other rows.")
    upper_tail: float = Field(description="The chance of a larger outcome given the other rows; half of a tie counts.")
    residual: float = Field(description="A randomised quantile residual: standard normal if the model holds.")
    p_value: float
    p_adjusted: float = Field(description="By Holm's method, over all observations.")
    outlier: bool


class SubjectEstimate(BaseModel):
    study: str | None
    id: str | None
    log_likelihood: float | None
    effects: list[SubjectEffect]
    z: float | None = Field(description="The effect over its sampling SD; with a slope, the like distance from 0.")
    p_value: float | None
    p_adjusted: float | None = Field(description="By Holm's method, over all subjects.")
    outlier: bool
    observations: list[ObservationEstimate]


class NestedModel(BaseModel):
    model: str
    log_likelihood: float
    parameters: int
    aic: float
    bic: float = Field(description="With the number of subjects as the sample size.")
    reduces_to: str | None = Field(description="The simpler model on whose boundary the maximum lies.")
    maxima: list[float] = Field(description="The log-likelihood at each different end of the searches, best first.")
    converged: bool


class RatioTest(BaseModel):
    model: str
    against: str
    effect: str = Field(description="What the simpler model lacks.")
    statistic: float
    mixture: dict[int, float] = Field(description="The weight of each chi-square, by its degrees of freedom.")
    p_value: float
    approximate: bool = Field(description="The mixture is a cautious stand-in for the large-sample distribution.")


class MarginalMoments(BaseModel):
    """Over all subjects who have these rows."""

    rows: list[dict[str, float | str]]
    scale: Literal["outcome", "log_time"]
    mean: list[Estimated]
    variance: list[Estimated]
    correlation: list[list[float | None]]
    correlation_se: list[list[float | None]]
    reason: str | None = Field(description="Why some are null.")


class OutlierCounts(BaseModel):
    level: float
    subjects: int
    observations: int
    subjects_judged_by: Literal["chi_square", "simulation"] | None


class Agreement(BaseModel):
    """Empirical Bayes against full Bayes, over all subjects or all observations."""

    effect: str
    count: int
    correlation: float | None
    rms_difference: float
    se_ratio: float = Field(description="The median of the empirical Bayes SE over the posterior SD.")
    se_ratio_plug_in: float = Field(description="The same, for the SE that takes the parameters as known.")


class RowCounts(BaseModel):
    subjects: int
    rows: int


class RowsLeftOut(RowCounts):
    """`subjects` counts only those who are wholly out of the fit."""

    reason: str


class RowLedger(BaseModel):
    """What was sent is what was used plus all that was left out."""

    sent: RowCounts
    used: RowCounts
    left_out: list[RowsLeftOut]


class QuadratureCheck(BaseModel):
    passed: bool
    error: float = Field(description="How far a finer and wider rule moves the log-likelihood.")
    most_nodes: int = Field(description="For any one subject.")


class CombinedDiagnostics(Verdict):
    quadrature: QuadratureCheck | None = Field(description="Null with no normal effect to integrate out.")
    sampler: ChainCheck | None = Field(description="Null under maximum likelihood.")


class CombinedResult(BaseModel):
    kind: Literal["combined"] = "combined"
    method: Literal["ml", "bayes"]
    model: str = Field(description="What the estimates are of: a simpler model where the maximum is on a boundary.")
    on_boundary: bool = Field(description="Whether the maximum of the likelihood is, under either method.")
    parameters: list[ParameterEstimate] = Field(
        description="Under maximum likelihood, `mean` and `median` are the estimate and `sd` is its standard error."
    )
    log_likelihood: float = Field(description="At its maximum, with all constants, under either method.")
    models: list[NestedModel]
    tests: list[RatioTest]
    moments: list[MarginalMoments]
    outliers: OutlierCounts
    ml_parameters: list[ParameterEstimate] | None = Field(description="Under full Bayes, for comparison.")
    comparison: list[Agreement] | None
    diagnostics: CombinedDiagnostics
    notes: list[str]
    ledger: RowLedger
    spec: CombinedSpec = Field(description="With every default filled in.")
    seed: int
    data_hash: str
    versions: dict[str, str]


class OutcomeProbability(BaseModel):
    """Their standard errors come from the uncertainty of the parameters."""

    value: float
    exactly: Estimated | None = Field(description="Null for a time.")
    at_most: Estimated
    above: Estimated


class Forecast(BaseModel):
    """One future response."""

    row: int = Field(description="Its place in `future`, from 1.")
    study: str | None
    id: str | None
    rows_observed: int = Field(description="How many of the subject's rows it rests on; 0 for a new subject.")
    mean: float | None = Field(description="For a binary outcome, the chance of a success.")
    mean_se: float | None = Field(description="Of `mean` as an estimate of this subject's own expected response.")
    sd: float | None = Field(description="Of the response, as are the next three.")
    median: float | None
    lower: float | None
    upper: float | None
    probabilities: list[OutcomeProbability]
