"""What a fit reports."""

from typing import Literal, get_args

from pydantic import BaseModel, Field

from demandpool.data.descriptives import Descriptives
from demandpool.data.ledger import Ledger
from demandpool.demand.model.spec import DemandSpec
from demandpool.demand.model.structure import Study
from demandpool.summaries import Band, Labelled, ParameterEstimate, Summary, finite
from demandpool.verdict import Diagnostics

Level = Literal["population", "study", "new_study"]
LEVELS: tuple[Level, ...] = get_args(Level)
NEARLY_ALL = 0.9  # have stopped, where a typical buyer stands for few
FEW_BUYERS = "fewer than a tenth of people still buy"


class Setting(BaseModel):
    """The covariate values that a curve or an index is for."""

    given: dict[str, float | str] = Field(description="Fixed by the request, for everyone.")
    typical: dict[str, float] = Field(description="Each term's value for the typical person; a level's is its share.")
    averaged_over: str = Field(description="Whose covariates, where none are given, averages over people use.")
    beyond_sample: list[str] = Field(description="Given covariates whose values lie outside the sample's range.")
    price_list: list[float] | None = Field(
        None, description="Under the hazard form: the questionnaire that people stop on."
    )


class Place(BaseModel):
    level: Level
    study: str | None
    setting: Setting


class IndexEstimate(Summary, Labelled):
    level: Level
    defined_share: float = Field(description="The share of draws in which it exists. Under 0.95 the estimate is null.")
    reason: str | None = Field(None, description="Why the estimate is null.")
    beyond_prices: bool = Field(False, description="The estimate rests on prices that were not asked.")
    stopped_at_pmax: Summary | None = Field(None, description="For pmax: the share of people who have stopped by then.")
    setting: Setting


class Curves(Place):
    prices: list[float]
    beyond_prices: list[bool] = Field(description="Which prices lie outside those asked.")
    few_buyers: list[bool] = Field(description=f"At which prices {FEW_BUYERS}.")
    consumption: Band | None = Field(None, description="Of a typical person who still buys; so too the next two.")
    expenditure: Band | None = None
    elasticity: Band | None = None
    stopped: Band | None = Field(None, description="The share of people who have stopped by this price.")
    mean_consumption: Band | None = Field(None, description="Per person, counting those who have stopped as 0.")
    mean_expenditure: Band | None = None
    market_elasticity: Band | None = Field(None, description="Of mean_consumption: the sum of the next two.")
    market_elasticity_stopping: Band | None = None
    market_elasticity_buying_less: Band | None = None
    reason: str | None = Field(None, description="Why some or all curves are null.")


class Dic(BaseModel):
    """The deviance information criterion, on the likelihood with the person effects integrated out."""

    dic: float | None
    mean_deviance: float | None
    effective_parameters: float | None

    @classmethod
    def of(cls, mean: float, at_middle: float) -> "Dic":
        """From the log likelihood's mean over the draws, and its value at their middle."""
        effective = 2 * (at_middle - mean)
        return cls(
            dic=finite(effective - 2 * mean), mean_deviance=finite(-2 * mean), effective_parameters=finite(effective)
        )


class Loo(BaseModel):
    """Leave-one-participant-out cross-validation, on the same likelihood. A higher `elpd` is better."""

    elpd: float | None
    se: float | None
    effective_parameters: float | None
    unreliable: int = Field(description="People whose Pareto k is too high for their term to be trusted.")


class Heterogeneity(Labelled):
    between_study_sd: Summary
    share_of_variance: Summary | None = Field(description="Of that between studies and between people together.")
    population: Summary
    new_study: Summary = Field(description="Its interval is the prediction interval.")


class ObservedCurve(BaseModel):
    people: list[int] = Field(description="Behind each point. Points with fewer than 5 are null.")
    observed: list[float | None]


class ObservedSubgroup(BaseModel):
    """The answers of everyone with one level of a covariate."""

    covariate: str
    value: float | str
    prices: list[float]
    stopped: ObservedCurve
    consumption: ObservedCurve
    mean_consumption: ObservedCurve


class CheckedCurve(ObservedCurve):
    predicted: Band = Field(description="For new samples of the same size, covariates and blanks.")
    disagrees: list[bool] = Field(description="By more than chance, allowing for how many points there are.")


class MissedStep(BaseModel):
    """A relative change in mean consumption between neighbouring prices, too far from the model's for chance."""

    from_price: float
    to_price: float
    observed: float
    predicted: float


class Check(BaseModel):
    passed: bool
    prices: list[float]
    stopped: CheckedCurve
    consumption: CheckedCurve = Field(description="The geometric mean among those who still buy.")
    mean_consumption: CheckedCurve | None = Field(
        None, description="Per person, with zeros; null where only 1 to 4 buy. A normal alpha has no such mean."
    )
    missed_steps: list[MissedStep] = []


class StudyCheck(Check):
    study: str


class Checks(BaseModel):
    passed: bool
    statements: list[str]
    studies: list[StudyCheck]
    together: Check | None = Field(description="Of two or more studies: at each price, all those that asked it.")
    subgroups: list[ObservedSubgroup]


class Sensitivity(Labelled):
    term: str | None = None
    prior: float = Field(
        description="How far the posterior moves as the priors are raised to a power; 0.05 is notable."
    )
    likelihood: float | None = Field(description="The same for the likelihood.")
    shift: float = Field(description="Of the mean, in posterior SDs, were the priors twice as strong.")
    finding: Literal["prior and data disagree", "rests on the prior", "sensitive to the prior"] | None


class Outliers(BaseModel):
    participants: int = Field(description="With a task that is outlying.")
    tasks: int
    answers: int


class DemandResult(BaseModel):
    kind: Literal["demand"] = "demand"
    parameters: list[ParameterEstimate]
    indices: list[IndexEstimate]
    subgroups: list[IndexEstimate] = Field(
        description="The population's typical person, for each combination of the categorical covariates."
    )
    heterogeneity: list[Heterogeneity] = []
    checks: Checks | None = Field(None, description="Observed against predicted.")
    outliers: Outliers | None = None
    prior_sensitivity: list[Sensitivity] = []
    loo: Loo | None = None
    dic: Dic
    diagnostics: Diagnostics
    notes: list[str]
    studies: list[Study]
    covariate_centres: dict[str, float] = Field(description="Intercepts are at these values and at reference levels.")
    units: dict[str, str]
    ledger: Ledger
    descriptives: Descriptives | None = Field(None, description="Null in fits from 0.2.")
    spec: DemandSpec = Field(description="With every default filled in.")
    seed: int
    data_hash: str
    answers_hash: str | None = Field(None, description="Of the answers used. Fits can be compared where it is equal.")
    versions: dict[str, str]
