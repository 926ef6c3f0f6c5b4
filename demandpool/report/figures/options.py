"""What can be asked of a figure."""

from pydantic import Field

from demandpool.errors import InputError
from demandpool.types import Name, Strict

OF_EVERY_FIGURE = ("width", "notes", "format", "dpi", "allow_unconverged")


class Layout(Strict):
    width: int = Field(640, ge=300, le=1600, description="In pixels, at 96 to the inch: 640 is two journal columns.")
    notes: bool = Field(True, description="Print the notes under the figure. The spec's `usermeta` always has them.")


class PersonOptions(Layout):
    study: Name | None = None
    id: Name | None = Field(None, description="For one person's curve.")
    condition: list[Name] = Field([], max_length=30, description="`name:value`, to choose among a person's tasks.")
    name: Name | None = Field(None, description="The index to show.")


def refuse_unused(options: Layout, taken: tuple[str, ...]) -> None:
    """An option that was ignored would pass for one that was applied."""
    for name in options.model_dump(exclude={*OF_EVERY_FIGURE, *taken}, exclude_defaults=True):
        raise InputError(f"This figure does not take `{name}`.", field=name)
