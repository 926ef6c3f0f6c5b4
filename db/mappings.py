"""Mappings that a lab has saved by name."""

from sqlalchemy import Connection, Select, delete, select
from sqlalchemy.dialects.postgresql import insert

from db.tables import mappings
from demandpool.data.intake.mapping import Mapping


def save(connection: Connection, lab_id: int, name: str, mapping: Mapping) -> None:
    row = {"mapping": mapping.model_dump(mode="json", exclude_defaults=True)}
    statement = insert(mappings).values(lab_id=lab_id, name=name, **row)
    connection.execute(statement.on_conflict_do_update(index_elements=["lab_id", "name"], set_=row))


def of_lab(lab_id: int) -> Select[int, str, object]:
    return select(mappings.c.number, mappings.c.name, mappings.c.mapping).where(mappings.c.lab_id == lab_id)


def load(connection: Connection, lab_id: int, name: str) -> Mapping | None:
    row = connection.execute(of_lab(lab_id).where(mappings.c.name == name)).first()
    return Mapping.model_validate(row.mapping) if row else None


def remove(connection: Connection, lab_id: int, name: str) -> bool:
    return bool(connection.execute(delete(mappings).filter_by(lab_id=lab_id, name=name)).rowcount)
