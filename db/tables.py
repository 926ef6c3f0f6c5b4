"""The schema. Every row belongs to a lab, and all that concerns one person goes with their `participants` row."""

from typing import Any, Literal, get_args

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    DateTime,
    Double,
    ForeignKey,
    Identity,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
    Uuid,
    func,
    text,
)
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

Status = Literal["queued", "running", "succeeded", "unconverged", "failed", "cancelled"]
UNFINISHED = ("queued", "running")
Role = Literal["full", "dashboard"]

metadata = MetaData()


def _required(name: str, *definition: Any, **options: Any) -> Column[Any]:
    return Column(name, *definition, nullable=False, **options)


def _owned_by(name: str, target: str, **options: Any) -> Column[Any]:
    return _required(name, ForeignKey(target, ondelete="CASCADE"), **options)


def _resource() -> list[Column[Any]]:
    """The columns of what a lab creates and lists; `number` orders its pages."""
    return [
        Column("id", Uuid, primary_key=True, server_default=func.gen_random_uuid()),
        _required("number", BigInteger, Identity()),
        _owned_by("lab_id", "labs.id", index=True),
        _required("created_at", DateTime(timezone=True), server_default=func.now()),
    ]


def _lab_of_parent() -> Column[Any]:
    """No foreign key: these rows come by the million, and go with a parent that has one."""
    return _required("lab_id", Integer)


def _of_result() -> list[Column[Any]]:
    return [_owned_by("job_id", "results.job_id", index=True), _lab_of_parent(), Column("study", Text)]


def _numbers(*names: str) -> list[Column[Any]]:
    return [Column(name, Double) for name in names]


labs = Table(
    "labs", metadata, Column("id", Integer, Identity(), primary_key=True), _required("name", Text, unique=True)
)

api_keys = Table(
    "api_keys",
    metadata,
    *_resource(),
    _required("digest", Text, unique=True),
    _required("from_environment", Boolean),
    _required("name", Text, server_default="first key"),
    _required("role", Text, server_default="full"),
    Column("revoked_at", DateTime(timezone=True)),
    CheckConstraint(f"role IN {get_args(Role)}", "known_role"),
)

# What a POST with an Idempotency-Key made.
receipts = Table(
    "receipts",
    metadata,
    _owned_by("lab_id", "labs.id", primary_key=True),
    Column("key", Text, primary_key=True),
    _required("request_digest", Text),
    _required("resource_id", Uuid),
    _required("created_at", DateTime(timezone=True), server_default=func.now(), index=True),
)

mappings = Table(
    "mappings",
    metadata,
    *_resource(),
    _required("name", Text),
    _required("mapping", JSON),
    UniqueConstraint("lab_id", "name"),
)

# Documents are JSON, not JSONB, which would reorder their keys.
datasets = Table(
    "datasets",
    metadata,
    *_resource(),
    _required("name", Text),
    _required("digest", Text),
    _required("units", JSON),
    _required("covariates", JSON),
    _required("conditions", ARRAY(Text)),
    _required("studies_named", Boolean),
    _required("report", JSON),
    _required("kind", Text, server_default="purchase_task"),
)

# The lab here is the one that may pool the dataset.
shares = Table(
    "shares",
    metadata,
    _owned_by("dataset_id", "datasets.id", primary_key=True),
    _owned_by("lab_id", "labs.id", primary_key=True),
)

participants = Table(
    "participants",
    metadata,
    Column("id", BigInteger, Identity(), primary_key=True),
    _lab_of_parent(),
    _owned_by("dataset_id", "datasets.id", index=True),
    _required("study", Text),
    _required("own_id", Text),
)

# One person's answers under one condition, whose values are among the covariates.
series = Table(
    "series",
    metadata,
    _owned_by("participant_id", "participants.id", primary_key=True),
    Column("position", Integer, primary_key=True, autoincrement=False),
    _lab_of_parent(),
    _required("covariates", JSONB),
    _required("prices", ARRAY(Double)),
    _required("quantities", ARRAY(Double)),
    _required("observed", JSON),
)

# A job is held by a worker exactly while it has a heartbeat. A parent waiting for its parts has none.
# The migrations add triggers: a job ends once, and has a result exactly when its status says so.
jobs = Table(
    "jobs",
    metadata,
    *_resource(),
    Column("parent_id", ForeignKey("jobs.id", ondelete="CASCADE"), index=True),
    Column("part", JSON(none_as_null=True)),
    _required("kind", Text),
    _required("spec", JSON),
    _required("dataset_ids", ARRAY(Uuid)),
    _required("data_deleted", Boolean, server_default=text("false")),
    _required("status", Text, server_default="queued"),
    _required("stage", Text, server_default="queued"),
    _required("percent", Double, server_default=text("0")),
    _required("attempt", Integer, server_default=text("0")),
    _required("lost_workers", Integer, server_default=text("0")),
    Column("heartbeat_at", DateTime(timezone=True)),
    Column("started_at", DateTime(timezone=True)),
    Column("finished_at", DateTime(timezone=True)),
    Column("error", JSON(none_as_null=True)),
    Column("output", LargeBinary),  # a part's, until its parent has finished
    Column("fingerprint", Text, index=True),  # the same for jobs that must give the same result
    CheckConstraint(f"status IN {get_args(Status)}", "known_status"),
    CheckConstraint(f"(finished_at IS NULL) = (status IN {UNFINISHED})", "finished_when_final"),
    CheckConstraint("heartbeat_at IS NULL OR status = 'running'", "held_only_while_running"),
    CheckConstraint("status <> 'failed' OR error IS NOT NULL", "failure_has_cause"),
    Index("unfinished_jobs", "number", postgresql_where=text("finished_at IS NULL")),
    Index("jobs_by_start", "lab_id", "started_at"),
)

results = Table(
    "results",
    metadata,
    _owned_by("job_id", "jobs.id", primary_key=True),
    _lab_of_parent(),
    _required("document", JSON),
    _required("curves", JSON),
    Column("posterior", LargeBinary),
)

SUMMARY = ("mean", "sd", "median", "lower", "upper")

parameter_estimates = Table(
    "parameter_estimates",
    metadata,
    *_of_result(),
    _required("name", Text),
    Column("term", Text),
    *_numbers(*SUMMARY, "ess_bulk", "ess_tail", "r_hat"),
)

index_estimates = Table(
    "index_estimates",
    metadata,
    *_of_result(),
    _required("level", Text),
    _required("name", Text),
    *_numbers(*SUMMARY, "defined_share"),
)

curve_points = Table(
    "curve_points",
    metadata,
    *_of_result(),
    _required("level", Text),
    _required("name", Text),
    *_numbers("price", "median", "lower", "upper"),
)

exclusions = Table(
    "exclusions",
    metadata,
    Column("number", BigInteger, Identity(), primary_key=True),
    *_of_result(),
    _owned_by("participant_id", "participants.id", index=True),
    _required("reason", Text),
    _required("answers", Integer),
    _required("participant_left_out", Boolean),
    Column("condition", JSON),
    Column("task_left_out", Boolean),
)

participant_estimates = Table(
    "participant_estimates",
    metadata,
    Column("number", BigInteger, Identity(), primary_key=True),
    *_of_result(),
    _owned_by("participant_id", "participants.id", index=True),
    Column("own_id", Text),
    _required("outlying", Boolean),
    Column("elpd", Double),
    _required("document", JSON),
)
