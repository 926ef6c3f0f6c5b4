"""Routes for datasets."""

from datetime import datetime
from typing import Annotated, Any
from uuid import UUID

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field
from sqlalchemy import Engine

from analysis.errors import InputError, validated
from analysis.intake.mapping import Mapping
from analysis.intake.read import Envelope, read_dataset
from analysis.intake.report import ParticipantReport, Report, describe
from analysis.types import Name, Strict
from api.dependencies import Database, Lab
from api.paging import Page, Paging, page
from api.problems import documented, not_found
from api.uploads import REQUEST_BODY, Uploaded
from db import datasets, mappings

router = APIRouter(prefix="/v1/datasets", tags=["datasets"], responses=documented(401, 422, 503))


class Intake(BaseModel):
    id: UUID | None = Field(description="Null after a dry run.")
    report: Report


class StoredDataset(BaseModel):
    id: UUID
    name: str
    created_at: datetime
    digest: str = Field(description="A hash of the content, the same for any layout or order of the file.")
    report: Report


class IntakeOptions(Strict):
    name: Name | None = Field(None, description="Also names the study, if the file does not.")
    mapping: str | None = Field(None, description="A Mapping, as JSON.", examples=['{"missing": [-99]}'])
    saved_mapping: Name | None = Field(None, description="A saved mapping's name. `mapping` overrides its fields.")
    dry_run: bool = Field(False, description="Report, but store nothing.")


@router.post(
    "",
    status_code=201,
    responses=documented(400, 413) | {200: {"model": Intake, "description": "After a dry run"}},
    openapi_extra={"requestBody": REQUEST_BODY},
)
def create_dataset(
    lab: Lab, engine: Database, options: Annotated[IntakeOptions, Query()], upload: Uploaded, response: Response
) -> Intake:
    """Read a file of purchase-task answers, long or wide, in any supported format."""
    mapping = _saved_mapping(engine, lab, options.saved_mapping)
    for text in filter(None, [options.mapping, upload.mapping]):
        mapping = mapping.overridden_by(validated(Mapping, text, "mapping"))
    name = validated(Envelope, {"name": options.name or upload.name}).name
    dataset, reading = read_dataset(upload.data, mapping, name)
    report, observed = describe(dataset, reading)
    if options.dry_run:
        response.status_code = 200
        return Intake(id=None, report=report)
    with engine.begin() as connection:
        dataset_id = datasets.store(connection, lab, dataset, report, observed)
    response.headers["Location"] = f"{router.prefix}/{dataset_id}"
    return Intake(id=dataset_id, report=report)


def _saved_mapping(engine: Engine, lab: int, name: str | None) -> Mapping:
    if name is None:
        return Mapping()
    with engine.connect() as connection:
        if mapping := mappings.load(connection, lab, name):
            return mapping
    raise InputError(f"No mapping is saved as {name!r}.", field="saved_mapping")


def _stored(row: Any) -> StoredDataset:
    return StoredDataset.model_validate(row, from_attributes=True)


@router.get("")
def list_datasets(lab: Lab, engine: Database, paging: Paging) -> Page[StoredDataset]:
    """The lab's datasets, newest first."""
    return page(engine, datasets.of_lab(lab), paging, _stored, newest_first=True)


@router.get("/{dataset_id}", responses=documented(404))
def read_stored_dataset(lab: Lab, engine: Database, dataset_id: UUID) -> StoredDataset:
    """A dataset's intake report."""
    with engine.connect() as connection:
        if row := datasets.find(connection, lab, dataset_id):
            return _stored(row)
    raise not_found("dataset")


@router.get("/{dataset_id}/participants", responses=documented(404))
def list_participants(lab: Lab, engine: Database, dataset_id: UUID, paging: Paging) -> Page[ParticipantReport]:
    """Each person's observed indices and screening, once for each of their conditions."""
    read_stored_dataset(lab, engine, dataset_id)
    return page(engine, datasets.observed_rows(dataset_id), paging, lambda row: ParticipantReport(**row.observed))


@router.delete("/{dataset_id}", status_code=204, responses=documented(404))
def delete_dataset(lab: Lab, engine: Database, dataset_id: UUID) -> None:
    """Delete a dataset with all its people. Unfinished fits of it are cancelled, and finished ones are marked."""
    with engine.begin() as connection:
        if not datasets.remove(connection, lab, dataset_id):
            raise not_found("dataset")
