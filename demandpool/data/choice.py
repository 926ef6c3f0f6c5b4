"""How a spec says which rows a fit takes: tests of a column's values."""

import operator
from typing import Annotated, Any, Literal, Self

import polars as pl
from pydantic import BeforeValidator, Field, model_validator

from demandpool.errors import InputError, listing
from demandpool.labels import as_label, as_labels, find
from demandpool.types import Name, Positive, Strict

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


class Choice(Strict):
    """Which answers a fit takes."""

    where: dict[Name, ShortMatch] = Field({}, max_length=30, description="Keep only the rows that match.")
    max_price: Positive | None = Field(None, description="Leave out answers at higher prices.")
    screening: Literal["flag", "exclude"] = Field("flag", description="What to do with unsystematic responders.")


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
