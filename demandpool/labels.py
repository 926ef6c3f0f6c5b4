"""Labels as people type them: `Male`, `male ` and `MALE.` are one."""

import math
import re
import unicodedata
from collections.abc import Iterable, Mapping

import polars as pl

NUMBER = re.compile(r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")


def folded(label: str) -> str:
    return re.sub(r"(?<=[^\W\d]{2})\.$", "", " ".join(unicodedata.normalize("NFKC", label).split()).lower())


def find(label: str, among: Iterable[str]) -> str | None:
    return next((other for other in among if folded(other) == folded(label)), None)


def one_spelling(labels: pl.Series) -> pl.Series:
    """Give each label its commonest spelling."""
    counts = labels.drop_nulls().rename("label").value_counts().sort(["count", "label"], descending=[True, False])
    commonest: dict[str, str] = {}
    respelt = {label: commonest.setdefault(folded(label), " ".join(label.split())) for label in counts["label"]}
    changes = {label: spelling for label, spelling in respelt.items() if label != spelling}
    return labels.replace(changes) if changes else labels


def as_label(value: float | str) -> str:
    return value if isinstance(value, str) else f"{value:.15g}"


def as_labels(values: pl.Series) -> pl.Series:
    if values.dtype == pl.String:
        return values
    labels = {value: as_label(value) for value in values.drop_nulls().unique()}
    return values.replace_strict(labels, return_dtype=pl.String) if labels else values.cast(pl.String)


def condition_in_words(condition: Mapping[str, float | str | None] | None) -> str:
    return ", ".join(f"{name} = {as_label(value)}" for name, value in (condition or {}).items() if value is not None)


def in_order(labels: Iterable[str]) -> list[str]:
    """Text first, with `week 2` before `week 10`, and then numbers by their value."""

    def place(label: str) -> tuple[float, str, str]:
        number = float(label) if NUMBER.fullmatch(label) else -math.inf
        return number, re.sub("[0-9]+", lambda digits: digits[0].zfill(20), label), label

    return sorted(labels, key=place)


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
