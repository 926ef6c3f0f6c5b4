"""The folder that `Fit.save` and `fit --out` write, and that `load`, `ask`, `score` and `compare` read."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from pydantic_core import from_json, to_json

from demandpool.bundle import read_bundle
from demandpool.data.ledger import Exclusion
from demandpool.errors import InputError
from demandpool.exports import export
from demandpool.finished import Fit
from demandpool.registry import ANALYSES
from demandpool.report.spreadsheet import participants_csv
from demandpool.report.tables import tables_of

RESULT, POSTERIOR, CURVES, BUNDLE = "result.json", "posterior.npz", "curves.json", "bundle.zip"
PARTICIPANTS, LEFT_OUT = "participants.json", "left_out.json"


def _files() -> dict[str, Callable[[Fit], bytes]]:
    """Of every kind of fit; one that a fit lacks is empty. The report is last, so that a figure cannot lose the fit."""
    tables = [name for each in ANALYSES.values() for name in each.presentation.tables]
    return {
        RESULT: lambda fit: to_json(fit.document, indent=1),
        LEFT_OUT: lambda fit: to_json(fit.exclusions, indent=1),
        POSTERIOR: lambda fit: fit.stored,
        CURVES: lambda fit: fit.stored_curves,
        PARTICIPANTS: lambda fit: to_json(fit.people, inf_nan_mode="null") if fit.people else b"",
        "participants.csv": lambda fit: participants_csv(fit.people, fit.status == "succeeded") if fit.people else b"",
        "draws.nc": lambda fit: export(fit, "draws", {}) if fit.analysis.draws else b"",
        BUNDLE: lambda fit: export(fit, "bundle", {}),
        **{f"tables/{name}.csv": partial(_table, name) for name in tables},
        "tables.xlsx": lambda fit: export(fit, "tables", {"format": "xlsx"}),
        "report.html": lambda fit: export(fit, "report", {}),
    }


def _table(name: str, fit: Fit) -> bytes:
    return b"".join(table.csv() for table in tables_of(fit, name).values())


def prepare_folder(folder: Path, data_files: Sequence[Path]) -> None:
    """Make it, unless writing there would replace something other than an earlier fit's files."""
    held_a_fit = (folder / RESULT).exists() and (folder / LEFT_OUT).exists()
    data_files = [path for path in data_files if path.exists()]
    for path in (folder / name for name in _files()):
        if path.exists() and (not held_a_fit or any(map(path.samefile, data_files))):
            raise InputError(f"Writing the fit would replace {path}, which is not a fit's. Choose another folder.")
    folder.mkdir(parents=True, exist_ok=True)


def write_folder(fit: Fit, folder: Path) -> None:
    prepare_folder(folder, fit.data_files)
    (folder / "tables").mkdir(exist_ok=True)
    for name in _files():  # or an earlier fit's would pass for this one's
        (folder / name).unlink(missing_ok=True)
    for name, make in _files().items():
        if content := make(fit):
            (folder / name).write_bytes(content)


def read_folder(folder: Path, allow_unconverged: bool) -> Fit:
    """People's files may have been taken out, to share the rest."""

    def content(name: str, otherwise: bytes = b"") -> bytes:
        return (folder / name).read_bytes() if (folder / name).exists() else otherwise

    if not (folder / RESULT).exists():
        raise InputError(f"{folder} holds no fit. Write one with `demandpool fit --out`, or a fit's `save`.")
    try:
        fit = Fit(
            from_json(content(RESULT)),
            content(POSTERIOR),
            content(CURVES),
            from_json(content(PARTICIPANTS, b"[]")),
            [Exclusion(**each) for each in from_json(content(LEFT_OUT, b"[]"))],
            read_bundle(bundle).manifest.sources if (bundle := content(BUNDLE)) else [],
            allow_unconverged=allow_unconverged,
        )
    except (ValueError, KeyError, TypeError):
        raise InputError(f"The files in {folder} are damaged, or are not a fit's.") from None
    if not fit.stored and (fit.analysis.draws or fit.analysis.scoring):
        raise InputError(f"{folder} lacks the fit's {POSTERIOR}.")
    return fit
