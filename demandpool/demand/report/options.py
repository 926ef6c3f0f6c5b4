"""What can be asked of the figures of a demand fit, and of its refits."""

from typing import Literal

from pydantic import Field

from demandpool.demand.results.questions import AtLevel
from demandpool.report.figures.options import Layout
from demandpool.types import Name, Positive


class FigureOptions(Layout, AtLevel):
    """Each figure takes only the options that the list of figures names for it."""

    by: Name | None = Field(None, description="A categorical or two-valued covariate: a curve for each level.")
    name: Name | None = Field(None, description="The parameter or index that a forest plot shows.")
    scale: Literal["linear", "log"] | None = Field(None, description="Of the values. By default, log for consumption.")
    max_price: Positive | None = Field(
        None, description="Where the price axis ends. By default at the top one asked, or before few still buy."
    )
