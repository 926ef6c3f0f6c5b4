"""The answers to `ask` and `compare` as tables for a terminal."""

from demandpool.cli.display import number, say, show_table, with_interval
from demandpool.demand.results.comparison import Ranking
from demandpool.demand.results.contrasts import Contrast, Exceedance
from demandpool.demand.results.heterogeneity import Forest
from demandpool.demand.results.questions import CurvesAnswer, IndicesAnswer, ScenariosAnswer
from demandpool.demand.results.scenarios import CHANGES, Scenario
from demandpool.demand.results.schema import Curves, IndexEstimate, Place, Summary
from demandpool.labels import as_label

SHOWN_CURVES = ["consumption", "stopped", "mean_consumption", "market_elasticity"]
LEVELS = {"population": "Population", "new_study": "A new study"}
BEYOND = "* rests on prices that were not asked."


def show_answer(answer: CurvesAnswer | IndicesAnswer | Forest | Contrast | ScenariosAnswer | Ranking) -> None:
    match answer:
        case CurvesAnswer():
            for curves in answer.curves:
                _show_curves(curves)
        case IndicesAnswer():
            rows = ([_where(each), each.name, _marked(each), each.reason or ""] for each in answer.indices)
            show_table("Medians and intervals", ["For", "Index", "Estimate", ""], rows)
            say(*[BEYOND] * any(each.beyond_prices for each in answer.indices))
        case Forest():
            rows = ([row.study or LEVELS[row.level], with_interval(row), row.reason or ""] for row in answer.rows)
            show_table(answer.label, ["", answer.name, ""], rows)
        case Contrast():
            _show_contrast(answer)
        case ScenariosAnswer():
            for scenario in answer.scenarios:
                _show_scenario(scenario)
        case Ranking():
            _show_ranking(answer)


def _where(place: Place | IndexEstimate) -> str:
    given = (f"{name} {as_label(value)}" for name, value in place.setting.given.items())
    return ", ".join([place.study or LEVELS[place.level], *given])


def _marked(index: IndexEstimate) -> str:
    return with_interval(index) + "*" * index.beyond_prices


def _show_curves(curves: Curves) -> None:
    def cell(name: str, at: int) -> str:
        band = getattr(curves, name)
        return with_interval(band and Summary(median=band.median[at], lower=band.lower[at], upper=band.upper[at]))

    rows = (
        [f"{price:g}" + "*" * curves.beyond_prices[at], *(cell(name, at) for name in SHOWN_CURVES)]
        for at, price in enumerate(curves.prices)
    )
    show_table(_where(curves), ["Price", *SHOWN_CURVES], rows)
    say(*filter(None, [curves.reason, BEYOND * any(curves.beyond_prices)]))


def _show_contrast(contrast: Contrast) -> None:
    def chance(each: Exceedance) -> str:
        return "-" if each.probability is None else f"{each.probability:.3f}"

    first = contrast.rows[0]
    above = [f"P(> {each.exceeds:g})" for each in (first.difference, first.ratio)]
    show_table(
        f"{contrast.name}: {_where(contrast.first)} against {_where(contrast.versus)}",
        ["Price" * (first.price is not None), "First", "Second", "Difference", above[0], "Ratio", above[1]],
        (
            [
                ("" if row.price is None else f"{row.price:g}") + "*" * row.beyond_prices,
                *(number(side.median) for side in (row.first, row.versus)),
                *(cell for each in (row.difference, row.ratio) for cell in (with_interval(each), chance(each))),
            ]
            for row in contrast.rows
        ),
    )
    say(
        *{row.reason: None for row in contrast.rows if row.reason},
        *[BEYOND] * any(r.beyond_prices for r in contrast.rows),
    )


def _show_scenario(scenario: Scenario) -> None:
    changes = {name: change for name in CHANGES if (change := getattr(scenario, name))}
    show_table(
        f"{_where(scenario)}: from price {scenario.from_price:g} to {scenario.to_price or 0:g}",
        ["", "Before", "After", "Difference", "Relative change"],
        (
            [
                name,
                number(each.before.median),
                number(each.after.median),
                *map(with_interval, (each.difference, each.relative)),
            ]
            for name, each in changes.items()
        ),
    )
    for what, price in {"mean": scenario.price_for_cut, "a typical buyer's": scenario.typical_price_for_cut}.items():
        if price:
            found = price.reason or with_interval(price) + ", beyond the prices asked" * price.beyond_prices + "."
            say(f"{_where(scenario)}: the price that cuts {what} consumption by {scenario.cut:.0%}: {found}")
    say(*filter(None, [scenario.reason, "One of the prices lies outside those asked." * scenario.beyond_prices]), "")


def _show_ranking(ranking: Ranking) -> None:
    def figure(value: float | None) -> str:
        return "-" if value is None else f"{value:,.1f}"

    show_table(
        "The best first",
        ["Fit", "Covariates", "elpd", "Difference", "Its SE", "Effective parameters", "DIC"],
        (
            [each.fit, ", ".join(each.covariates), *map(figure, figures)]
            for each in ranking.fits
            for figures in [
                (each.loo.elpd, each.elpd_difference, each.se_difference, each.loo.effective_parameters, each.dic)
            ]
        ),
    )
    say(*ranking.statements)
