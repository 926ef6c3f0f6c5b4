"""`demandpool check`: the intake report. It imports no analysis, which would double a small file's time."""

from argparse import Namespace

from demandpool.cli.display import show
from demandpool.cli.json_input import mappings_for
from demandpool.data.intake.report import Report
from demandpool.data.reading import read_path
from demandpool.report.intake import intake_parts


def check(arguments: Namespace) -> None:
    (mapping,) = mappings_for(1, arguments.mapping)
    _, report, people = read_path(arguments.kind, arguments.file, mapping)
    if not arguments.json:
        show(*intake_parts(report, people))
    elif isinstance(report, Report):
        print(f'{report.model_dump_json()[:-1]},"participants":{people.write_json()}}}')
    else:
        print(report.model_dump_json())
