"""What each POST with an Idempotency-Key made, so that a retry makes nothing more."""

from datetime import timedelta
from typing import NamedTuple
from uuid import UUID

from sqlalchemy import Connection, delete, func, insert, select

from db.tables import receipts
from demandpool.errors import InputError

KEPT_FOR = timedelta(days=1)


class Receipt(NamedTuple):
    lab_id: int
    key: str | None
    request_digest: str

    def earlier(self, connection: Connection) -> UUID | None:
        """Waits for any request with the same key that is still at work."""
        if self.key is None:
            return None
        connection.execute(select(func.pg_advisory_xact_lock(self.lab_id, func.hashtext(self.key))))
        row = connection.execute(select(receipts).filter_by(lab_id=self.lab_id, key=self.key)).first()
        if row and row.request_digest != self.request_digest:
            raise InputError("This Idempotency-Key was used for a different request.", field="Idempotency-Key")
        return row.resource_id if row else None

    def record(self, connection: Connection, resource_id: UUID) -> None:
        """In the transaction that makes the resource."""
        if self.key is not None:
            connection.execute(insert(receipts), self._asdict() | {"resource_id": resource_id})


def expire(connection: Connection) -> None:
    connection.execute(delete(receipts).where(receipts.c.created_at < func.now() - KEPT_FOR))
