"""How a spec says which answers a fit takes, and how they are cleaned."""

import operator
from typing import Annotated, Any, Literal, Self

import polars as pl
from pydantic import BeforeValidator, ConfigDict, Discriminator, Field, Tag, model_validator

from demandpool.errors import InputError, listing
from demandpool.labels import as_label, as_labels, find
from demandpool.types import TAG, Name, Positive, Strict

BOUNDS = {"at_least": operator.ge, "at_most": operator.le, "above": operator.gt, "below": operator.lt}

Value = float | Name
AfterFirstZero = Literal["drop_answers", "exclude_person", "stop_after_last_purchase"]


class Match(Strict):
    """A test of a column's value. Every bound that is given must hold, and a blank meets none."""

    one_of: list[Value] | None = Field(None, min_length=1, max_length=1000)
    at_least: float | None = None
    at_most: float | None = None
    above: float | None = None
    below: float | None = None

    @model_validator(mode="after")
    def _tests_something(self) -> Self:
        if not self.model_dump(exclude_none=True):
            raise ValueError("give one_of, at_least, at_most, above or below")
        return self


def _as_match(value: Any) -> Any:
    return value if isinstance(value, dict | Match) else {"one_of": value if isinstance(value, list) else [value]}


ShortMatch = Annotated[Match, BeforeValidator(_as_match, json_schema_input_type=Match | Value | list[Value])]


class NamedPerson(Strict):
    id: Value
    study: Value | None = Field(None, description="Needed where several studies have this id.")


class Token(Strict):
    """What a recorded spec has in place of an id. Only with the fit's own data does it name anyone."""

    model_config = ConfigDict(frozen=True)

    token: str = Field(pattern="^[0-9a-f]{24}$")


def _as_person(given: Any) -> Any:
    """A number is taken as its text, since a float would round a long id."""
    if isinstance(given, NamedPerson | Token):
        return given
    fields = given if isinstance(given, dict) else {"id": given}
    return {name: str(value) if isinstance(value, int) else value for name, value in fields.items()}


def _person_tag(given: Any) -> str:
    return f"{TAG}token" if "token" in dict(given) else f"{TAG}id"


Excluded = Annotated[
    Annotated[NamedPerson, Tag(f"{TAG}id")] | Annotated[Token, Tag(f"{TAG}token")],
    Discriminator(_person_tag),
    BeforeValidator(_as_person, json_schema_input_type=NamedPerson | Token | Value),
]


class Thresholds(Strict):
    """Of Stein's (2015) criteria for systematic responding. Null turns a criterion off."""

    trend: float | None = Field(0.025, description="The least fall in log consumption per unit of log price.")
    bounce: float | None = Field(0.1, ge=0, le=1, description="The greatest share of steps at which it jumps up.")
    reversals: int | None = Field(0, ge=0, le=1000, description="The most purchases that may follow a run of zeros.")
    zeros_before_reversal: int = Field(2, ge=1, le=10, description="How long such a run is.")

    @model_validator(mode="after")
    def _tests_something(self) -> Self:
        if self.trend is self.bounce is self.reversals is None:
            raise ValueError('keep at least one criterion; with "screening": "flag" they leave nobody out')
        return self


STEINS = Thresholds()


class Choice(Strict):
    """Which answers a fit takes, and how they are cleaned."""

    where: dict[Name, ShortMatch] = Field({}, max_length=30, description="Keep only the rows that match.")
    max_price: Positive | None = Field(None, description="Leave out answers at higher prices.")
    screening: Literal["flag", "exclude"] = Field("flag", description="What to do with unsystematic responders.")
    screening_thresholds: Thresholds = STEINS
    exclude: list[Excluded] = Field([], max_length=10_000, description="People to leave out: ids, or {study, id}.")
    max_quantity: Positive | None = Field(None, description="A cap: higher answers become this.")
    winsorize: float | None = Field(
        None,
        ge=2,
        le=100,
        description="In SDs, such as 3.29. An answer further above its study's mean at that price becomes the "
        "highest one that is not.",
    )


def matches(values: pl.Series, match: Match, field: str, must_occur: bool = True) -> pl.Series:
    """Whether each value meets the test; null where it is blank."""
    met = values.is_not_null()
    if match.one_of is not None:
        labels = as_labels(values)
        known = labels.drop_nulls().unique().sort().to_list()
        wanted = [find(as_label(value), known) for value in match.one_of]
        if must_occur and None in wanted:
            raise InputError(
                f"No row has {as_label(match.one_of[wanted.index(None)])!r} as its {values.name!r}. "
                f"The values there are {listing(known)}.",
                field=field,
            )
        met &= labels.is_in([label for label in wanted if label is not None])
    for name, compare in BOUNDS.items():
        if (bound := getattr(match, name)) is not None:
            met &= compare(as_numbers(values, field), bound)
    return pl.select(pl.when(values.is_not_null()).then(met)).to_series()


def as_numbers(values: pl.Series, field: str) -> pl.Series:
    numbers = values.cast(pl.Float64, strict=False)
    text = values.filter(values.is_not_null() & ~numbers.is_finite().fill_null(False))
    if len(text):
        raise InputError(
            f"Column {values.name!r} holds text among its numbers: {listing(text.unique().sort())}. "
            "Correct these, or declare them as missing codes when the file is read.",
            field=field,
        )
    return numbers
