"""Labs and their API keys, of which only hashes are stored."""

import hashlib
import secrets
from typing import Any, NamedTuple
from uuid import UUID

from sqlalchemy import Connection, Select, delete, exists, func, select, update
from sqlalchemy.dialects.postgresql import insert

from db.tables import Role, api_keys, labs
from demandpool.errors import InputError

FIRST_LAB = "default"
LAB_NAME = r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,99}$"
REMEMBERED_SECONDS = 1  # how long an API process may go on trusting what it has read


class Caller(NamedTuple):
    lab: int
    role: Role


def digest(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()


def caller(connection: Connection, key: str) -> Caller | None:
    query = select(api_keys.c.lab_id, api_keys.c.role).filter_by(digest=digest(key), revoked_at=None)
    row = connection.execute(query).first()
    return Caller(*row) if row else None


def add_lab(connection: Connection, name: str) -> int:
    if (
        lab_id := connection.scalar(insert(labs).values(name=name).on_conflict_do_nothing().returning(labs.c.id))
    ) is None:
        raise InputError(f"There is already a lab {name!r}.")
    return lab_id


def lab_named(connection: Connection, name: str) -> int:
    if (lab_id := connection.scalar(select(labs.c.id).filter_by(name=name))) is None:
        raise InputError(f"There is no lab {name!r}.", field="lab")
    return lab_id


def lab_names(connection: Connection) -> list[str]:
    return list(connection.scalars(select(labs.c.name).order_by(labs.c.id)))


def _new_key() -> str:
    return f"dp_{secrets.token_urlsafe(32)}"


def create(connection: Connection, lab_id: int, name: str, role: Role) -> tuple[UUID, str]:
    key = _new_key()
    row = {"lab_id": lab_id, "name": name, "role": role, "digest": digest(key), "from_environment": False}
    return connection.execute(insert(api_keys).returning(api_keys.c.id), row).scalar_one(), key


def of_lab(lab_id: int) -> Select[*tuple[Any, ...]]:
    columns = api_keys.c["id", "number", "name", "role", "created_at", "revoked_at"]
    return select(*columns, labs.c.name.label("lab")).join(labs).where(api_keys.c.lab_id == lab_id)


def revoke(connection: Connection, lab_id: int, key_id: UUID) -> bool:
    revoked = update(api_keys).filter_by(id=key_id, lab_id=lab_id)
    return bool(
        connection.execute(revoked.values(revoked_at=func.coalesce(api_keys.c.revoked_at, func.now()))).rowcount
    )


def ensure_first_key(connection: Connection, given: str | None) -> str | None:
    """Install the operator's key in place of their last one. With no key at all, make one and return it."""
    # The update locks the row, so that replicas starting together take turns.
    upsert = (
        insert(labs).values(name=FIRST_LAB).on_conflict_do_update(index_elements=["name"], set_={"name": FIRST_LAB})
    )
    lab_id = connection.scalar(upsert.returning(labs.c.id))
    if given:
        replaced = api_keys.c.from_environment, api_keys.c.digest != digest(given), api_keys.c.revoked_at.is_(None)
        connection.execute(delete(api_keys).where(*replaced))
    elif connection.scalar(select(exists().select_from(api_keys))):
        return None
    key = given or _new_key()
    row = {"lab_id": lab_id, "digest": digest(key), "from_environment": bool(given)}
    connection.execute(insert(api_keys).values(row).on_conflict_do_nothing())
    return None if given else key
