"""What a lab can say about its file where the file does not say it."""

from typing import Annotated, Literal

from pydantic import Field

from demandpool.data.dataset import Units
from demandpool.data.intake.limits import MOST_COLUMNS
from demandpool.types import Name, Price, Strict

Columns = Annotated[list[Name], Field(max_length=MOST_COLUMNS)]


class Mapping(Strict):
    """How to read a file. Whatever is left out is worked out from the file."""

    id: Name | None = Field(None, description="The column that tells people apart.")
    study: Name | None = Field(None, description="The column that tells studies apart.")
    study_name: Name | None = Field(None, description="Makes the whole file one study with this name.")
    price: Name | None = Field(None, description="In a long file, the column of prices.")
    quantity: Name | None = Field(None, description="In a long file, the column of answers.")
    prices: dict[Name, Price] | list[Price] | None = Field(
        None,
        max_length=MOST_COLUMNS,
        description="In a wide file, the price of each column: by name, or as a list in the file's order. "
        "In a long file, the price that each label in the price column stands for.",
    )
    conditions: Columns | None = Field(None, description="Columns that tell one person's repeated tasks apart.")
    missing: list[float | Name] = Field([], max_length=100, description="Codes that mean blank, such as -99.")
    decimal: Literal[".", ","] | None = None
    sheet: Name | None = None
    keep: Columns = Field([], description="Columns to store although they look identifying.")
    drop: Columns = Field([], description="Columns to leave out.")
    units: Units = Units()

    def overridden_by(self, other: "Mapping") -> "Mapping":
        return self.model_copy(update={name: getattr(other, name) for name in other.model_fields_set})
