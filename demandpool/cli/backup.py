"""`demandpool backup` and `restore`, with Postgres's own programs."""

import os
import subprocess
from argparse import Namespace
from typing import Any

from sqlalchemy import URL, inspect, make_url

from db import tables
from demandpool.cli.database import database_url, transaction
from demandpool.cli.private_servers import server_programs
from demandpool.errors import InputError, UserError


def _run(program: str, url: str, *options: str, **streams: Any) -> None:
    given = make_url(url)
    # The password goes in the environment, which other users cannot read.
    address = URL.create("postgresql", given.username, None, given.host, given.port, given.database, given.query)
    command = [str(server_programs() / program), "--no-password", "--no-privileges", f"--dbname={address}", *options]
    password = {"PGPASSWORD": given.password} if given.password else {}
    done = subprocess.run(command, env=os.environ | password, stderr=subprocess.PIPE, text=True, **streams)
    if done.returncode:
        raise UserError(done.stderr.strip().splitlines()[0])  # later lines can quote rows


def backup(arguments: Namespace) -> None:
    if arguments.file.exists():
        raise InputError(f"{arguments.file} exists, and a backup replaces nothing.")
    with database_url(arguments.data_dir) as url:
        arguments.file.touch(0o600, exist_ok=False)
        try:
            with arguments.file.open("wb") as file:
                _run("pg_dump", url, "--format=custom", stdout=file)
        except BaseException:
            arguments.file.unlink()  # or half a backup could pass for a whole one
            raise


def restore(arguments: Namespace) -> None:
    with arguments.file.open("rb") as file, database_url(arguments.data_dir, create=True) as url:
        with transaction(url, migrated=False) as connection:
            if inspect(connection).has_table(tables.labs.name):
                raise InputError("This database is in use, and a restore replaces nothing. Give a new one.")
        _run("pg_restore", url, "--no-owner", "--single-transaction", stdin=file)
        with transaction(url):  # which migrates an earlier release's backup
            pass
