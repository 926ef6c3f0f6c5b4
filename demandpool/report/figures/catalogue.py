"""Which figures a fit has. None of them shows a single person."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from pydantic import BaseModel, Field

from demandpool.finished import Fit
from demandpool.report.figures.options import Layout, refuse_unused
from demandpool.report.figures.style import Chart, Drawing, finish


class FigureInfo(BaseModel):
    name: str
    title: str
    caption: str
    options: list[str] = Field([], description="Those that it takes, beside the format, `width` and `notes`.")
    names: dict[str, str] = Field({}, description="What the option `name` can be, with labels.")


class Figure(NamedTuple):
    title: str
    caption: str
    draw: Callable[[Fit, Any], Drawing]
    options: tuple[str, ...] = ()
    names: dict[str, str] | None = None


def list_figures(fit: Fit) -> list[FigureInfo]:
    return [
        FigureInfo(name=name, title=each.title, caption=each.caption, options=[*each.options], names=each.names or {})
        for name, each in figures_of(fit).items()
    ]


def figure_spec(fit: Fit, figure: Figure, options: Layout) -> Chart:
    refuse_unused(options, figure.options)
    return finish(figure.draw(fit, options), figure.title, figure.caption, options.width, options.notes, fit.converged)


def figures_of(fit: Fit) -> Mapping[str, Figure]:
    return fit.analysis.presentation.figures(fit)
