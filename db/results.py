"""Store what a job produced, as documents to serve and as rows for SQL, and read it back."""

from collections.abc import Iterable, Iterator
from typing import Any
from uuid import UUID

from pydantic_core import to_json
from sqlalchemy import Connection, Select, Table, Text, cast, insert, select

from db.connection import copy_rows
from db.jobs import Job
from db.tables import (
    curve_points,
    exclusions,
    index_estimates,
    parameter_estimates,
    participant_estimates,
    participants,
    results,
)
from demandpool.demand.results.schema import Curves
from demandpool.finished import Fit, is_outlying
from demandpool.job import Outcome, StoredExclusion
from demandpool.summaries import Band


def store(connection: Connection, job: Job, outcome: Outcome) -> None:
    owner = {"job_id": job.id, "lab_id": job.lab_id}
    curves = {"curves": [each.model_dump(mode="json") for each in outcome.curves]}
    connection.execute(
        insert(results), owner | {"document": outcome.result, "curves": curves, "posterior": outcome.posterior}
    )

    def copy(table: Table, rows: Iterable[dict[str, Any]]) -> None:
        columns = [column.name for column in table.c if column.name not in (*owner, "number")]
        copy_rows(connection, table, [*owner, *columns], ([*owner.values(), *map(row.get, columns)] for row in rows))

    copy(parameter_estimates, outcome.result.get("parameters", []))
    copy(index_estimates, ({"level": "population"} | row for row in outcome.result.get("indices", [])))
    copy(participant_estimates, map(_participant_row, outcome.participants))
    copy(curve_points, _points(outcome.curves))
    copy(exclusions, map(_exclusion_row, outcome.exclusions))


def _exclusion_row(exclusion: StoredExclusion) -> dict[str, Any]:
    condition = None if exclusion.condition is None else to_json(exclusion.condition).decode()
    return vars(exclusion) | {"participant_id": exclusion.key, "condition": condition}


def _participant_row(person: dict[str, Any]) -> dict[str, Any]:
    return {
        "participant_id": person["key"],
        "study": person["study"],
        "own_id": person["id"],
        "outlying": is_outlying(person),
        "elpd": person.get("elpd"),
        "document": to_json({name: value for name, value in person.items() if name != "key"}).decode(),
    }


def _points(all_curves: list[Curves]) -> Iterator[dict[str, Any]]:
    for curves in all_curves:
        for name, band in curves:
            if isinstance(band, Band):
                for price, median, lower, upper in zip(curves.prices, band.median, band.lower, band.upper, strict=True):
                    point = {"price": price, "median": median, "lower": lower, "upper": upper}
                    yield point | {"level": curves.level, "study": curves.study, "name": name}


def diagnostics(connection: Connection, job_id: UUID) -> dict[str, Any]:
    return connection.execute(select(results.c.document["diagnostics"]).where(results.c.job_id == job_id)).scalar_one()


def finished_fit(connection: Connection, job_id: UUID) -> Fit:
    query = select(results.c.document, results.c.posterior, cast(results.c.curves, Text))
    document, posterior, curves = connection.execute(query.where(results.c.job_id == job_id)).one()
    return Fit(document, posterior or b"", curves.encode())


def exclusion_rows(lab_id: int, job_id: UUID) -> Select[*tuple[Any, ...]]:
    columns = exclusions.c["number", "study", "condition", "reason", "answers", "task_left_out", "participant_left_out"]
    return _of_own_people(
        select(*columns, participants.c.own_id.label("id")).where(exclusions.c.job_id == job_id), lab_id
    )


def participant_rows(lab_id: int, job_id: UUID, **wanted: Any) -> Select[*tuple[Any, ...]]:
    """Of those whose columns have the wanted values, where these are not None."""
    given = {name: value for name, value in wanted.items() if value is not None}
    query = select(*participant_estimates.c["number", "document"]).filter_by(job_id=job_id, **given)
    return _of_own_people(query, lab_id)


def tasks_with_ids(connection: Connection, lab_id: int, job_id: UUID, ids: set[str]) -> list[dict[str, Any]]:
    query = participant_rows(lab_id, job_id).where(participant_estimates.c.own_id.in_(ids)).order_by("number")
    return [row.document for row in connection.execute(query)]


def _of_own_people(query: Select[*tuple[Any, ...]], lab_id: int) -> Select[*tuple[Any, ...]]:
    """A fit may pool another lab's people, whose rows stay hidden."""
    return query.join(participants).where(participants.c.lab_id == lab_id)


def elpd_terms(connection: Connection, job_id: UUID) -> list[float | None]:
    query = select(participant_estimates.c.elpd).filter_by(job_id=job_id).order_by(participant_estimates.c.number)
    return list(connection.scalars(query))
