"""`demandpool check`: the intake report."""

from argparse import Namespace

from demandpool.cli.display import show
from demandpool.cli.inputs import read_files
from demandpool.data.intake.report import Report
from demandpool.report.intake import intake_parts


def check(arguments: Namespace) -> None:
    (file,) = read_files([arguments.file], arguments.mapping, arguments.kind)
    report, people = file.intake, file.observed
    if not arguments.json:
        show(*intake_parts(report, people))
    elif isinstance(report, Report):
        print(f'{report.model_dump_json()[:-1]},"participants":{people.write_json()}}}')
    else:
        print(report.model_dump_json())
