"""Reach Postgres, bring its schema up to date, and move rows in bulk."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import psycopg
from psycopg import sql
from sqlalchemy import Connection, Engine, Table, create_engine, func, make_url, select
from sqlalchemy.exc import ArgumentError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError

from demandpool.errors import UserError

MIGRATION_LOCK = 0x64656D616E64
AWAY = (OperationalError, psycopg.OperationalError, PoolTimeoutError)  # COPY raises psycopg's own


def configured(variable: str) -> str:
    if not (url := os.environ.get(variable)):
        raise UserError(f"Set {variable}, or run `demandpool serve`, which starts a private Postgres and Redis.")
    return url


def connect(url: str | None = None) -> Engine:
    try:
        address = make_url(url or configured("DEMANDPOOL_DATABASE_URL"))
    except (ArgumentError, ValueError):
        raise UserError("DEMANDPOOL_DATABASE_URL must look like postgresql://user:password@host/database.") from None
    return create_engine(
        address.set(drivername="postgresql+psycopg"),
        pool_pre_ping=True,
        pool_size=10,
        max_overflow=10,
        hide_parameters=True,  # they are people's answers
        pool_timeout=10,
        connect_args={"connect_timeout": 5, "tcp_user_timeout": 20_000},
    )


def migrate(engine: Engine) -> None:
    """Safe to call from several processes at once."""
    from alembic import command
    from alembic.config import Config

    with engine.begin() as connection:
        connection.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
        command.upgrade(config, "head")


def copy_rows(connection: Connection, table: Table, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Insert with COPY, within the connection's transaction."""
    names = sql.SQL(", ").join(map(sql.Identifier, columns))
    statement = sql.SQL("COPY {} ({}) FROM STDIN").format(sql.Identifier(table.name), names)
    with connection.connection.cursor() as cursor, cursor.copy(statement) as copy:  # type: ignore[attr-defined]
        for row in rows:
            copy.write_row(row)
