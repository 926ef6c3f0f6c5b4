"""All that repeats a fit but the data themselves, as one zip file."""

import io
import zipfile
import zlib
from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, Field
from pydantic_core import from_json, to_json

from demandpool.data.intake.mapping import Mapping
from demandpool.errors import InputError, validated
from demandpool.finished import Fit
from demandpool.registry import any_spec
from demandpool.upgrades import upgrade_result

MANIFEST, SPEC, RESULT = "manifest.json", "spec.json", "result.json"
LARGEST_MEMBER = 100 * 2**20
README = """This bundle records one fit by demandpool. It holds no participant's data.

manifest.json  the data's hash, how each file was read, the seed and the software's versions
spec.json      the spec, with every default filled in
result.json    the estimates and diagnostics
draws.nc       for a demand fit: every posterior draw, for arviz.from_netcdf

To repeat the fit, with the same data files:

    demandpool fit FILE... --spec bundle.zip --out DIR

A simulation study has no files: give its spec.json to `demandpool replicate --spec`.
"""


class Source(BaseModel):
    """How one of the fit's files was read."""

    name: str
    mapping: Mapping
    digest: str


class Manifest(BaseModel):
    data_hash: str | None = Field(description="Null for a simulation study.")
    seed: int
    versions: dict[str, str]
    converged: bool
    sources: list[Source]


class Bundle(BaseModel):
    manifest: Manifest
    spec: Annotated[Any, AfterValidator(lambda given: validated(any_spec(), given, "spec"))]
    result: dict[str, Any]


def write_bundle(fit: Fit, sources: Sequence[Source]) -> bytes:
    document = fit.document
    manifest = Manifest(
        data_hash=document.get("data_hash"),
        seed=document["spec"]["seed"],
        versions=document["versions"],
        converged=fit.converged,
        sources=list(sources),
    )
    parts = {MANIFEST: manifest, SPEC: document["spec"], RESULT: document}
    members = {"README.txt": README.encode()} | {name: to_json(part, indent=1) for name, part in parts.items()}
    if fit.analysis.draws:
        members["draws.nc"] = fit.derived(fit.analysis.draws)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            undated = zipfile.ZipInfo(name)  # so that one fit always gives the same bytes
            undated.external_attr = 0o644 << 16
            archive.writestr(undated, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def read_bundle(data: bytes) -> Bundle:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            names = {"manifest": MANIFEST, "spec": SPEC, "result": RESULT}
            parts = {part: from_json(archive.open(name).read(LARGEST_MEMBER)) for part, name in names.items()}
            parts["spec"] = upgrade_result(parts["result"] | {"spec": parts["spec"]})["spec"]
            parts["result"] = upgrade_result(parts["result"])
    except (zipfile.BadZipFile, zlib.error, KeyError, TypeError, ValueError, RuntimeError):
        raise InputError("This is not a bundle that demandpool wrote, or it is damaged.", field="spec") from None
    return validated(Bundle, parts)
