"""Read the files and the JSON that a command is given."""

import sys
from itertools import cycle
from pathlib import Path
from typing import TypeVar

from typing_extensions import TypeForm

from demandpool.data.dataset import DatasetKind
from demandpool.data.intake.encoding import decode
from demandpool.data.intake.mapping import Mapping
from demandpool.errors import InputError, validated
from demandpool.finished import Fit
from demandpool.library import Data, load, read_file, show_notes

Model = TypeVar("Model")


def settings(model: TypeForm[Model], given: str | None, name: str) -> Model:
    """`given` is a file's path, or the JSON itself."""
    text = given or "{}"
    if not text.lstrip().startswith("{"):
        text = decode(Path(text).read_bytes())[0]
    return validated(model, text, name)


def read_with_notes(paths: list[Path], mappings: list[str], kind: DatasetKind) -> list[Data]:
    show_notes(files := read_files(paths, mappings, kind))
    return files


def read_files(paths: list[Path], mappings: list[str], kind: DatasetKind) -> list[Data]:
    if len(mappings) not in (0, 1, len(paths)):
        raise InputError("Give --mapping once for all files, or once for each.")
    given = cycle(mappings or ["{}"])
    return [read_file(path, settings(Mapping, next(given), "mapping"), kind) for path in paths]


def open_fit(folder: Path) -> Fit:
    fit = load(folder)
    if fit.status == "unconverged":
        print(f"The fit in {folder} did not converge, so these estimates may be wrong.", file=sys.stderr)
    return fit
