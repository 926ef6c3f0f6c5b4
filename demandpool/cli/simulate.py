"""`demandpool simulate`: data with known true values."""

import sys
from argparse import Namespace

from demandpool.cli.json_input import settings
from demandpool.demand.model import simulate as simulation
from demandpool.demand.model.truth import Truth
from demandpool.errors import validated
from demandpool.locations import EXAMPLES


def simulate(arguments: Namespace) -> None:
    truth = settings(Truth, arguments.spec or str(EXAMPLES / "truth.json"), "spec")
    if arguments.seed is not None:
        truth = validated(Truth, truth.model_dump() | {"seed": arguments.seed})
    text = simulation.simulate(truth)[0].write_csv()
    if arguments.out:
        arguments.out.write_text(text, "utf-8")
    else:
        sys.stdout.write(text)
