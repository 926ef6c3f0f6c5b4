"""Store, load, lend and delete datasets."""

from functools import cache
from typing import Any
from uuid import UUID

import polars as pl
from sqlalchemy import ColumnElement, Connection, Row, Select, Text, case, cast, delete, exists, func, select, update
from sqlalchemy.dialects.postgresql import insert

from db import jobs, tables
from db.connection import copy_rows
from db.tables import datasets, labs, participant_estimates, participants, series, shares
from demandpool.data.dataset import Dataset, Units
from demandpool.data.intake.read import FileReading
from demandpool.data.reading import AnyReport, report_again
from demandpool.errors import InputError

TYPES = {"numeric": pl.Float64, "categorical": pl.String}
MOST_COMPARED = 20  # each comparison hashes the whole dataset


def store(connection: Connection, lab_id: int, dataset: Dataset, report: AnyReport, observed: pl.DataFrame) -> UUID:
    row = {
        "lab_id": lab_id,
        "name": report.read.name,
        "kind": dataset.kind,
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
    query = select(datasets).where(_visible_to(lab_id), datasets.c.id.in_(dataset_ids))
    found = {row.id: row for row in connection.execute(query.with_for_update(read=True, of=datasets))}
    for index, dataset_id in enumerate(dataset_ids):
        if dataset_id not in found:
            raise InputError(f"There is no dataset {dataset_id}.", field=f"datasets.{index}")
    return [_load_series(connection, lab_id, found[dataset_id]) for dataset_id in dataset_ids]


def _load_series(connection: Connection, lab_id: int, about: Any) -> Dataset:
    # As JSON text, which polars parses many times faster than Python builds lists of floats.
    lists = [cast(func.array_to_json(series.c[name]), Text).label(name) for name in ("prices", "quantities")]
    query = _series_of(about.id, participants.c.study, participants.c.own_id, participants.c.id, *lists)
    rows = connection.execute(query.add_columns(cast(series.c.covariates, Text)).order_by(series.c.position)).all()
    names = ["study", "id", "key", "prices", "quantities", "covariates"]
    table = pl.DataFrame(dict(zip(names, zip(*rows, strict=True), strict=True)))
    table = table.with_columns(pl.col("prices", "quantities").str.json_decode(pl.List(pl.Float64)))
    types = pl.Struct({name: TYPES[kind] for name, kind in about.covariates.items()})
    dataset = Dataset(
        table.select("study", "id", "prices", "quantities"),
        table["covariates"].str.json_decode(types).struct.unnest().to_dict() if about.covariates else {},
        about.conditions,
        Units.model_validate(about.units),
        about.studies_named,
        table["key"],
        about.kind,
        borrowed=about.lab_id != lab_id,
    )
    return FileReading.model_validate(about.report["read"]).restore(dataset)


def copies(connection: Connection, lab_id: int, dataset: Dataset, report: AnyReport) -> list[Row[*tuple[Any, ...]]]:
    """The id and name of each of the lab's datasets that has the same content, whatever its file was called."""
    stored, sent = datasets.c.report, report.model_dump()
    size, count = stored["rows"], sent.get("rows")
    if dataset.kind == "purchase_task":
        size, count = stored["studies"][0]["answers"], sent["studies"][0]["answers"]
    alike = select(*datasets.c["id", "name", "digest"]).where(datasets.c.lab_id == lab_id, size.as_integer() == count)
    digest = cache(lambda name: dataset.renamed(name).digest())
    rows = connection.execute(alike.order_by(datasets.c.number.desc()).limit(MOST_COMPARED))
    return [row for row in rows if row.digest == digest("" if dataset.studies_named else row.name)]


def _series_of(dataset_id: UUID, *columns: Any) -> Select[*tuple[Any, ...]]:
    return select(*columns).select_from(participants.join(series)).where(participants.c.dataset_id == dataset_id)


def _visible_to(lab_id: int) -> ColumnElement[bool]:
    return (datasets.c.lab_id == lab_id) | datasets.c.id.in_(select(shares.c.dataset_id).filter_by(lab_id=lab_id))


def of_lab(lab_id: int) -> Select[*tuple[Any, ...]]:
    """Its own, and those lent to it."""
    own, borrowers = datasets.c.lab_id == lab_id, labs.alias("borrowers")
    lent_to = (
        select(borrowers.c.name).select_from(borrowers.join(shares)).where(shares.c.dataset_id == datasets.c.id, own)
    )
    return (
        select(*datasets.c["id", "number", "name", "kind", "created_at", "digest", "report"])
        .add_columns(case((~own, labs.c.name)).label("lent_by"))
        .add_columns(func.array(lent_to.order_by(borrowers.c.name).scalar_subquery()).label("shared_with"))
        .select_from(datasets.join(labs))
        .where(_visible_to(lab_id))
    )


def find(connection: Connection, lab_id: int, dataset_id: UUID) -> Row[*tuple[Any, ...]] | None:
    return connection.execute(of_lab(lab_id).where(datasets.c.id == dataset_id)).first()


def observed_rows(dataset_id: UUID) -> Select[*tuple[Any, ...]]:
    return _series_of(dataset_id, series.c.position.label("number"), series.c.observed)


def lock_own(connection: Connection, lab_id: int, dataset_id: UUID) -> bool:
    """False unless it is the lab's own. No fit of it can be queued until the transaction ends."""
    query = select(datasets.c.id).filter_by(id=dataset_id, lab_id=lab_id)
    return connection.scalar(query.with_for_update()) is not None


def remove(connection: Connection, dataset_id: UUID) -> None:
    """Its people go with it. Finished fits keep their aggregate results, and are marked."""
    jobs.mark_data_deleted(connection, jobs.using(dataset_id), f"Dataset {dataset_id} was deleted.")
    connection.execute(delete(datasets).where(datasets.c.id == dataset_id))


def remove_participant(connection: Connection, lab_id: int, dataset_id: UUID, key: int) -> None:
    """With their answers, estimates and ledger rows. The report and the digest become those of the rest."""
    jobs.mark_data_deleted(connection, jobs.using(dataset_id), f"A participant of dataset {dataset_id} was deleted.")
    # Where a fit's subjects are not the table's people, any subject's estimates may hold this person's rows.
    regrouped = (
        select(participant_estimates.c.job_id)
        .join(participants)
        .where(
            participants.c.dataset_id == dataset_id,
            participant_estimates.c.own_id.is_distinct_from(participants.c.own_id),
        )
    )
    connection.execute(delete(participant_estimates).where(participant_estimates.c.job_id.in_(regrouped)))
    connection.execute(delete(participants).filter_by(id=key))
    if not connection.scalar(select(exists().where(participants.c.dataset_id == dataset_id))):
        remove(connection, dataset_id)
        return
    (rest,) = load(connection, lab_id, [dataset_id])
    reading = connection.scalar(select(datasets.c.report["read"]).filter_by(id=dataset_id))
    report = report_again(rest, FileReading.model_validate(reading)).model_dump(mode="json")
    connection.execute(update(datasets).filter_by(id=dataset_id).values(report=report, digest=rest.digest()))


def participant_keys(connection: Connection, dataset_id: UUID, own_id: str, study: str | None) -> dict[str, int]:
    """Of those with this id, by their study."""
    query = select(participants.c.study, participants.c.id).filter_by(dataset_id=dataset_id, own_id=own_id)
    return dict(connection.execute(query if study is None else query.filter_by(study=study)).tuples().all())


def smallest_study(connection: Connection, dataset_id: UUID) -> int:
    sizes = (
        select(func.count()).select_from(participants).filter_by(dataset_id=dataset_id).group_by(participants.c.study)
    )
    return min(connection.scalars(sizes))


def share(connection: Connection, dataset_id: UUID, borrower: int) -> None:
    connection.execute(insert(shares).values(dataset_id=dataset_id, lab_id=borrower).on_conflict_do_nothing())


def unshare(connection: Connection, dataset_id: UUID, borrower: int) -> None:
    """The borrower's unfinished fits of it are cancelled, and finished ones stay."""
    if connection.execute(delete(shares).filter_by(dataset_id=dataset_id, lab_id=borrower)).rowcount:
        why = jobs.problem(
            "no-longer-shared", "No longer shared", f"Dataset {dataset_id} is no longer lent to this lab."
        )
        jobs.stop(connection, jobs.using(dataset_id) & (tables.jobs.c.lab_id == borrower), why)
