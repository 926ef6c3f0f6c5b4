"""`demandpool score`: new people's estimates from a finished fit."""

from argparse import Namespace

from demandpool.cli.display import show_answer
from demandpool.cli.inputs import open_fit, read_with_notes
from demandpool.cli.json_input import settings
from demandpool.errors import from_query
from demandpool.finished import PeopleChoice


def score(arguments: Namespace) -> None:
    fit = open_fit(arguments.folder)
    if not (scoring := fit.analysis.scoring):
        raise fit.absent("scores for new people")
    prices = from_query(PeopleChoice, {"prices": arguments.prices}).prices
    if scoring.takes_request_file and arguments.file.suffix == ".json" and not prices:
        scores = scoring.of_request(fit, settings(scoring.request, str(arguments.file), "request"), list)
    else:
        (file,) = read_with_notes([arguments.file], arguments.mapping, fit.analysis.dataset_kind or "purchase_task")
        scores = scoring.of_dataset(fit, file.dataset, prices)
    print(scores.model_dump_json()) if arguments.json else show_answer(fit, scores)
