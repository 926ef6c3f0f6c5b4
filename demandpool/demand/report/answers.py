"""The answers to questions about a demand fit, as tables. Their estimates are medians, with intervals in brackets."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import compress
from typing import Any

from demandpool.demand.report.curves import TITLES
from demandpool.demand.report.groups import groups_tables
from demandpool.demand.report.people import INDICES
from demandpool.demand.report.wording import INDEX_TITLES, place
from demandpool.demand.results.comparison import Ranking
from demandpool.demand.results.contrasts import Contrast, ContrastRow, Exceedance
from demandpool.demand.results.curves import NAMES as CURVE_NAMES
from demandpool.demand.results.groups import GroupsAnswer
from demandpool.demand.results.heterogeneity import Forest
from demandpool.demand.results.participants.results import PersonEstimate
from demandpool.demand.results.participants.scoring import Scores
from demandpool.demand.results.questions import CurvesAnswer, IndicesAnswer, ScenariosAnswer
from demandpool.demand.results.scenarios import CHANGES
from demandpool.demand.results.schema import FEW_BUYERS, IndexEstimate, Place
from demandpool.labels import condition_in_words, counted
from demandpool.report.table import Cell, Estimate, Styled, Table
from demandpool.report.wording import percent, subgroup

MEDIANS = "Posterior medians, with credible intervals in brackets."


def _for_whom(found: Place | IndexEstimate) -> str:
    return ", ".join(filter(None, [place(found.level, found.study), subgroup(found.setting.given)]))


def _notes(*notes: str | None) -> list[str]:
    return [note for note in notes if note]


def _few_buyers(prices: Iterable[float]) -> str | None:
    first = min(prices, default=None)
    return None if first is None else f"From a price of {first:.3g}, {FEW_BUYERS}."


def curves_tables(answer: CurvesAnswer) -> Iterator[Table]:
    for curves in answer.curves:
        bands = {TITLES[name]: band for name in CURVE_NAMES if (band := getattr(curves, name))}
        rows: list[list[Cell]] = [[Styled(price, ",g")] for price in curves.prices]
        for band in bands.values():
            for row, *estimate, beyond in zip(
                rows, band.median, band.lower, band.upper, curves.beyond_prices, strict=True
            ):
                row.append(Estimate(*estimate)._replace(beyond_prices=beyond))
        few = _few_buyers(compress(curves.prices, curves.few_buyers))
        yield Table(_for_whom(curves), ["Price", *bands], rows, _notes(MEDIANS, curves.reason, few))


def indices_tables(answer: IndicesAnswer) -> Iterator[Table]:
    places, names = list(dict.fromkeys(map(_for_whom, answer.indices))), list(INDEX_TITLES)
    ordered = sorted(answer.indices, key=lambda each: (places.index(_for_whom(each)), names.index(each.name)))
    rows: list[list[Cell]] = [[_for_whom(each), INDEX_TITLES[each.name], Estimate.of(each)] for each in ordered]
    yield Table("Demand indices", ["For", "Index", "Estimate"], rows, [MEDIANS], keys=2)


def forest_tables(forest: Forest) -> Iterator[Table]:
    rows: list[list[Cell]] = [[place(row.level, row.study), row.participants, Estimate.of(row)] for row in forest.rows]
    yield Table(forest.label, ["Study", "Participants", INDEX_TITLES.get(forest.name, forest.name)], rows, [MEDIANS])


def contrast_tables(contrast: Contrast) -> Iterator[Table]:
    def compared(found: Exceedance, row: ContrastRow) -> list[Cell]:
        reason = row.reason if found.median is None else None
        return [
            Estimate.of(found)._replace(reason=reason, beyond_prices=row.beyond_prices),
            Styled(found.probability, ".3f"),
        ]

    rows: list[list[Cell]] = [
        [
            Styled(row.price, ",g"),
            row.first.median,
            row.versus.median,
            *compared(row.difference, row),
            *compared(row.ratio, row),
        ]
        for row in contrast.rows
    ]
    first, name = contrast.rows[0], (INDEX_TITLES | TITLES)[contrast.name]
    above = [f"P(> {each.exceeds:g})" for each in (first.difference, first.ratio)]
    columns = ["Price", "First", "Second", "Difference", above[0], "Ratio", above[1]]
    title = f"{name}: {_for_whom(contrast.first)} against {_for_whom(contrast.versus)}"
    few = _few_buyers(row.price or 0 for row in contrast.rows if row.few_buyers)
    yield Table(title, columns, rows, _notes(MEDIANS, few))


def scenarios_tables(answer: ScenariosAnswer) -> Iterator[Table]:
    for each in answer.scenarios:
        start = f"{_for_whom(each)}: from price {each.from_price:g}"
        notes = _notes(
            MEDIANS, each.reason, "One of the prices lies outside those asked." if each.beyond_prices else None
        )
        if each.few_buyers:
            notes.append(f"At the higher price {FEW_BUYERS}.")
        if each.to_price is not None:
            rows: list[list[Cell]] = [
                [
                    TITLES[name],
                    change.before.median,
                    change.after.median,
                    *map(Estimate.of, (change.difference, change.relative)),
                ]
                for name in CHANGES
                if (change := getattr(each, name))
            ]
            columns = ["Quantity", "Before", "After", "Difference", "Relative change"]
            yield Table(f"{start} to {each.to_price:g}", columns, rows, notes)
        if each.cut is not None:
            prices = {"Mean": each.price_for_cut, "A typical buyer's": each.typical_price_for_cut}
            rows = [[whose, Estimate.of(price)] for whose, price in prices.items() if price]
            few = _few_buyers(price.median or 0 for price in prices.values() if price and price.few_buyers)
            yield Table(
                f"{start}, the price that cuts consumption by {percent(each.cut)}",
                ["Consumption", "Price"],
                rows,
                [*notes, *_notes(few)],
            )


def ranking_tables(ranking: Ranking) -> Iterator[Table]:
    rows: list[list[Cell]] = []
    for each in ranking.fits:
        figures = (each.loo.elpd, each.elpd_difference, each.se_difference, each.loo.effective_parameters, each.dic)
        rows.append([each.fit, ", ".join(each.covariates), *(Styled(value, ",.1f") for value in figures)])
    columns = ["Fit", "Covariates", "elpd", "Difference", "Its SE", "Effective parameters", "DIC"]
    yield Table("The best first", columns, rows, ranking.statements)


def scores_tables(answer: Scores) -> Iterator[Table]:
    def remarks(each: PersonEstimate) -> str:
        flags = {"new study": each.study is None, "Pmax at the top price": each.pmax_at_edge, "outlying": each.outlying}
        flags["bought after a zero"] = each.bought_after_zero
        outlying = [f"outlying at {price:g}" for price in each.outlying_prices]
        return "; ".join(_notes(each.reason, *(words for words, flag in flags.items() if flag), *outlying))

    under = ["Condition"] if any(each.condition for each in answer.scores) else []
    rows: list[list[Cell]] = [
        [
            each.id or "",
            *(condition_in_words(each.condition) for _ in under),
            *(Estimate.of(getattr(each, name)) for name in INDICES),
            remarks(each),
        ]
        for each in answer.scores
    ]
    notes = _notes(MEDIANS, "The JSON has their curves." if any(each.curves for each in answer.scores) else None)
    people = len({(each.study, each.id or at) for at, each in enumerate(answer.scores)})
    title = counted(people, "person", "people") + (f", {len(rows):,} tasks" if len(rows) > people else "")
    yield Table(title, ["Id", *under, *INDICES.values(), "Remarks"], rows, notes, keys=1 + len(under), most_shown=50)


ANSWER_TABLES: dict[type, Callable[[Any], Iterator[Table]]] = {
    CurvesAnswer: curves_tables,
    IndicesAnswer: indices_tables,
    Forest: forest_tables,
    Contrast: contrast_tables,
    GroupsAnswer: partial(groups_tables, estimates=MEDIANS),
    ScenariosAnswer: scenarios_tables,
    Ranking: ranking_tables,
    Scores: scores_tables,
}
