"""Store what a job produced, as documents to serve and as rows for SQL, and read it back."""

from collections.abc import Iterable, Iterator
from typing import Any
from uuid import UUID

from sqlalchemy import Connection, Select, Table, Text, cast, insert, select

from analysis.kinds import Outcome
from analysis.results import Band, Curves
from db.connection import copy_rows
from db.jobs import Job
from db.tables import curve_points, exclusions, index_estimates, parameter_estimates, participants, results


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
    copy(index_estimates, outcome.result.get("indices", []))
    copy(curve_points, _points(outcome.curves))
    copy(exclusions, (vars(each) | {"participant_id": each.key} for each in outcome.exclusions))


def _points(all_curves: list[Curves]) -> Iterator[dict[str, Any]]:
    for curves in all_curves:
        for name, band in curves:
            if isinstance(band, Band):
                for price, median, lower, upper in zip(curves.prices, band.median, band.lower, band.upper, strict=True):
                    point = {"price": price, "median": median, "lower": lower, "upper": upper}
                    yield point | {"level": curves.level, "study": curves.study, "name": name}


def _read(connection: Connection, job_id: UUID, column: Any) -> Any:
    return connection.execute(select(column).where(results.c.job_id == job_id)).scalar_one()


def document_text(connection: Connection, job_id: UUID) -> str:
    return _read(connection, job_id, cast(results.c.document, Text))


def document_field(connection: Connection, job_id: UUID, name: str) -> Any:
    return _read(connection, job_id, results.c.document[name])


def curves_text(connection: Connection, job_id: UUID) -> str:
    return _read(connection, job_id, cast(results.c.curves, Text))


def posterior(connection: Connection, job_id: UUID) -> bytes:
    return _read(connection, job_id, results.c.posterior)


def exclusion_rows(job_id: UUID) -> Select[*tuple[Any, ...]]:
    columns = exclusions.c["number", "study", "reason", "answers", "participant_left_out"]
    return select(*columns, participants.c.own_id.label("id")).join(participants).where(exclusions.c.job_id == job_id)
