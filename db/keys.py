"""Labs and their API keys, of which only hashes are stored."""

import hashlib
import secrets

from sqlalchemy import Connection, delete, exists, select
from sqlalchemy.dialects.postgresql import insert

from db.tables import api_keys, labs

FIRST_LAB = "default"


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()


def lab_of(connection: Connection, key: str) -> int | None:
    return connection.scalar(select(api_keys.c.lab_id).where(api_keys.c.digest == _digest(key)))


def ensure_first_key(connection: Connection, given: str | None) -> str | None:
    """Install the operator's key in place of their last one. With no key at all, make one and return it."""
    # The update locks the row, so that replicas starting together take turns.
    upsert = (
        insert(labs).values(name=FIRST_LAB).on_conflict_do_update(index_elements=["name"], set_={"name": FIRST_LAB})
    )
    lab_id = connection.scalar(upsert.returning(labs.c.id))
    if given:
        connection.execute(delete(api_keys).where(api_keys.c.from_environment, api_keys.c.digest != _digest(given)))
    elif connection.scalar(select(exists().select_from(api_keys))):
        return None
    key = given or f"dp_{secrets.token_urlsafe(32)}"
    row = {"lab_id": lab_id, "digest": _digest(key), "from_environment": bool(given)}
    connection.execute(insert(api_keys).values(row).on_conflict_do_nothing())
    return None if given else key
