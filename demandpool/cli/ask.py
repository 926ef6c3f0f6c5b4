"""`demandpool ask`, `score` and `compare`: questions that a finished fit's draws answer at once."""

from argparse import Namespace

from demandpool.cli.display import show, show_answer
from demandpool.cli.inputs import open_fit, read_with_notes
from demandpool.cli.json_input import settings
from demandpool.demand.report.answers import ranking_tables
from demandpool.errors import InputError, from_query
from demandpool.finished import ScoredCurves
from demandpool.library import rank


def ask(arguments: Namespace) -> None:
    query: dict[str, list[str]] = {}
    for text in arguments.fields:
        name, equals, value = text.partition("=")
        if not equals:
            raise InputError(f"Write {text!r} as FIELD=VALUE.")
        query.setdefault(name, []).append(value)
    fit = open_fit(arguments.folder)
    answer = fit.answer(arguments.question, query)
    print(answer.model_dump_json()) if arguments.json else show_answer(fit, answer)


def compare(arguments: Namespace) -> None:
    ranking = rank([(str(folder), open_fit(folder)) for folder in arguments.folders])
    print(ranking.model_dump_json()) if arguments.json else show(*ranking_tables(ranking))


def score(arguments: Namespace) -> None:
    fit = open_fit(arguments.folder)
    scoring = fit.scoring()
    prices = from_query(ScoredCurves, {"prices": arguments.prices}).prices
    if scoring.takes_request_file and arguments.file.suffix == ".json" and not prices:
        scores = scoring.of_request(fit, settings(scoring.request, str(arguments.file), "request"), list)
    else:
        (file,) = read_with_notes([arguments.file], arguments.mapping, fit.analysis.dataset_kind or "purchase_task")
        scores = scoring.of_dataset(fit, file.dataset, prices)
    print(scores.model_dump_json()) if arguments.json else show_answer(fit, scores)
