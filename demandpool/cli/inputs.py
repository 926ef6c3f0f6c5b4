"""Read the files that a command is given."""

import sys
from pathlib import Path

from demandpool.cli.json_input import mappings_for
from demandpool.data.dataset import DatasetKind
from demandpool.finished import Fit
from demandpool.inputs import Data, read_file, show_notes
from demandpool.library import load


def read_with_notes(paths: list[Path], mappings: list[str], kind: DatasetKind) -> list[Data]:
    show_notes(files := read_files(paths, mappings, kind))
    return files


def read_files(paths: list[Path], mappings: list[str], kind: DatasetKind) -> list[Data]:
    given = mappings_for(len(paths), mappings)
    return [read_file(path, mapping, kind) for path, mapping in zip(paths, given, strict=True)]


def open_fit(folder: Path) -> Fit:
    fit = load(folder)
    if not fit.converged:
        print(f"The fit in {folder} did not converge, so these estimates may be wrong.", file=sys.stderr)
    return fit
