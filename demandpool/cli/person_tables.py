"""Single people's estimates as tables for a terminal."""

from demandpool.cli.display import number, say, show_table, with_interval
from demandpool.combined.scoring import SubjectScores
from demandpool.demand.results.participants.estimates import INDICES
from demandpool.demand.results.participants.results import PersonEstimate
from demandpool.labels import counted

MOST_SHOWN = 50


def _title(count: int) -> str:
    more = f": the first {MOST_SHOWN}; --json has everyone" if count > MOST_SHOWN else ""
    return counted(count, "person", "people") + more


def show_scores(people: list[PersonEstimate]) -> None:
    def remarks(each: PersonEstimate) -> str:
        found = [each.reason, "new study" * (each.study is None), "Pmax at the top price" * bool(each.pmax_at_edge)]
        found += ["outlying" * bool(each.outlying), *(f"outlying at {price:g}" for price in each.outlying_prices)]
        return "; ".join(filter(None, found))

    rows = ([e.id, *(with_interval(getattr(e, name)) for name in INDICES), remarks(e)] for e in people[:MOST_SHOWN])
    show_table(_title(len(people)), ["Id", *INDICES, ""], rows)
    if any(each.curves for each in people):
        say("--json has their curves.")


def show_subject_scores(scores: SubjectScores) -> None:
    show_table(
        _title(len(scores.subjects)),
        ["Id", "Effect", "Estimate", "SE", ""],
        (
            [each.id, effect.term, number(effect.mean), number(effect.se), "outlying" * each.outlier]
            for each in scores.subjects[:MOST_SHOWN]
            for effect in each.effects
        ),
    )
    figures = ["mean", "sd", "median", "lower", "upper"]
    rows = (
        [each.row, each.id or "", *(number(getattr(each, name)) for name in figures)] for each in scores.predictions
    )
    show_table("Predictions", ["Row", "Id", *figures], rows)
    say(*scores.notes, "--json has each observation's estimates, the probabilities and the moments.")
