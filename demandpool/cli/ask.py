"""`demandpool ask` and `compare`: questions that a finished fit's draws answer at once."""

from argparse import Namespace
from typing import Any, get_origin

import numpy as np

from demandpool.cli.display import show, show_answer
from demandpool.cli.folder import read_folder, read_participants
from demandpool.demand.report.answers import ranking_tables
from demandpool.demand.results import comparison
from demandpool.demand.results.questions import QUESTIONS
from demandpool.errors import InputError, validated


def ask(arguments: Namespace) -> None:
    question, given = QUESTIONS[arguments.question], dict[str, Any]()
    for text in arguments.fields:
        name, equals, value = text.partition("=")
        field = question.model_fields.get(name)
        if not (equals and field):
            raise InputError(f"Write {text!r} as FIELD=VALUE. The fields are {', '.join(question.model_fields)}.")
        if get_origin(field.annotation) is list:
            given.setdefault(name, []).append(value)
        elif given.setdefault(name, value) != value:
            raise InputError(f"{name} is given twice.")
    asked, fit = validated(question, given), read_folder(arguments.folder, "demand")
    answer = asked.answer(fit)
    print(answer.model_dump_json()) if arguments.json else show_answer(fit, answer)


def compare(arguments: Namespace) -> None:
    if len(arguments.folders) < 2:
        raise InputError("Give two or more folders.")
    candidates = [
        comparison.Candidate(
            str(folder),
            read_folder(folder, "demand").result,
            np.array([person["elpd"] for person in read_participants(folder)], float),
        )
        for folder in arguments.folders
    ]
    ranking = comparison.compare(candidates)
    print(ranking.model_dump_json()) if arguments.json else show(*ranking_tables(ranking))
