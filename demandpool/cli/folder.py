"""The folder that `fit --out` writes, and that `ask`, `score` and `compare` read."""

import json
import sys
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from demandpool.bundle import Source, write_bundle
from demandpool.errors import InputError
from demandpool.finished import FinishedFit
from demandpool.job import Outcome
from demandpool.registry import ANALYSES
from demandpool.report.page import report_page
from demandpool.report.spreadsheet import flat_rows, to_csv
from demandpool.report.table import workbook
from demandpool.report.tables import tables_of

RESULT, POSTERIOR, PARTICIPANTS, REPORT = "result.json", "posterior.npz", "participants.json", "report.html"
LEFT_OUT = "left_out.json"
TABLES = {name: f"tables/{name}.csv" for each in ANALYSES.values() for name in each.presentation.tables}
FILES = [RESULT, POSTERIOR, PARTICIPANTS, REPORT, LEFT_OUT, *TABLES.values()]
FILES += ["curves.json", "participants.csv", "draws.nc", "bundle.zip", "tables.xlsx"]


def prepare_folder(folder: Path, data_files: list[Path]) -> None:
    """Make it, unless writing there would replace something other than an earlier fit's files."""
    held_a_fit = (folder / RESULT).exists() and (folder / LEFT_OUT).exists()
    for path in (folder / name for name in FILES):
        if path.exists() and (not held_a_fit or any(map(path.samefile, data_files))):
            raise InputError(f"Writing the fit would replace {path}, which is not a fit's. Give --out another folder.")
    folder.mkdir(parents=True, exist_ok=True)


def people_of(outcome: Outcome) -> list[dict[str, Any]]:
    return [{name: value for name, value in each.items() if name != "key"} for each in outcome.participants]


def write_folder(outcome: Outcome, sources: list[Source], folder: Path) -> None:
    from demandpool.demand.results.netcdf import to_netcdf

    fit, people = FinishedFit(outcome.result, outcome.posterior or b""), people_of(outcome)
    demand = outcome.result["kind"] == "demand"
    files = {
        RESULT: to_json(outcome.result, indent=1),
        "curves.json": demand and to_json({"curves": outcome.curves}, indent=1),
        LEFT_OUT: to_json([each.model_dump(exclude={"key"}) for each in outcome.exclusions], indent=1),
        PARTICIPANTS: people and to_json(people, inf_nan_mode="null"),
        "participants.csv": people and to_csv(flat_rows(people)).encode(),
        POSTERIOR: fit.stored,
        "draws.nc": demand and to_netcdf(fit.posterior),
        "bundle.zip": write_bundle(fit, sources),
        REPORT: None,  # written last, so that trouble with a figure cannot lose the fit
    }
    for name, content in files.items():
        if isinstance(content, bytes) and content:
            (folder / name).write_bytes(content)
        else:  # or an earlier fit's would pass for this one's
            (folder / name).unlink(missing_ok=True)
    _write_report(fit, folder)


def _write_report(fit: FinishedFit, folder: Path) -> None:
    tables = tables_of(fit)
    (folder / "tables").mkdir(exist_ok=True)
    for name, file in TABLES.items():
        if name in tables:
            (folder / file).write_bytes(tables[name].csv())
        else:
            (folder / file).unlink(missing_ok=True)
    (folder / "tables.xlsx").write_bytes(workbook(tables))
    (folder / REPORT).write_bytes(report_page(fit))


def read_folder(folder: Path, *kinds: str) -> FinishedFit:
    if not (folder / RESULT).exists() or not (folder / POSTERIOR).exists():
        raise InputError(f"{folder} holds no {' or '.join(kinds)} fit. Write one with `demandpool fit --out`.")
    fit = FinishedFit(json.loads((folder / RESULT).read_bytes()), (folder / POSTERIOR).read_bytes())
    if fit.document["kind"] not in kinds:
        raise InputError(f"{folder} holds a {fit.document['kind']} fit, not a {' or '.join(kinds)} one.")
    if not fit.document["diagnostics"]["converged"]:
        print(f"The fit in {folder} did not converge, so these estimates may be wrong.", file=sys.stderr)
    return fit


def read_participants(folder: Path) -> list[dict[str, Any]]:
    return json.loads((folder / PARTICIPANTS).read_bytes())
