"""Reach the service's database from a command, whether or not the service is running."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import Connection
from sqlalchemy.exc import OperationalError

from db.connection import connect, migrate
from demandpool.cli.private_servers import private_postgres, running_postgres
from demandpool.errors import UserError
from demandpool.stan.toolchain import FOLDERS


class InUseError(UserError):
    pass


def data_folder(given: Path | None) -> Path:
    return (given or FOLDERS.user_data_path).absolute()


def sole_use_of(data_dir: Path) -> AbstractContextManager[object]:
    data_dir.mkdir(0o700, parents=True, exist_ok=True)
    try:
        return FileLock(data_dir / "serve.lock").acquire(timeout=0)
    except Timeout:
        raise InUseError(f"Another demandpool is using {data_dir}. Stop it, or choose another --data-dir.") from None


@contextmanager
def needing_postgres() -> Iterator[None]:
    try:
        yield
    except OperationalError as error:
        raise UserError(f"Could not use the Postgres at DEMANDPOOL_DATABASE_URL: {error.orig}") from None


@contextmanager
def database_url(given: Path | None, create: bool = False) -> Iterator[str]:
    """The configured one, or else the private one: as `serve` runs it, or started for the while."""
    data_dir = data_folder(given)
    if url := os.environ.get("DEMANDPOOL_DATABASE_URL"):
        yield url
        return
    if not create and not (data_dir / "postgres").exists():
        raise UserError(f"{data_dir} holds no database. Give --data-dir, or set DEMANDPOOL_DATABASE_URL.")
    try:
        lock = sole_use_of(data_dir)
    except InUseError:
        yield running_postgres(data_dir)
    else:
        with lock, private_postgres(data_dir) as url:
            yield url


@contextmanager
def transaction(url: str | None, migrated: bool = True) -> Iterator[Connection]:
    engine = connect(url)
    try:
        with needing_postgres():
            if migrated:
                migrate(engine)
            with engine.begin() as connection:
                yield connection
    finally:
        engine.dispose()
