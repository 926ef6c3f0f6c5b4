"""Routes for datasets: reading, listing, lending and deleting them."""

from datetime import datetime
from typing import Annotated, Any
from uuid import UUID

from fastapi import APIRouter, Path, Query, Response
from pydantic import BaseModel, Field
from sqlalchemy import Connection, Engine

from api.dependencies import AnyKey, Database, IdempotencyKey, Lab, receipt
from api.paging import Page, Paging, page
from api.problems import ANY_KEY, FULL_KEY, documented, not_found
from api.uploads import REQUEST_BODY, Uploaded
from db import datasets, keys, mappings
from demandpool.data.dataset import DatasetKind
from demandpool.data.intake.mapping import Mapping
from demandpool.data.intake.read import Envelope
from demandpool.data.intake.report import ParticipantReport
from demandpool.data.reading import AnyReport, read_and_report
from demandpool.demand.borrowing import FEWEST_BORROWED
from demandpool.errors import InputError, listing, validated
from demandpool.types import Name, Strict

router = APIRouter(prefix="/v1/datasets", tags=["datasets"], responses=ANY_KEY)

OWN = FULL_KEY | documented(404)
LabName = Annotated[str, Path(pattern=keys.LAB_NAME)]


class Intake(BaseModel):
    id: UUID | None = Field(description="Null after a dry run.")
    report: AnyReport


class StoredDataset(BaseModel):
    id: UUID
    name: str
    kind: DatasetKind
    created_at: datetime
    digest: str = Field(description="A hash of the content, the same for any layout or order of the file.")
    lent_by: str | None = Field(description="The lab that it belongs to, if that is another.")
    shared_with: list[str]
    report: AnyReport


class IntakeOptions(Strict):
    kind: DatasetKind = Field(
        "purchase_task", description="`table` has one row per observation, for the combined model."
    )
    name: Name | None = Field(None, description="Also names the study, if the file does not.")
    mapping: str | None = Field(None, description="A Mapping, as JSON.", examples=['{"missing": [-99]}'])
    saved_mapping: Name | None = Field(None, description="A saved mapping's name. `mapping` overrides its fields.")
    dry_run: bool = Field(False, description="Report, but store nothing.")


class Withdrawal(Strict):
    id: Name
    study: Name | None = Field(None, description="Needed where several studies have this id.")


@router.post(
    "",
    status_code=201,
    responses=OWN | documented(400, 413) | {200: {"model": Intake, "description": "After a dry run"}},
    openapi_extra={"requestBody": REQUEST_BODY},
)
def create_dataset(
    lab: Lab,
    engine: Database,
    options: Annotated[IntakeOptions, Query()],
    upload: Uploaded,
    response: Response,
    idempotency_key: IdempotencyKey = None,
) -> Intake:
    """Read a file of purchase-task answers, long or wide, or a plain table, in any supported format."""
    mapping = _saved_mapping(engine, lab, options.saved_mapping)
    for text in filter(None, [options.mapping, upload.mapping]):
        mapping = mapping.overridden_by(validated(Mapping, text, "mapping"))
    name = validated(Envelope, {"name": options.name or upload.name}).name
    dataset, report, observed = read_and_report(options.kind, upload.data, mapping, name)
    with engine.connect() as connection:
        copies = datasets.copies(connection, lab, dataset, report)
    if options.dry_run:
        response.status_code = 200
        return _intake(None, report, copies)
    asked = receipt(lab, idempotency_key, options.kind, upload.data, mapping.model_dump_json(), name or "")
    with engine.begin() as connection:
        if (dataset_id := asked.earlier(connection)) is None:
            dataset_id = datasets.store(connection, lab, dataset, report, observed)
            asked.record(connection, dataset_id)
        elif not datasets.find(connection, lab, dataset_id):
            raise not_found("dataset any more: the one that this request made has been deleted")
    response.headers["Location"] = f"{router.prefix}/{dataset_id}"
    return _intake(dataset_id, report, copies)


def _intake(dataset_id: UUID | None, report: AnyReport, copies: list[Any]) -> Intake:
    """The stored report names no other dataset, since it may be lent."""
    others = [each for each in copies if each.id != dataset_id]
    warnings = [f"These data were sent before, as {each.name!r} (dataset {each.id})." for each in others[-1:]]
    return Intake(id=dataset_id, report=report.model_copy(update={"warnings": report.warnings + warnings}))


def _saved_mapping(engine: Engine, lab: int, name: str | None) -> Mapping:
    if name is None:
        return Mapping()
    with engine.connect() as connection:
        if mapping := mappings.load(connection, lab, name):
            return mapping
    raise InputError(f"No mapping is saved as {name!r}.", field="saved_mapping")


def _stored(row: Any) -> StoredDataset:
    stored = StoredDataset.model_validate(row, from_attributes=True)
    if stored.lent_by:  # the end of a range, or a rare level, is one person's value
        stored.report.covariates = []
    return stored


def _lock_own(connection: Connection, lab: int, dataset_id: UUID) -> None:
    if not datasets.lock_own(connection, lab, dataset_id):
        raise not_found("dataset of this lab's own")


@router.get("")
def list_datasets(caller: AnyKey, engine: Database, paging: Paging) -> Page[StoredDataset]:
    """The lab's datasets and those lent to it, newest first."""
    return page(engine, datasets.of_lab(caller.lab), paging, _stored, newest_first=True)


@router.get("/{dataset_id}", responses=documented(404))
def read_stored_dataset(caller: AnyKey, engine: Database, dataset_id: UUID) -> StoredDataset:
    """A dataset's intake report."""
    with engine.connect() as connection:
        if row := datasets.find(connection, caller.lab, dataset_id):
            return _stored(row)
    raise not_found("dataset")


@router.delete("/{dataset_id}", status_code=204, responses=OWN)
def delete_dataset(lab: Lab, engine: Database, dataset_id: UUID) -> None:
    """Delete a dataset with all its people. Unfinished fits of it are cancelled, and finished ones are marked."""
    with engine.begin() as connection:
        _lock_own(connection, lab, dataset_id)
        datasets.remove(connection, dataset_id)


@router.get("/{dataset_id}/participants", responses=OWN)
def list_participants(lab: Lab, engine: Database, dataset_id: UUID, paging: Paging) -> Page[ParticipantReport]:
    """Each person's observed indices and screening, once for each of their conditions."""
    with engine.connect() as connection:
        found = datasets.find(connection, lab, dataset_id)
    if not found or found.lent_by or found.kind != "purchase_task":
        raise not_found("purchase task of this lab's own")
    return page(engine, datasets.observed_rows(dataset_id), paging, lambda row: ParticipantReport(**row.observed))


@router.delete("/{dataset_id}/participants", status_code=204, responses=OWN)
def delete_participant(lab: Lab, engine: Database, dataset_id: UUID, who: Annotated[Withdrawal, Query()]) -> None:
    """Delete all that concerns one person. Unfinished fits of them are cancelled, and finished ones are marked."""
    with engine.begin() as connection:
        _lock_own(connection, lab, dataset_id)
        found = datasets.participant_keys(connection, dataset_id, who.id, who.study)
        if not found:
            raise not_found("participant")
        if len(found) > 1:
            raise InputError(f"Studies {listing(sorted(found))} all have this id. Name one.", field="study")
        datasets.remove_participant(connection, lab, dataset_id, *found.values())


@router.put("/{dataset_id}/shares/{lab_name}", status_code=204, responses=OWN)
def share_dataset(lab: Lab, engine: Database, dataset_id: UUID, lab_name: LabName) -> None:
    """Let another lab pool this dataset in its demand fits. It sees the report, and never a participant's rows."""
    with engine.begin() as connection:
        _lock_own(connection, lab, dataset_id)
        if datasets.smallest_study(connection, dataset_id) < FEWEST_BORROWED:
            raise InputError(
                f"To be lent, a dataset needs {FEWEST_BORROWED} people in every study, or its report tells too much."
            )
        if (borrower := keys.lab_named(connection, lab_name)) != lab:
            datasets.share(connection, dataset_id, borrower)


@router.delete("/{dataset_id}/shares/{lab_name}", status_code=204, responses=OWN)
def unshare_dataset(lab: Lab, engine: Database, dataset_id: UUID, lab_name: LabName) -> None:
    """Stop lending it. That lab's unfinished fits of it are cancelled, and finished ones stay."""
    with engine.begin() as connection:
        _lock_own(connection, lab, dataset_id)
        datasets.unshare(connection, dataset_id, keys.lab_named(connection, lab_name))
