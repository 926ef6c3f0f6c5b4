"""Store, load and delete datasets."""

from typing import Any
from uuid import UUID

import polars as pl
from sqlalchemy import Connection, Row, Select, Text, cast, delete, func, insert, select

from analysis.dataset import Dataset, Units
from analysis.errors import InputError
from analysis.intake.report import Report
from db import jobs
from db.connection import copy_rows
from db.tables import datasets, participants, series

TYPES = {"numeric": pl.Float64, "categorical": pl.String}


def store(connection: Connection, lab_id: int, dataset: Dataset, report: Report, observed: pl.DataFrame) -> UUID:
    row = {
        "lab_id": lab_id,
        "name": report.read.name,
        "digest": dataset.digest(),
        "units": dataset.units.model_dump(),
        "covariates": report.read.covariates,
        "conditions": dataset.conditions,
        "studies_named": dataset.studies_named,
        "report": report.model_dump(mode="json"),
    }
    dataset_id = connection.execute(insert(datasets).returning(datasets.c.id), row).scalar_one()

    people = dataset.series.select("study", "id").unique(maintain_order=True)
    next_key = func.nextval(func.pg_get_serial_sequence(participants.name, "id"))
    keys = connection.scalars(select(next_key).select_from(func.generate_series(1, len(people)))).all()
    people = people.with_columns(key=pl.Series(keys).sort())
    owners = ((lab_id, dataset_id, *person) for person in people.iter_rows())
    copy_rows(connection, participants, ["lab_id", "dataset_id", "study", "own_id", "id"], owners)

    def array(name: str) -> pl.Expr:
        return "{" + pl.col(name).list.eval(pl.element().cast(pl.String).fill_null("NULL")).list.join(",") + "}"

    rows = dataset.series.join(people, on=["study", "id"], maintain_order="left").select(
        participant_id="key",
        position=pl.int_range(pl.len()),
        lab_id=lab_id,
        covariates=pl.DataFrame(dataset.covariates).to_struct().struct.json_encode()
        if dataset.covariates
        else pl.lit("{}"),
        prices=array("prices"),
        quantities=array("quantities"),
        observed=observed.to_struct().struct.json_encode(),
    )
    copy_rows(connection, series, rows.columns, rows.iter_rows())
    return dataset_id


def load(connection: Connection, lab_id: int, dataset_ids: list[UUID]) -> list[Dataset]:
    """They cannot be deleted until the transaction ends."""
    query = select(datasets).where(datasets.c.lab_id == lab_id, datasets.c.id.in_(dataset_ids))
    found = {row.id: row for row in connection.execute(query.with_for_update(read=True))}
    for index, dataset_id in enumerate(dataset_ids):
        if dataset_id not in found:
            raise InputError(f"There is no dataset {dataset_id}.", field=f"datasets.{index}")
    return [_load_series(connection, found[dataset_id]) for dataset_id in dataset_ids]


def _load_series(connection: Connection, about: Any) -> Dataset:
    # As JSON text, which polars parses many times faster than Python builds lists of floats.
    lists = [cast(func.array_to_json(series.c[name]), Text).label(name) for name in ("prices", "quantities")]
    query = _series_of(about.id, participants.c.study, participants.c.own_id, participants.c.id, *lists)
    rows = connection.execute(query.add_columns(cast(series.c.covariates, Text)).order_by(series.c.position)).all()
    names = ["study", "id", "key", "prices", "quantities", "covariates"]
    table = pl.DataFrame(dict(zip(names, zip(*rows, strict=True), strict=True)))
    table = table.with_columns(pl.col("prices", "quantities").str.json_decode(pl.List(pl.Float64)))
    types = pl.Struct({name: TYPES[kind] for name, kind in about.covariates.items()})
    return Dataset(
        table.select("study", "id", "prices", "quantities"),
        table["covariates"].str.json_decode(types).struct.unnest().to_dict() if about.covariates else {},
        about.conditions,
        Units.model_validate(about.units),
        about.studies_named,
        table["key"],
    )


def _series_of(dataset_id: UUID, *columns: Any) -> Select[*tuple[Any, ...]]:
    return select(*columns).select_from(participants.join(series)).where(participants.c.dataset_id == dataset_id)


def of_lab(lab_id: int) -> Select[*tuple[Any, ...]]:
    columns = datasets.c["id", "number", "name", "created_at", "digest", "report"]
    return select(*columns).where(datasets.c.lab_id == lab_id)


def find(connection: Connection, lab_id: int, dataset_id: UUID) -> Row[*tuple[Any, ...]] | None:
    return connection.execute(of_lab(lab_id).where(datasets.c.id == dataset_id)).first()


def observed_rows(dataset_id: UUID) -> Select[*tuple[Any, ...]]:
    return _series_of(dataset_id, series.c.position.label("number"), series.c.observed)


def remove(connection: Connection, lab_id: int, dataset_id: UUID) -> bool:
    """Its people go with it. Finished fits keep their aggregate results, and are marked."""
    if not connection.execute(of_lab(lab_id).where(datasets.c.id == dataset_id).with_for_update()).first():
        return False
    jobs.forget_dataset(connection, dataset_id)
    connection.execute(delete(datasets).where(datasets.c.id == dataset_id))
    return True
