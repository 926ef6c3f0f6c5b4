"""Take a file from a request: as its body, or as a multipart form."""

from dataclasses import dataclass
from pathlib import PureWindowsPath
from typing import Annotated, Any

from fastapi import Depends, Request
from pydantic import Field
from starlette.datastructures import UploadFile

from api.dependencies import Lab
from demandpool.data.intake.encoding import decode
from demandpool.data.intake.read import Envelope
from demandpool.errors import InputError

FORM_FIELDS = ("name", "mapping")


class DatasetJson(Envelope):
    """A table as JSON, long or wide: one object per row."""

    rows: list[dict[str, float | str | bool | None]] = Field(
        examples=[
            [{"study": "clinic", "id": "007", "price": price, "quantity": 20 - 10 * price} for price in (0, 1, 2)]
        ]
    )


_BINARY = {"type": "string", "format": "binary"}
_FORM = {"file": _BINARY, "name": {"type": "string"}, "mapping": {"type": "string", "description": "As JSON."}}
REQUEST_BODY: dict[str, Any] = {
    "required": True,
    "content": {
        "application/json": {"schema": {"$ref": "#/components/schemas/DatasetJson"}},
        "application/octet-stream": {"schema": _BINARY},
        "multipart/form-data": {"schema": {"type": "object", "required": ["file"], "properties": _FORM}},
    },
}


@dataclass(frozen=True)
class Upload:
    data: bytes
    name: str | None = None
    mapping: str | None = None


async def _upload(request: Request, _: Lab) -> Upload:
    """The key is checked before any of the body is read."""
    if not request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        return Upload(await request.body())
    async with request.form(max_files=2, max_fields=len(FORM_FIELDS)) as form:
        parts = {
            name: await part.read() if isinstance(part, UploadFile) else part.encode() for name, part in form.items()
        }
        file = form.get("file")
        if (
            not isinstance(file, UploadFile)
            or len(form.multi_items()) > len(parts)
            or parts.keys() - {"file", *FORM_FIELDS}
        ):
            raise InputError("A form takes one `file`, and optionally `name` and `mapping`.", field="file")
    name, mapping = (decode(parts.get(field, b""))[0] or None for field in FORM_FIELDS)
    return Upload(parts["file"], name or PureWindowsPath(file.filename or "").stem or None, mapping)


Uploaded = Annotated[Upload, Depends(_upload)]
