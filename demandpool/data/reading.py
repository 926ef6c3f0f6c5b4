"""Read either kind of dataset, with its report."""

from pathlib import Path

import polars as pl

from demandpool.data.dataset import Dataset, DatasetKind
from demandpool.data.intake.limits import MOST_BYTES, refuse_above
from demandpool.data.intake.mapping import Mapping
from demandpool.data.intake.plain_table import TableReport, describe_table, read_table
from demandpool.data.intake.read import FileReading, read_dataset
from demandpool.data.intake.report import Report, describe
from demandpool.errors import InputError

AnyReport = Report | TableReport


def read_and_report(
    kind: DatasetKind, data: bytes, mapping: Mapping, name: str | None
) -> tuple[Dataset, AnyReport, pl.DataFrame]:
    """Also what is observed of each series."""
    if kind == "table":
        dataset, report = read_table(data, mapping, name)
        return dataset, report, dataset.series.select("study", "id")
    dataset, reading = read_dataset(data, mapping, name)
    return dataset, *describe(dataset, reading)


def read_path(
    kind: DatasetKind, path: Path, mapping: Mapping, name: str | None = None
) -> tuple[Dataset, AnyReport, pl.DataFrame]:
    try:
        refuse_above(MOST_BYTES, path.stat().st_size, "bytes")
        with path.open("rb") as file:
            return read_and_report(kind, file.read(MOST_BYTES + 1), mapping, name or path.stem)
    except InputError as error:
        error.args = (f"{path}: {error}",)
        raise


def report_again(dataset: Dataset, reading: FileReading) -> AnyReport:
    """For what is left of a stored dataset."""
    if dataset.kind == "table":
        person = dataset.series.select(pl.struct("study", "id").rank("dense")).to_series()
        return describe_table(dataset, reading, person, pl.int_range(1, len(person) + 1, eager=True))
    return describe(dataset, reading)[0]
