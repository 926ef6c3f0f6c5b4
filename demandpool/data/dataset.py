"""Data as they are stored, whatever file they came from."""

import hashlib
import json
from dataclasses import dataclass, field, replace
from typing import Literal

import polars as pl
from pydantic import BaseModel, Field

from demandpool.types import Name, Positive, Strict

DatasetKind = Literal["purchase_task", "table"]

# Shorter ids first, so that 2 comes before 10.
PERSON_ORDER = [pl.col("study"), pl.col("id").str.len_chars(), pl.col("id")]
# With its numbers padded, so that "Study 2" comes before "Study 10".
STUDY_ORDER = pl.col("study").str.replace_all("[0-9]+", "0" * 9 + "${0}").str.replace_all("0*([0-9]{10,})", "${1}")


class Units(Strict):
    """What the numbers measure, once the file's own have been multiplied by the two factors."""

    commodity: Name | None = None
    unit: Name | None = None
    currency: Name | None = None
    time_frame: Name | None = None
    price_factor: Positive = Field(1, description="Every price is multiplied by this as it is read.")
    quantity_factor: Positive = Field(1, description="Every answer is multiplied by this as it is read.")


class SetAside(BaseModel):
    """Responses in a file that are no participant's, such as previews of the survey."""

    reason: str
    participants: int
    answers: int = Field(description="Of a plain table, rows.")


@dataclass(frozen=True)
class Dataset:
    """One series of answers per person and condition, by rising price, with null for a blank.

    A plain table has one series per row, with no answers, and all its columns as covariates.
    """

    series: pl.DataFrame  # study, id, and the lists prices and quantities
    covariates: dict[str, pl.Series] = field(default_factory=dict)  # numbers or text, one per series
    conditions: list[str] = field(default_factory=list)  # the covariates that tell a person's series apart
    units: Units = field(default_factory=Units)
    studies_named: bool = True  # false where the one study's name is only the file's
    keys: pl.Series | None = None  # the store's own number for each series' person
    kind: DatasetKind = "purchase_task"
    borrowed: bool = False  # another lab's, lent for pooling
    product: str | None = None  # the condition that says which product was bought
    set_aside: list[SetAside] = field(default_factory=list)
    real: list[float] = field(default_factory=list)  # declared true values, though they look like codes for a blank

    def renamed(self, name: str) -> "Dataset":
        """As it would be had its file had this name."""
        if self.studies_named:
            return self
        return replace(self, series=self.series.with_columns(study=pl.lit(name)))

    def digest(self) -> str:
        """A hash of the content, the same for any layout or order of the file."""
        answers = long_form(self.series)
        labels = [self.series[name].to_list() for name in ("study", "id")]
        covariates = {name: values.to_list() for name, values in self.covariates.items()}
        digest = hashlib.sha256(json.dumps([labels, covariates], sort_keys=True).encode())
        for name in ("series", "price", "quantity"):
            digest.update(answers[name].cast(pl.Float64).fill_null(-1).to_numpy().astype("<f8").tobytes())
        return digest.hexdigest()


def long_form(series: pl.DataFrame) -> pl.DataFrame:
    """One row per answer: the number of its series, its price and its quantity."""
    lists = series.select(price="prices", quantity="quantities").with_row_index("series")
    return lists.explode("price", "quantity").set_sorted("series")
