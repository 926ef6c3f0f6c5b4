"""`demandpool ask` and `compare`: questions that a finished fit's draws answer at once."""

from argparse import Namespace

from demandpool.cli.display import show, show_answer
from demandpool.cli.inputs import open_fit
from demandpool.demand.report.answers import ranking_tables
from demandpool.errors import InputError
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
