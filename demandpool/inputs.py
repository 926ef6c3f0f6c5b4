"""A path or a data frame, as the library and the command read it."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import polars as pl

from demandpool.data.dataset import Dataset, DatasetKind
from demandpool.data.intake.mapping import Mapping
from demandpool.data.reading import AnyReport, read_and_report, read_path
from demandpool.errors import InputError, validated
from demandpool_client.errors import Json
from demandpool_client.frames import FilePath, Frame, PolarsFrame, as_csv, as_frame, is_frame, plain

Readable: TypeAlias = "Frame | PolarsFrame | FilePath"


@dataclass(frozen=True, repr=False)
class Data:
    """A file or a frame as it was read. Like the client's Dataset, it has `report` and `studies`."""

    dataset: Dataset
    intake: AnyReport
    observed: pl.DataFrame  # of each series
    path: Path | None = None

    def __repr__(self) -> str:
        return f"<Data {self.intake.read.name!r}: {len(self.dataset.series):,} series>"

    @property
    def report(self) -> Json:
        """How it was read, and what it holds."""
        return self.intake.model_dump(mode="json")

    @property
    def studies(self) -> Frame:
        """Each study's counts of people, prices and screening failures."""
        return as_frame(self.report.get("studies", []))


def read(
    data: Readable, mapping: Json | None = None, name: str | None = None, kind: DatasetKind = "purchase_task"
) -> Data:
    """Read a file or a frame, to see how it is understood before fitting it.

    Parameters
    ----------
    data
        A path, or a pandas or Polars frame, long or wide. A named pandas index counts as columns.
    mapping
        What the columns mean, where that cannot be seen from their names.
    name
        Also names the study, if the data do not. By default, the file's.
    kind
        "table" for the combined model.

    Examples
    --------
    >>> from demandpool import simulate
    >>> read(simulate()).studies["participants"].sum().item()
    300
    """
    if kind not in ("purchase_task", "table"):
        raise InputError("kind must be purchase_task or table.", field="kind")
    if isinstance(data, str | os.PathLike):
        return read_file(Path(data).expanduser(), validated(Mapping, plain(mapping or {}), "mapping"), kind, name)
    if not is_frame(data):
        raise InputError(f"Give a path or a data frame, not a {type(data).__name__}.", field="data")
    content, mapping = as_csv(data, mapping)
    return Data(*read_and_report(kind, content, validated(Mapping, mapping, "mapping"), name or "data"))


def read_file(path: Path, mapping: Mapping, kind: DatasetKind, name: str | None = None) -> Data:
    return Data(*read_path(kind, path, mapping, name), path.absolute())


def show_notes(files: list[Data]) -> None:
    for file in files:
        for note in file.intake.read.notes:
            print(f"{file.path.name if file.path else file.intake.read.name}: {note}", file=sys.stderr)
