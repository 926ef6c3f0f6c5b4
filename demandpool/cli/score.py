"""`demandpool score`: new people's estimates from a finished fit."""

from argparse import Namespace

import polars as pl

from demandpool.cli.display import show_answer
from demandpool.cli.folder import read_folder
from demandpool.cli.inputs import read_with_notes, settings
from demandpool.combined import scoring as combined
from demandpool.demand.results.participants.scoring import MOST_CURVE_POINTS, MOST_PEOPLE, Scores, people_of
from demandpool.demand.results.questions import CurvesQuestion
from demandpool.errors import InputError, validated
from demandpool.finished import FinishedFit


def score(arguments: Namespace) -> None:
    fit = read_folder(arguments.folder, "demand", "combined")
    if fit.document["kind"] == "combined":
        subjects = _of_subjects(fit, arguments)
        print(subjects.model_dump_json()) if arguments.json else show_answer(fit, subjects)
        return
    prices = validated(CurvesQuestion, {"prices": [arguments.prices]}).prices
    dataset = read_with_notes([arguments.file], arguments.mapping, "purchase_task")[0].dataset
    people, step = people_of(dataset), min(MOST_PEOPLE, MOST_CURVE_POINTS // max(len(prices), 1))
    batches = (fit.scorer.score(people[at : at + step], prices) for at in range(0, len(people), step))
    scores = Scores(scores=[each for batch in batches for each in batch])
    print(scores.model_dump_json()) if arguments.json else show_answer(fit, scores)


def _of_subjects(fit: FinishedFit, arguments: Namespace) -> combined.SubjectScores:
    if arguments.prices:
        raise InputError("--prices is for a demand fit.")
    if arguments.file.suffix == ".json":
        return combined.score(fit.stored, settings(combined.SubjectRows, str(arguments.file), "request"))
    table = read_with_notes([arguments.file], arguments.mapping, "table")[0].dataset
    return combined.score(
        fit.stored, validated(combined.SubjectRows, {"rows": pl.DataFrame(table.covariates).to_dicts()})
    )
