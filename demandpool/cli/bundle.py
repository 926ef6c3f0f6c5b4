"""Repeat a fit from its bundle: read the files as they were read then, and refuse any other data."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from demandpool.bundle import Bundle, Source, read_bundle
from demandpool.cli.inputs import read_files
from demandpool.data.dataset import DatasetKind
from demandpool.data.intake.limits import MOST_BYTES
from demandpool.data.reading import read_and_report
from demandpool.errors import InputError
from demandpool.inputs import Data
from demandpool.registry import ANALYSES


def bundle_at(spec: str | None) -> Bundle | None:
    """None where `--spec` is JSON, or a file of it."""
    if spec is None or spec.lstrip().startswith("{"):
        return None
    data = Path(spec).read_bytes()
    return read_bundle(data) if data.startswith(b"PK") or spec.lower().endswith(".zip") else None


def read_bundled_files(bundle: Bundle, paths: list[Path], mappings: list[str], kind: DatasetKind) -> list[Data]:
    """In the order that the fit had them."""
    if bundle.manifest.data_hash is None:
        raise InputError("A simulation study takes no file. Give the bundle's spec.json to `demandpool replicate`.")
    sources = bundle.manifest.sources
    files = read_files(paths, mappings, kind) if mappings else [_as_before(path, sources, kind) for path in paths]
    places = {source.digest: place for place, source in enumerate(sources)}
    files.sort(key=lambda file: places.get(file.dataset.digest(), len(places)))
    datasets, spec = [file.dataset for file in files], bundle.spec
    same = len(files) >= len(sources) and (bundle.manifest.data_hash == ANALYSES[spec.kind].data_hash(datasets, spec))
    if not same:
        raise InputError(
            "These are not the data that the bundle's fit was made from: their hash differs. "
            "To fit other data in the same way, unzip the bundle and give its spec.json."
        )
    return files


def _as_before(path: Path, sources: list[Source], kind: DatasetKind) -> Data:
    """A renamed file must still get its name and mapping. One in another layout is read afresh."""
    with path.open("rb") as opened:
        data = opened.read(MOST_BYTES + 1)
    for source in sources:
        with suppress(InputError):
            file = Data(*read_and_report(kind, data, source.mapping, source.name), path)
            if file.dataset.digest() == source.digest:
                return file
    return read_files([path], [], kind)[0]


def say_whether_repeated(bundle: Bundle, result: dict[str, Any]) -> None:
    before, now = bundle.manifest.versions, result["versions"]
    changed = [f"{name} {was}, now {now.get(name)}" for name, was in before.items() if now.get(name) != was]
    if all(result.get(name) == value for name, value in bundle.result.items() if name != "versions"):
        print("The result is exactly the bundle's.", file=sys.stderr)
    else:
        cause = f"The software differs: {'; '.join(changed)}" if changed else "Another machine can round differently"
        print(f"The result is not exactly the bundle's. {cause}.", file=sys.stderr)
