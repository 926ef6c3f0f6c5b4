"""What an API process remembers for a moment, so that busy dashboards do not wait for Postgres."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from cachetools import TTLCache
from fastapi.concurrency import run_in_threadpool

from db.keys import REMEMBERED_SECONDS

MOST_BYTES, USUAL_BYTES = 64 * 2**20, 1000
LIFE_SECONDS = REMEMBERED_SECONDS / 2  # an answer can be made from a key that is itself remembered
Found = TypeVar("Found")


class Memory:
    """Whatever this process deletes or revokes is forgotten at once; what another does, within a second."""

    def __init__(self) -> None:
        self._entries: TTLCache[Hashable, tuple[Any, int]] = TTLCache(
            MOST_BYTES, LIFE_SECONDS, getsizeof=lambda e: e[1]
        )
        self._lock = threading.Lock()
        self.era = 0

    def get(self, key: Hashable) -> Any:
        with self._lock:
            return self._entries.get(key, (None, 0))[0]

    def keep(self, key: Hashable, value: Any, era: int, size: int = 0) -> None:
        """`era` is from before the value was read, which may have been before a deletion."""
        with self._lock:
            if era == self.era and size < MOST_BYTES / 8:
                self._entries[key] = value, size + USUAL_BYTES

    async def recall(self, key: Hashable, read: Callable[[], Found]) -> Found:
        if (value := self.get(key)) is None:
            era, value = self.era, await run_in_threadpool(read)
            self.keep(key, value, era)
        return value

    def forget(self) -> None:
        with self._lock:
            self.era += 1
            self._entries.clear()
