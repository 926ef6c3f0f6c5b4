"""What can be asked of a figure."""

from typing import Literal

from pydantic import Field

from demandpool.demand.results.questions import AtLevel
from demandpool.errors import InputError
from demandpool.types import Name, Positive, Strict


class Layout(Strict):
    width: int = Field(640, ge=300, le=1600, description="In pixels, at 96 to the inch: 640 is two journal columns.")
    notes: bool = Field(True, description="Print the notes under the figure. The spec's `usermeta` always has them.")


class FigureOptions(Layout, AtLevel):
    """Each figure takes only the options that the list of figures names for it."""

    by: Name | None = Field(None, description="A categorical or two-valued covariate: a curve for each level.")
    name: Name | None = Field(None, description="The parameter or index that a forest plot shows.")
    scale: Literal["linear", "log"] | None = Field(None, description="Of the values. By default, log for consumption.")
    max_price: Positive | None = Field(None, description="Where the price axis ends. By default, at the top one asked.")


class PersonOptions(Layout):
    study: Name | None = None
    id: Name | None = Field(None, description="For one person's curve.")
    name: Name | None = Field(None, description="The index to show.")


def refuse_unused(options: Layout, of: type[Layout], taken: tuple[str, ...]) -> None:
    """An option that was ignored would pass for one that was applied."""
    for name in options.model_dump(include={*of.model_fields} - {*Layout.model_fields, *taken}, exclude_defaults=True):
        raise InputError(f"This figure does not take `{name}`.", field=name)
