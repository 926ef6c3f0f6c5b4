"""Read the files and the JSON that a command is given."""

import sys
from pathlib import Path
from typing import NamedTuple, TypeVar

import polars as pl
from typing_extensions import TypeForm

from demandpool.data.dataset import Dataset, DatasetKind
from demandpool.data.intake.limits import MOST_BYTES, refuse_above
from demandpool.data.intake.mapping import Mapping
from demandpool.data.reading import AnyReport, read_and_report
from demandpool.errors import InputError, validated

EXAMPLES = Path(__file__).parents[2] / "examples"
Model = TypeVar("Model")


def settings(model: TypeForm[Model], given: str | None, name: str) -> Model:
    """`given` is a file's path, or the JSON itself."""
    text = given or "{}"
    if not text.lstrip().startswith("{"):
        text = Path(text).read_text("utf-8-sig", errors="replace")
    return validated(model, text, name)


class ReadFile(NamedTuple):
    dataset: Dataset
    report: AnyReport
    observed: pl.DataFrame


def read_with_notes(paths: list[Path], mappings: list[str], kind: DatasetKind) -> list[ReadFile]:
    files = read_files(paths, mappings, kind)
    for path, file in zip(paths, files, strict=True):
        for note in file.report.read.notes:
            print(f"{path}: {note}", file=sys.stderr)
    return files


def read_files(paths: list[Path], mappings: list[str], kind: DatasetKind) -> list[ReadFile]:
    if len(mappings) not in (0, 1, len(paths)):
        raise InputError("Give --mapping once for all files, or once for each.")
    found = []
    for index, path in enumerate(paths):
        mapping = settings(Mapping, mappings[index % len(mappings)] if mappings else None, "mapping")
        try:
            refuse_above(MOST_BYTES, path.stat().st_size, "bytes")
            with path.open("rb") as file:
                found.append(ReadFile(*read_and_report(kind, file.read(MOST_BYTES + 1), mapping, path.stem)))
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
    return found
