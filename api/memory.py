"""What an API process remembers for a moment, so that busy dashboards do not wait for Postgres."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from typing import Any, TypeVar

from cachetools import TTLCache

from db.keys import REMEMBERED_SECONDS

MOST_BYTES, USUAL_BYTES = 64 * 2**20, 1000
LIFE_SECONDS = REMEMBERED_SECONDS / 2  # an answer can be made from a key that is itself remembered
Found = TypeVar("Found")


class Memory:
    """Whatever this process deletes or revokes is forgotten at once; what another does, within a second.

    It is used only from the event loop.
    """

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        self._entries: TTLCache[Hashable, tuple[Any, int]] = TTLCache(MOST_BYTES, LIFE_SECONDS, getsizeof=_size)
        self._reading: dict[Hashable, asyncio.Future[Any]] = {}

    async def recall(
        self, key: Hashable, read: Callable[[], Awaitable[Found]], size: Callable[[Found], int | None] = lambda _: 0
    ) -> Found:
        """All who ask while it is being read share that reading. A value whose `size` is None is not kept."""
        entries, reading = self._entries, self._reading  # so that what was read before a deletion is not kept after it
        if entry := entries.get(key):
            return entry[0]

        async def read_and_keep() -> Found:
            try:
                value = await read()
            finally:
                del reading[key]
            if (length := size(value)) is not None and length < MOST_BYTES / 8:
                entries[key] = value, length
            return value

        if key not in reading:
            reading[key] = asyncio.ensure_future(read_and_keep())
        return await asyncio.shield(reading[key])


def _size(entry: tuple[Any, int]) -> int:
    return entry[1] + USUAL_BYTES
