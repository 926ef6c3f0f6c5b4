"""What a user asks of classic fits, and what they report."""

from typing import Annotated, Literal, get_args

from pydantic import BaseModel, Field

from demandpool.data.choice import Choice
from demandpool.data.descriptives import Descriptives, OwnRecord
from demandpool.data.ledger import Condition, Ledger
from demandpool.types import Name
from demandpool.verdict import Verdict

Equation = Literal["exponential", "exponentiated", "simplified"]
PersistencePart = Literal["bp0", "pmax", "omax", "alpha"]
Method = Literal["mean", "pooled"]
Shared = Literal["alpha", "q0"]
METHODS: tuple[Method, ...] = get_args(Method)
SHARED: tuple[Shared, ...] = get_args(Shared)
LEAST_K, MOST_K = 0.05, 50
FEWEST_IN_A_GROUP = 3  # a curve of fewer would be little more than one person's


class ClassicSpec(Choice):
    """Least-squares curves for each person, and for each study's means and pooled answers, under each condition."""

    kind: Literal["classic"] = "classic"
    equation: Equation = Field("exponentiated", description="Koffarnus's; or Hursh and Silberberg's; or with no k.")
    k: Annotated[float, Field(ge=LEAST_K, le=MOST_K)] | Literal["range", "shared", "fitted"] = Field(
        2.0, description="A number; from the range of the means; one for all, fitted; or fitted for each."
    )
    group_by: Name | None = Field(None, description="A column whose levels get group curves, instead of the studies.")
    persistence: list[PersistencePart] = Field(
        ["bp0", "pmax", "omax", "alpha"], min_length=2, max_length=4, description="What persistence is the mean of."
    )
    interval: float = Field(0.95, ge=0.5, le=0.999)
    seed: int = Field(1, ge=0, lt=2**32, description="Has no effect: nothing here is random.")
    deadline_seconds: float = Field(1800, ge=1, le=86_400)


class ClassicCurve(BaseModel):
    converged: bool
    reason: str | None = Field(description="Why there is no curve, or no Pmax.")
    n: int = Field(description="The points fitted.")
    q0: float | None
    q0_se: float | None
    q0_lower: float | None
    q0_upper: float | None
    alpha: float | None
    alpha_se: float | None
    alpha_lower: float | None
    alpha_upper: float | None
    k: float | None
    k_se: float | None = Field(description="Where k is fitted for each.")
    alpha_star: float | None = Field(description="Alpha freed of k: -alpha / ln(1 - 1 / (k ln 10)).")
    alpha_star_se: float | None
    r_squared: float | None
    residual_squares: float | None
    residual_sd: float | None
    pmax: float | None = Field(description="Exact, and never cut off at the top price.")
    omax: float | None
    pmax_beyond_prices: bool | None
    pmax_approximate: float | None = Field(description="Hursh's (0.083 k + 0.65) / (Q0 alpha k^1.5).")
    omax_approximate: float | None
    essential_value: float | None


class _Person(BaseModel):
    study: str
    id: str
    condition: Condition = None


class ClassicPerson(OwnRecord, ClassicCurve, _Person):
    amplitude: float | None = Field(description="Their observed intensity, as a z score.")
    persistence: float | None


class _Group(BaseModel):
    group: str | None = Field(description="Null for everyone.")
    condition: Condition = Field(description="Null where the fit's tasks do not differ in one.")
    method: Method
    participants: int
    tasks: int


class ClassicGroup(ClassicCurve, _Group):
    pass


class SharingTest(BaseModel):
    """The extra-sum-of-squares F test of one value for several group curves. It takes their points as independent."""

    parameter: Shared
    among: Literal["conditions", "groups"]
    group: str | None = Field(description="Among conditions: whose curves they are, or null for everyone's.")
    condition: Condition = Field(description="Among groups: the one that the curves are under.")
    method: Method
    curves: list[str] = Field(description="The conditions or groups compared: those that have a curve.")
    shared: float = Field(description="The one value that fits them best.")
    f: float | None
    df: int
    residual_df: int
    p: float | None


class Unfitted(BaseModel):
    reason: str
    participants: int
    tasks: int


class ClassicResult(BaseModel):
    kind: Literal["classic"] = "classic"
    k: float | None = Field(description="Where it is the same for all.")
    groups: list[ClassicGroup]
    tests: list[SharingTest]
    fitted: int = Field(description="How many tasks, one per person and condition, have a curve.")
    unfitted: list[Unfitted]
    diagnostics: Verdict
    notes: list[str]
    units: dict[str, str]
    ledger: Ledger
    descriptives: Descriptives | None = Field(None, description="Null in fits from 0.2.")
    spec: ClassicSpec
    data_hash: str
    versions: dict[str, str]
