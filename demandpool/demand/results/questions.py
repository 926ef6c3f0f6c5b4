"""What can be asked of a demand fit's stored draws. A query string and the command line give the same fields."""

from itertools import product
from math import prod
from typing import Annotated, Self

from pydantic import BaseModel, BeforeValidator, Field, model_validator

from demandpool.analysis import Question
from demandpool.data.terms import factor_names
from demandpool.demand.results.contrasts import Contrast, contrast, why_unsupported
from demandpool.demand.results.curves import NAMES, curves, default_prices
from demandpool.demand.results.groups import MOST_GROUPS, Group, GroupsAnswer, Pairs, compare_groups
from demandpool.demand.results.heterogeneity import Forest, forest
from demandpool.demand.results.indices import LABELS, indices
from demandpool.demand.results.posterior import Posterior
from demandpool.demand.results.scenarios import Scenario, scenario
from demandpool.demand.results.schema import Curves, IndexEstimate, Level
from demandpool.demand.results.views import View, covariate_pairs, views
from demandpool.errors import InputError, LimitError, listing
from demandpool.finished import Fit
from demandpool.labels import find
from demandpool.types import Name, Price, Prices

MOST_POINTS, MOST_SCENARIOS = 5000, 250

Covariates = Annotated[list[Name], Field(max_length=30)]
_blank_is_absent = BeforeValidator(lambda given: given or None)


class CurvesAnswer(BaseModel):
    curves: list[Curves]


class IndicesAnswer(BaseModel):
    indices: list[IndexEstimate]


class ScenariosAnswer(BaseModel):
    scenarios: list[Scenario]


class AtSetting(Question):
    covariate: Covariates = Field(
        [], description="`name:value`, once for each covariate to fix.", examples=[["male:1"]]
    )
    price_list: Prices = Field(
        [], description="Under the hazard form: the questionnaire, by commas. By default the study's, or the commonest."
    )

    @property
    def changes_setting(self) -> bool:
        return bool(self.covariate or self.price_list)


class AtLevel(AtSetting):
    level: Annotated[Level | None, _blank_is_absent] = None
    study: Annotated[Name | None, _blank_is_absent] = None

    def views(self, posterior: Posterior, *more: tuple[str, float | str]) -> list[View]:
        fixed = [*covariate_pairs(posterior.model, self.covariate), *more]
        return views(posterior, self.level, self.study, fixed, self.price_list)

    def by_default_the_population(self) -> Self:
        return self if self.level or self.study else self.model_copy(update={"level": "population"})


class CurvesQuestion(AtLevel):
    summary = "Demand curves with their intervals, at any prices and covariate values. By default, at every level."

    prices: Prices = Field([], description="Separated by commas. By default, those asked.", examples=[[0, 0.5, 1]])
    curve: list[Name] = Field(
        [], max_length=len(NAMES), description="Compute only these; the rest are null.", examples=[["consumption"]]
    )

    def answer(self, fit: Fit) -> CurvesAnswer:
        if unknown := [name for name in self.curve if name not in NAMES]:
            raise InputError(f"There is no curve {unknown[0]!r}. There are {', '.join(NAMES)}.", field="curve")
        if fit.stored_curves and not (self.prices or self.curve or self.changes_setting):
            stored = fit.derived(_stored_curves)
            if not (self.level or self.study):
                return stored
            wanted = [(view.level, view.study) for view in self.views(fit.posterior)]
            if found := [each for each in stored.curves if (each.level, each.study) in wanted]:
                return CurvesAnswer(curves=found)
        chosen = self.views(fit.posterior)
        if sum(len(self.prices or default_prices(view)) for view in chosen) > MOST_POINTS:
            raise LimitError(f"Curves times prices may be at most {MOST_POINTS:,}. Ask for one level or study.")
        return CurvesAnswer(curves=[curves(view, self.prices or None, self.curve or NAMES) for view in chosen])


def _stored_curves(fit: Fit) -> CurvesAnswer:
    return CurvesAnswer.model_validate_json(fit.stored_curves)


class IndicesQuestion(AtLevel):
    summary = (
        "Intensity, alpha, Pmax, Omax, breakpoint and the rest, at any covariate values. By default, at every level."
    )

    def answer(self, fit: Fit) -> IndicesAnswer:
        found: list[IndexEstimate] = []
        for view in self.views(fit.posterior):
            stored = [each for each in fit.parsed.indices if (each.level, each.study) == (view.level, view.study)]
            found += stored if stored and not self.changes_setting else indices(view)
        return IndicesAnswer(indices=found)


class ForestQuestion(AtSetting):
    summary = "One parameter or index in each study, in the population, and predicted for a new study."

    name: Name = Field(description="An index, or a parameter that each study has.", examples=["omax"])

    def answer(self, fit: Fit) -> Forest:
        every_level = AtLevel(covariate=self.covariate, price_list=self.price_list).views(fit.posterior)
        return forest(fit.posterior, self.name, every_level)


class ContrastQuestion(AtLevel):
    """The first side is by default the population. The second is the same but for what the `versus` fields say."""

    summary = "The difference and the ratio of an index or a curve between two studies or covariate settings."

    name: Name = Field(description="An index or a curve.", examples=["intensity"])
    prices: Prices = Field([], description="For a curve; separated by commas.")
    versus_level: Annotated[Level | None, _blank_is_absent] = None
    versus_study: Annotated[Name | None, _blank_is_absent] = None
    versus_covariate: Covariates = Field([], examples=[["male:0"]])
    difference_above: float = Field(0, description="The value that the difference's probability is of exceeding.")
    ratio_above: float = 1

    def answer(self, fit: Fit) -> Contrast:
        posterior, first = fit.posterior, self.by_default_the_population()
        changed = covariate_pairs(posterior.model, self.versus_covariate)
        kept = [pair for pair in covariate_pairs(posterior.model, self.covariate) if not find(pair[0], dict(changed))]
        place = (self.versus_level, self.versus_study)
        level, study = place if any(place) else (first.level, first.study)
        one = _only(posterior, first.views(posterior), "study")
        # A hazard's share stopped depends on the questionnaire, so both sides get the same one.
        price_list = self.price_list or one.setting.price_list or []
        other = _only(posterior, views(posterior, level, study, kept + changed, price_list), "versus_study")
        return contrast(self.name, (one, other), self.prices, self.difference_above, self.ratio_above)


def _one(found: list[View], field: str) -> View:
    if len(found) > 1:
        raise InputError(f"Name one of the studies: {listing(view.study for view in found)}.", field=field)
    return found[0]


def _only(posterior: Posterior, found: list[View], field: str) -> View:
    if why := why_unsupported(posterior, _one(found, field)):
        raise InputError(f"No data support this contrast. {why}", field=field.replace("study", "covariate"))
    return found[0]


def levels_by(posterior: Posterior, by: str) -> tuple[str, list[float | str]]:
    """The covariate as the model spells it, and its levels."""
    levels = posterior.model.levels()
    if (name := find(by, levels)) is None:
        others = f", only of {listing(levels)}" if levels else ""
        advice = 'A number with more than two values has levels if the spec marks it "categorical".'
        raise InputError(f"The fit has no levels of {by!r}{others}. {advice}", field="by")
    return name, levels[name]


class GroupsQuestion(AtLevel):
    """By default for the population."""

    summary = "Every level's indices, and the difference and the ratio for each pair of levels."

    by: list[Name] = Field(
        min_length=1,
        max_length=2,
        description="A categorical or two-valued covariate. Give it twice, or as `arm:visit`, for two.",
        examples=[["male"]],
    )
    name: list[Name] = Field([], max_length=len(LABELS), description="Compute only these indices.")
    pairs: Pairs = Field("all", description="`first` compares each level with only the first.")

    def answer(self, fit: Fit) -> GroupsAnswer:
        if unknown := [name for name in self.name if name not in LABELS]:
            raise InputError(f"There is no index {unknown[0]!r}. There are {', '.join(LABELS)}.", field="name")
        posterior, known = fit.posterior, [each.name for each in fit.posterior.model.variables]
        asked = [name for each in self.by for name in factor_names(each, known, "by")]
        levels = dict(levels_by(posterior, name) for name in asked)
        if len(levels) != len(asked) or len(levels) > 2:
            raise InputError("Groups are by one covariate, or by two different ones.", field="by")
        if (count := prod(map(len, levels.values()))) > MOST_GROUPS:
            raise LimitError(f"That makes {count} groups; the limit is {MOST_GROUPS}. Fix one covariate.", field="by")
        chosen: dict[Group, View] = {}
        for group in product(*levels.values()):
            view = _one(self.by_default_the_population().views(posterior, *zip(levels, group, strict=True)), "study")
            if not (why := why_unsupported(posterior, view)):
                chosen[group] = view
        if not chosen:
            raise InputError(f"No data support these groups. {why}", field="covariate")
        interact = len(levels) == 2 and any(term.columns >= {*levels} for term in posterior.model.terms)
        return compare_groups(list(levels), chosen, list(dict.fromkeys(self.name or LABELS)), self.pairs, interact)


class ScenariosQuestion(AtLevel):
    """By default for the population; `level=study` gives every study."""

    summary = "What a change of price would do, and the price that would cut consumption by a given share."

    from_price: Price = Field(examples=[0.5])
    to_price: Price | None = Field(None, examples=[1])
    cut: float | None = Field(None, gt=0, lt=1, description="Find the price that cuts consumption by this share.")
    by: Name | None = Field(None, description="A categorical or two-valued covariate: one scenario for each level.")

    @model_validator(mode="after")
    def _asks_something(self) -> Self:
        if self.to_price is None and self.cut is None:
            raise ValueError("give to_price, cut or both")
        return self

    def answer(self, fit: Fit) -> ScenariosAnswer:
        posterior, subgroups = fit.posterior, [list[tuple[str, float | str]]()]
        if self.by is not None:
            name, levels = levels_by(posterior, self.by)
            subgroups = [[(name, level)] for level in levels]
        chosen = [view for fixed in subgroups for view in self.by_default_the_population().views(posterior, *fixed)]
        if len(chosen) > MOST_SCENARIOS:
            raise LimitError(f"Studies times subgroups may be at most {MOST_SCENARIOS}. Ask for one study.")
        return ScenariosAnswer(scenarios=[self._scenario(posterior, view) for view in chosen])

    def _scenario(self, posterior: Posterior, view: View) -> Scenario:
        return scenario(view, self.from_price, self.to_price, self.cut, why_unsupported(posterior, view))


QUESTIONS: dict[str, type[Question]] = {
    "curves": CurvesQuestion,
    "indices": IndicesQuestion,
    "forest": ForestQuestion,
    "contrast": ContrastQuestion,
    "groups": GroupsQuestion,
    "scenarios": ScenariosQuestion,
}
