"""What a lab can say about its file where the file does not say it."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from demandpool.data.dataset import Units
from demandpool.data.intake.encoding import known_encoding
from demandpool.data.intake.limits import MOST_COLUMNS, MOST_TASKS
from demandpool.data.intake.typed_lists import typed_codes, typed_prices
from demandpool.types import Name, Price, Strict

Columns = Annotated[list[Name], Field(max_length=MOST_COLUMNS)]
FileLayout = Literal["long", "wide", "prices_down"]
PriceByName = Annotated[dict[Name, Price], Field(max_length=MOST_COLUMNS)]
Prices = Annotated[
    PriceByName | Annotated[list[Price], Field(max_length=MOST_COLUMNS)] | None,
    BeforeValidator(typed_prices, json_schema_input_type=dict[Name, Price | str] | list[Price | str] | str | None),
]
Codes = Annotated[
    list[float | Name],
    Field(max_length=100),
    BeforeValidator(typed_codes, json_schema_input_type=list[float | Name] | float | str),
]
TaskColumns = Annotated[
    PriceByName | Columns | Name,
    BeforeValidator(
        lambda given: typed_prices(given) if isinstance(given, dict) else given,
        json_schema_input_type=dict[Name, Price | str] | Columns | Name,
    ),
]


class Mapping(Strict):
    """How to read a file. Whatever is left out is worked out from the file."""

    layout: FileLayout | None = Field(
        None, description="A row per answer; a row per person; or a row per price, with a column per subject."
    )
    id: Name | None = Field(None, description="The column that tells people apart.")
    study: Name | None = Field(None, description="The column that tells studies apart.")
    study_name: Name | None = Field(None, description="Makes the whole file one study with this name.")
    price: Name | None = Field(None, description="The column of prices, unless the file is wide.")
    quantity: Name | None = Field(None, description="In a long file, the column of answers.")
    prices: Prices = Field(
        None,
        description="In a wide file, the price of each column: by name, or as a list in the file's order. "
        "In a long file, the price that each label in the price column stands for.",
    )
    tasks: dict[Name, TaskColumns] | None = Field(
        None,
        max_length=MOST_TASKS,
        description="Tasks that lie side by side in a wide file, which become conditions. For each: the price of "
        "each of its columns, a list of its columns, or how their names begin.",
    )
    product: Name | Annotated[Columns, Field(min_length=1, max_length=MOST_TASKS)] | None = Field(
        None, description="The column that says which product was bought; or a list with a column for each product."
    )
    conditions: Columns | None = Field(None, description="Columns that tell one person's repeated tasks apart.")
    repeats: Literal["mean"] | None = Field(None, description="What to do with several answers at one price.")
    missing: Codes = Field([], description="Codes that mean blank, such as -99.")
    real: Codes = Field([], description="Numbers such as 999 that look like codes for a blank, but are true values.")
    encoding: Annotated[Name, AfterValidator(known_encoding)] | None = Field(None, examples=["cp1250"])
    decimal: Literal[".", ","] | None = None
    sheet: Name | None = None
    keep: Columns = Field([], description="Columns to store although they look identifying.")
    drop: Columns = Field([], description="Columns to leave out.")
    units: Units = Units()

    @property
    def real_numbers(self) -> list[float]:
        return [code for code in self.real if not isinstance(code, str)]

    def overridden_by(self, other: "Mapping") -> "Mapping":
        return self.model_copy(update={name: getattr(other, name) for name in other.model_fields_set})
