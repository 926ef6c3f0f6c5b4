"""What is reported of one person."""

from pydantic import BaseModel, Field

from demandpool.data.descriptives import OwnRecord
from demandpool.data.ledger import Condition
from demandpool.summaries import Band, Summary


class PersonIndex(Summary):
    percentile: float | None = Field(None, description="Of the median, among the population's people.")


class PersonCurves(BaseModel):
    prices: list[float]
    consumption: Band = Field(description="0 once they have stopped.")
    expenditure: Band
    stopped: list[float] = Field(description="The probability that they have stopped by each price.")


class PersonEstimate(OwnRecord, BaseModel):
    study: str | None = Field(description="Null for a new study.")
    id: str | None
    condition: Condition = None
    reason: str | None = Field(None, description="Why there are no estimates.")
    intensity: PersonIndex | None = Field(None, description="Consumption when free; 0 if they would not take any.")
    alpha: PersonIndex | None = None
    pmax: PersonIndex | None = Field(None, description="Where they spend most, up to their breakpoint.")
    omax: PersonIndex | None = None
    breakpoint: PersonIndex | None = None
    pmax_at_edge: bool | None = Field(None, description="Their spending is likely still rising at the top price asked.")
    pmax_at_breakpoint: bool | None = Field(None, description="It is likely still rising when they stop.")
    breakpoint_beyond_prices: bool | None = None
    outlying: bool | None = None
    outlier_probability: float | None = Field(None, description="Of someone as unusual, given everyone else.")
    outlying_prices: list[float] = Field([], description="Where an answer is outlying.")
    bought_after_zero: bool | None = Field(None, description="If so, `after_first_zero` left out some answers.")
    lapse_prices: list[float] = Field([], description="Where they answered 0 before their last purchase.")
    prices: list[float] = Field([], description="Of the answers used.")
    quantities: list[float] = []
    answer_probabilities: list[float | None] = Field(
        [], description="Of a purchase as far from what their other answers predict."
    )
    terms: dict[str, float] = Field({}, description="Their covariates, as the model's terms less any centre.")
    elpd: float | None = Field(
        None, description="In a fit: their leave-one-out log predictive density, of all their tasks, on the first."
    )
    curves: PersonCurves | None = Field(None, description="Where prices were asked for.")
