"""Read the files and the JSON that a command is given."""

from pathlib import Path
from typing import TypeVar

from analysis.dataset import Dataset
from analysis.errors import InputError, validated
from analysis.intake.limits import MOST_BYTES, refuse_above
from analysis.intake.mapping import Mapping
from analysis.intake.read import Reading, read_dataset

EXAMPLES = Path(__file__).parent.parent / "examples"
Model = TypeVar("Model")


def settings(model: type[Model], given: str | None, name: str) -> Model:
    """`given` is a file's path, or the JSON itself."""
    text = given or "{}"
    if not text.lstrip().startswith("{"):
        text = Path(text).read_text("utf-8-sig", errors="replace")
    return validated(model, text, name)


def read_files(paths: list[Path], mappings: list[str]) -> list[tuple[Dataset, Reading]]:
    if len(mappings) not in (0, 1, len(paths)):
        raise InputError("Give --mapping once for all files, or once for each.")
    found = []
    for index, path in enumerate(paths):
        mapping = settings(Mapping, mappings[index % len(mappings)] if mappings else None, "mapping")
        try:
            refuse_above(MOST_BYTES, path.stat().st_size, "bytes")
            with path.open("rb") as file:
                found.append(read_dataset(file.read(MOST_BYTES + 1), mapping, path.stem))
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
    return found
