"""Every level's indices, and how each pair of levels differs: a trial's main table."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np
from pydantic import BaseModel, Field

from demandpool.demand.results.contrasts import exceedance
from demandpool.demand.results.indices import PRICE_OF, beyond_prices, index_draws, why_undefined
from demandpool.demand.results.schema import Level
from demandpool.demand.results.views import View
from demandpool.errors import LimitError
from demandpool.summaries import Summary, summarise_defined
from demandpool.types import Floats

MOST_GROUPS, MOST_COMPARISONS = 64, 400

Group = tuple[float | str, ...]  # a level of each covariate
Pairs = Literal["all", "first"]
Kind = Literal["level", "difference", "ratio", "difference_of_differences", "ratio_of_ratios"]


class GroupRow(Summary):
    name: str
    kind: Kind
    group: dict[str, float | str]
    versus: dict[str, float | str] = Field(
        description="Empty for a level. Where both covariates differ, the row sets the second's effect at `group`'s "
        "level of the first against its effect at `versus`'s."
    )
    probability: float | None = Field(None, description="That a difference is above 0, or a ratio above 1.")
    reason: str | None = Field(description="Why the estimate is null.")
    beyond_prices: bool = Field(description="It rests on prices that were not asked.")


class GroupsAnswer(BaseModel):
    by: list[str]
    level: Level
    study: str | None
    given: dict[str, float | str] = Field(description="The other covariates that were fixed. The rest are as sampled.")
    price_list: list[float] | None = Field(description="Under the hazard form: the questionnaire that people stop on.")
    rows: list[GroupRow] = Field(description="The levels, then the pairs, then any differences of differences.")


class _Index(NamedTuple):
    draws: Floats
    why_undefined: str
    beyond_prices: bool


class _Comparison(NamedTuple):
    """Those on `top` less, or over, those below."""

    top: list[Group]
    below: list[Group]
    versus: Group


def compare_groups(
    by: list[str], views: dict[Group, View], names: Sequence[str], pairs: Pairs, interact: bool
) -> GroupsAnswer:
    """`views` are of the groups that someone is in, in the levels' order."""
    comparisons = list(_comparisons(list(views), pairs, interact))
    if len(comparisons) > MOST_COMPARISONS:
        raise LimitError(
            f"That makes {len(comparisons):,} comparisons; the limit is {MOST_COMPARISONS}. Ask for pairs=first.",
            field="pairs",
        )
    found = {group: _indices(view, names) for group, view in views.items()}
    view = next(iter(views.values()))

    def row(name: str, kind: Kind, summary: Summary, groups: list[Group], versus: Group = ()) -> GroupRow:
        sides = [found[group][name] for group in groups]
        worst = min(sides, key=lambda side: np.isfinite(side.draws).mean())
        no_ratio = kind.startswith("ratio") and summarise_defined(worst.draws, view.interval).median is not None
        why = "One side can be 0, so there is no ratio." if no_ratio else worst.why_undefined
        return GroupRow(
            **summary.model_dump(),
            name=name,
            kind=kind,
            group=dict(zip(by, groups[0], strict=True)),
            versus=dict(zip(by, versus, strict=False)),
            reason=why if summary.median is None else None,
            beyond_prices=any(side.beyond_prices for side in sides),
        )

    rows = [
        row(name, "level", summarise_defined(index.draws, view.interval), [group])
        for group, own in found.items()
        for name, index in own.items()
    ]
    for top, below, versus in comparisons:
        kinds: list[Kind] = (
            ["difference", "ratio"] if len(top) == 1 else ["difference_of_differences", "ratio_of_ratios"]
        )
        for name in names:
            first, second = (np.array([found[group][name].draws for group in side]) for side in (top, below))
            with np.errstate(all="ignore"):
                difference = exceedance(first.sum(axis=0) - second.sum(axis=0), 0, view.interval)
                ratio = exceedance(first.prod(axis=0) / second.prod(axis=0), 1, view.interval)
            rows += [row(name, *each, top + below, versus) for each in zip(kinds, (difference, ratio), strict=True)]
    given = {name: value for name, value in view.setting.given.items() if name not in by}
    return GroupsAnswer(
        by=by, level=view.level, study=view.study, given=given, price_list=view.setting.price_list, rows=rows
    )


def _indices(view: View, names: Sequence[str]) -> dict[str, _Index]:
    draws = index_draws(view, [*names, *(PRICE_OF.get(name, name) for name in names)])
    return {
        name: _Index(draws[name], why_undefined(view, name, draws[name]), beyond_prices(view, name, draws))
        for name in names
    }


def _comparisons(groups: list[Group], pairs: Pairs, interact: bool) -> Iterator[_Comparison]:
    """Later groups against earlier ones that differ in one covariate; then, if those interact, in both."""
    for changed in range(len(groups[0])):
        rests = [group[:changed] + group[changed + 1 :] for group in groups]
        for rest in dict.fromkeys(rests):
            alike = [group for group, own in zip(groups, rests, strict=True) if own == rest]
            for earlier, later in combinations(alike, 2):
                if pairs == "all" or earlier == alike[0]:
                    yield _Comparison([later], [earlier], earlier)
    for earlier, later in combinations(groups, 2) if interact else ():
        corners: list[Group] = [(earlier[0], later[1]), (later[0], earlier[1])]
        in_order = all(each in groups and groups.index(earlier) < groups.index(each) for each in corners)
        if in_order and (pairs == "all" or earlier == groups[0]):
            yield _Comparison([later, earlier], corners, earlier)
