"""Errors whose messages are written for the user."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar, get_origin

from pydantic import BaseModel, TypeAdapter, ValidationError
from typing_extensions import TypeForm

from demandpool.types import TAG
from demandpool_client import DemandpoolError

MOST_LISTED = 8
Model = TypeVar("Model")
Fields = TypeVar("Fields", bound=BaseModel)


class UserError(DemandpoolError):
    """A failure whose message is safe and useful to show."""


class InputError(UserError):
    """Data or settings that cannot be used, and where the cause lies."""

    def __init__(
        self, message: str, *, row: int | None = None, column: str | None = None, field: str | None = None
    ) -> None:
        place = {"row": row, "column": column, "field": field}
        self.place = {name: value for name, value in place.items() if value is not None}
        super().__init__(message, self.place)


class LimitError(InputError):
    """Input past a stated limit."""


class AbsentError(InputError):
    """Something was asked for that this fit does not have."""


class FitError(UserError):
    """A fit that could produce no draws."""


def listing(values: Iterable[Any], quote: Callable[[Any], str] = repr) -> str:
    """Quote the first few of some values, for a message."""
    every = list(values)
    rest = len(every) - MOST_LISTED
    return ", ".join(map(quote, every[:MOST_LISTED])) + (f" and {rest} more" if rest > 0 else "") or "none"


def one_of(known: Mapping[str, Model], name: str, refusal: str) -> Model:
    if name not in known:
        raise AbsentError(f"{refusal} It has {', '.join(known) or 'none'}.")
    return known[name]


def invalid_fields(errors: Iterable[Mapping[str, Any]]) -> InputError:
    """Word pydantic's errors without repeating the input, which may be someone's answers."""
    found = [
        (
            ".".join(step for step in map(str, error["loc"]) if not step.startswith(TAG)),
            error["msg"].removeprefix("Value error, "),
        )
        for error in errors
    ]
    message = "; ".join(f"{field}: {cause}" if field else cause for field, cause in found[:MOST_LISTED])
    return InputError(message, field=found[0][0] or None)


def validated(model: TypeForm[Model], given: str | bytes | dict[str, Any], *place: str) -> Model:
    """Parse JSON text, or check a dictionary. `place` leads the path of a field that is wrong."""
    adapter = TypeAdapter[Model](model)
    try:
        return adapter.validate_python(given) if isinstance(given, dict) else adapter.validate_json(given)
    except ValidationError as error:
        raise invalid_fields({**each, "loc": (*place, *each["loc"])} for each in error.errors()) from None


def from_query(model: type[Fields], query: Mapping[str, Any]) -> Fields:
    """Read fields as a query string gives them: each as text, once or as a list of several."""
    given: dict[str, Any] = {}
    for name, value in query.items():
        if name not in model.model_fields:
            raise InputError(f"There is no field {name!r}. There are {', '.join(model.model_fields)}.", field=name)
        texts = [str(each) for each in (value if isinstance(value, list) else [value])]
        if get_origin(model.model_fields[name].annotation) is list:
            given[name] = texts
        elif len(set(texts)) == 1:
            given[name] = texts[0]
        else:
            raise InputError(f"{name} takes one value.", field=name)
    return validated(model, given)
