"""Lists, a page at a time. A cursor stays valid while rows are added and deleted."""

from collections.abc import Callable
from typing import Annotated, Any, Generic, TypeVar

from fastapi import Query
from pydantic import BaseModel, Field
from sqlalchemy import BigInteger, Engine, Row, Select, literal

from demandpool.types import Strict

Item = TypeVar("Item")


class Page(BaseModel, Generic[Item]):
    items: list[Item]
    next: int | None = Field(description="Send as `after` for the next page; null on the last.")


class PageRequest(Strict):
    limit: int = Field(100, ge=1, le=1000)
    after: int | None = Field(None, ge=0, lt=2**63)


Paging = Annotated[PageRequest, Query()]


def page(
    engine: Engine,
    query: Select[*tuple[Any, ...]],
    wanted: PageRequest,
    item: Callable[[Row[*tuple[Any, ...]]], Item],
    newest_first: bool = False,
) -> Page[Item]:
    number = query.selected_columns.number
    if wanted.after is not None:
        after = literal(wanted.after, BigInteger)
        query = query.where(number < after if newest_first else number > after)
    with engine.connect() as connection:
        rows = connection.execute(
            query.order_by(number.desc() if newest_first else number).limit(wanted.limit + 1)
        ).all()
    more = len(rows) > wanted.limit
    return Page(items=[item(row) for row in rows[: wanted.limit]], next=rows[-2].number if more else None)
