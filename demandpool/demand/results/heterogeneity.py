"""How much studies differ, and the rows of a forest plot."""

import numpy as np
from pydantic import BaseModel, Field

from demandpool.demand.model.naming import family, named_parameters
from demandpool.demand.results.indices import LABELS, index_draws, why_undefined
from demandpool.demand.results.posterior import Posterior
from demandpool.demand.results.schema import Heterogeneity, Level, Setting
from demandpool.demand.results.views import View
from demandpool.errors import InputError
from demandpool.summaries import Summary, summarise, summarise_defined
from demandpool.types import Floats


class ForestRow(Summary):
    level: Level
    study: str | None
    participants: int | None
    reason: str | None = Field(None, description="Why the estimate is null.")
    setting: Setting | None = Field(None, description="For an index.")


class Forest(BaseModel):
    name: str
    label: str
    rows: list[ForestRow] = Field(description="Each study, the population, and a new study: the prediction interval.")
    sd_among_studies: Summary | None = Field(description="Of these studies' own values.")


def heterogeneity(posterior: Posterior) -> list[Heterogeneity]:
    model, draws, interval = posterior.model, posterior.draws, posterior.header.interval
    found = []
    for column in model.reported_varying:
        population, tau, share = family(model, draws.population, column), draws.tau[:, column], None
        if (effect := model.intercepts.get(column)) is not None:
            share = summarise(tau**2 / (tau**2 + draws.covariance[:, effect, effect]), interval)
        found.append(
            Heterogeneity(
                name=population.name,
                label=population.label,
                between_study_sd=summarise(tau, interval),
                share_of_variance=share,
                population=summarise(population.values, interval),
                new_study=summarise(family(model, posterior.new_study, column).values, interval),
            )
        )
    return found


def forest(posterior: Posterior, name: str, every_level: list[View]) -> Forest:
    model, interval = posterior.model, posterior.header.interval
    sizes = {study.name: study.participants for study in model.studies}
    families = {family(model, posterior.new_study, column).name: column for column in range(len(model.families))}
    if name not in LABELS and families.get(name) not in model.reported_varying:
        shared = name in {each.name for each in named_parameters(model, posterior.draws)}
        cause = f"All studies share {name!r}" if shared else f"The fit has no {name!r}"
        known = [*LABELS, *(each for each, column in families.items() if column in model.reported_varying)]
        raise InputError(f"{cause}. A forest plot takes one of {', '.join(map(repr, known))}.", field="name")

    def of(view: View) -> Floats:
        if name in LABELS:
            return index_draws(view, [name])[name]
        values = family(model, view.market.values, families[name]).values
        if (effect := model.intercepts.get(families[name])) is None:
            return values
        # A study's own value includes what its moderators explain. Other covariates count where they are given,
        # and are averaged over where they multiply a given one.
        involved = {name for term in model.terms if term.columns & {*view.setting.given} for name in term.columns}
        counted = [term.moderator or term.columns <= involved for term in model.terms]
        groups = view.market.groups
        return values + posterior.draws.effects[..., effect] @ (groups.share @ groups.mean * counted)

    ordered = sorted(every_level, key=lambda view: ("study", "population", "new_study").index(view.level))
    rows, draws = [], [of(view) for view in ordered]
    for view, values in zip(ordered, draws, strict=True):
        summary = summarise_defined(values, interval)
        rows.append(
            ForestRow(
                level=view.level,
                study=view.study,
                participants=sum(sizes.values()) if view.level == "population" else sizes.get(view.study or ""),
                reason=why_undefined(view, name, values) if summary.median is None else None,
                setting=view.setting if name in LABELS else None,
                **summary.model_dump(),
            )
        )
    with np.errstate(invalid="ignore", over="ignore"):
        spread = summarise_defined(np.std(draws[: len(sizes)], axis=0, ddof=1), interval) if model.varying else None
    label = LABELS.get(name) or family(model, posterior.new_study, families[name]).label
    return Forest(name=name, label=label, rows=rows, sd_among_studies=spread)
