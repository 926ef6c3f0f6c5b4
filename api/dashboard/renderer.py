"""A process of its own for drawing, started on first use: vl-convert would stop every request while it works."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any

from api.problems import ApiError

MOST_WAITING = 32


def _live_with_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the API's to handle

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    threading.Thread(target=watch, daemon=True).start()


class Renderer:
    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self._waiting = 0

    async def run(self, function: Callable[..., bytes], *arguments: Any) -> bytes:
        if self._waiting >= MOST_WAITING:
            raise ApiError(503, "unavailable", "Too many figures are being drawn. Try again.", {"Retry-After": "5"})
        self._waiting += 1
        try:
            try:
                return await self._run(function, *arguments)
            except BrokenProcessPool:  # it may have died long before this request
                return await self._run(function, *arguments)
        finally:
            self._waiting -= 1

    async def _run(self, function: Callable[..., bytes], *arguments: Any) -> bytes:
        pool = self._pool = self._pool or ProcessPoolExecutor(
            1, multiprocessing.get_context("spawn"), _live_with_parent
        )
        try:
            return await asyncio.wrap_future(pool.submit(function, *arguments))
        except BrokenProcessPool:
            if self._pool is pool:
                self._pool = None
            raise

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
