"""Read the JSON that a command is given."""

from pathlib import Path
from typing import TypeVar

from typing_extensions import TypeForm

from demandpool.data.intake.encoding import decode
from demandpool.data.intake.mapping import Mapping
from demandpool.errors import InputError, validated

Model = TypeVar("Model")


def settings(model: TypeForm[Model], given: str | None, name: str) -> Model:
    """`given` is a file's path, or the JSON itself."""
    text = given or "{}"
    if not text.lstrip().startswith("{"):
        text = decode(Path(text).read_bytes())[0]
    return validated(model, text, name)


def mappings_for(files: int, given: list[str]) -> list[Mapping]:
    if len(given) not in (0, 1, files):
        raise InputError("Give --mapping once for all files, or once for each.")
    mappings = [settings(Mapping, each, "mapping") for each in given or ["{}"]]
    return mappings if len(mappings) == files else mappings * files
