"""Routes for saved mappings."""

from typing import Annotated

from fastapi import APIRouter, Path
from pydantic import BaseModel

from api.dependencies import Database, Lab
from api.paging import Page, Paging, page
from api.problems import ANY_KEY, FULL_KEY, documented, not_found
from db import mappings
from demandpool.data.intake.mapping import Mapping

router = APIRouter(prefix="/v1/mappings", tags=["mappings"], responses=ANY_KEY | FULL_KEY)

MappingName = Annotated[str, Path(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,99}$", examples=["smoking-survey"])]


class SavedMapping(BaseModel):
    name: str
    mapping: Mapping


@router.put("/{name}", responses=documented(400, 413))
def save_mapping(lab: Lab, engine: Database, name: MappingName, mapping: Mapping) -> SavedMapping:
    """Save a mapping for later uploads, in place of any with this name."""
    with engine.begin() as connection:
        mappings.save(connection, lab, name, mapping)
    return SavedMapping(name=name, mapping=mapping)


@router.get("")
def list_mappings(lab: Lab, engine: Database, paging: Paging) -> Page[SavedMapping]:
    """The lab's saved mappings."""
    return page(engine, mappings.of_lab(lab), paging, lambda row: SavedMapping(name=row.name, mapping=row.mapping))


@router.get("/{name}", responses=documented(404))
def read_mapping(lab: Lab, engine: Database, name: MappingName) -> SavedMapping:
    """One saved mapping."""
    with engine.connect() as connection:
        if mapping := mappings.load(connection, lab, name):
            return SavedMapping(name=name, mapping=mapping)
    raise not_found("mapping")


@router.delete("/{name}", status_code=204, responses=documented(404))
def delete_mapping(lab: Lab, engine: Database, name: MappingName) -> None:
    """Delete a saved mapping. Datasets that were read with it stay as they are."""
    with engine.begin() as connection:
        if not mappings.remove(connection, lab, name):
            raise not_found("mapping")
