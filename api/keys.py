"""Routes by which a lab makes, lists and revokes its own keys."""

from datetime import datetime
from uuid import UUID

from fastapi import APIRouter
from pydantic import BaseModel, Field

from api.dependencies import Database, IdempotencyKey, Lab, receipt
from api.paging import Page, Paging, page
from api.problems import ANY_KEY, FULL_KEY, ApiError, documented, not_found
from db import keys
from db.tables import Role
from demandpool.types import Name, Strict

router = APIRouter(prefix="/v1/keys", tags=["keys"], responses=ANY_KEY | FULL_KEY)


class KeyRequest(Strict):
    name: Name = Field(description="Who or what it is for.")
    role: Role = Field("dashboard", description="A dashboard key reads aggregate results and scores new people.")


class NewKey(KeyRequest):
    id: UUID
    key: str = Field(description="Shown only this once.")


class StoredKey(BaseModel):
    id: UUID
    lab: str
    name: str
    role: Role
    created_at: datetime
    revoked_at: datetime | None


@router.post("", status_code=201, responses=documented(400, 409, 413))
def create_key(lab: Lab, engine: Database, wanted: KeyRequest, idempotency_key: IdempotencyKey = None) -> NewKey:
    """Make a key for this lab."""
    asked = receipt(lab, idempotency_key, "key", wanted.model_dump_json())
    with engine.begin() as connection:
        if earlier := asked.earlier(connection):
            detail = f"This request made key {earlier}, which cannot be shown again. Revoke it, and make another."
            raise ApiError(409, "already-made", detail)
        key_id, key = keys.create(connection, lab, wanted.name, wanted.role)
        asked.record(connection, key_id)
    return NewKey(id=key_id, key=key, **wanted.model_dump())


@router.get("")
def list_keys(lab: Lab, engine: Database, paging: Paging) -> Page[StoredKey]:
    """The lab's keys, without their secrets."""
    return page(engine, keys.of_lab(lab), paging, lambda row: StoredKey(**row._asdict()))


@router.delete("/{key_id}", status_code=204, responses=documented(404))
def revoke_key(lab: Lab, engine: Database, key_id: UUID) -> None:
    """Revoke a key for good."""
    with engine.begin() as connection:
        if not keys.revoke(connection, lab, key_id):
            raise not_found("key")
