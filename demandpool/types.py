"""Type names that the whole project shares."""

from collections.abc import Callable
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

Progress = Callable[[str, float], None]  # takes the stage and the share done, and stops the job by raising

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

MOST_PRICES = 500

# Postgres can store no NUL character.
Name = Annotated[str, Field(min_length=1, max_length=1000, pattern=r"^[^\x00]*$")]
Price = Annotated[float, Field(ge=0, le=1e12)]
Prices = Annotated[
    list[Price],
    Field(max_length=MOST_PRICES),
    BeforeValidator(lambda given: [price for text in given if text != "" for price in str(text).split(",")]),
]
Positive = Annotated[float, Field(gt=0, le=1e12)]

# Starts the tag of each member of a union, so that an error's path can leave the tag out.
TAG = "kind="


class Strict(BaseModel):
    """What a user writes: a misspelt field or a non-finite number is an error."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)
