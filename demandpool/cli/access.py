"""`demandpool labs` and `keys`: who may use the service."""

import re
import time
from argparse import Namespace
from uuid import UUID

from api.keys import KeyRequest
from db import keys as stored
from demandpool.cli.database import database_url, transaction
from demandpool.cli.display import say, show
from demandpool.errors import InputError, validated
from demandpool.report.table import Table


def labs(arguments: Namespace) -> None:
    if arguments.add is not None and not re.fullmatch(stored.LAB_NAME, arguments.add):
        raise InputError("A lab's name has up to 100 letters, digits, dots, dashes and underscores.")
    with database_url(arguments.data_dir) as url, transaction(url) as connection:
        if arguments.add is None:
            say(*stored.lab_names(connection))
            return
        _, key = stored.create(connection, stored.add_lab(connection, arguments.add), "first key", "full")
    print(key)


def keys(arguments: Namespace) -> None:
    key = None
    with database_url(arguments.data_dir) as url, transaction(url) as connection:
        lab_id = stored.lab_named(connection, arguments.lab)
        if arguments.add is not None:
            wanted = validated(KeyRequest, {"name": arguments.add, "role": arguments.role})
            _, key = stored.create(connection, lab_id, wanted.name, wanted.role)
        elif arguments.revoke is None:
            rows = connection.execute(stored.of_lab(lab_id).order_by("number"))
            cells = [
                [str(row.id), row.name, row.role, str(row.created_at.date()), "revoked" if row.revoked_at else ""]
                for row in rows
            ]
            show(Table(f"Keys of {arguments.lab}", ["Id", "Name", "Role", "Made", "State"], cells))
        elif not stored.revoke(connection, lab_id, _key_id(arguments.revoke)):
            raise InputError(f"Lab {arguments.lab!r} has no key with that id.")
    if key:
        print(key)
    if arguments.revoke:
        time.sleep(stored.REMEMBERED_SECONDS)  # so that it is refused everywhere once we return


def _key_id(text: str) -> UUID:
    try:
        return UUID(text)
    except ValueError:
        raise InputError("Give the key's id, which `demandpool keys` lists.") from None
