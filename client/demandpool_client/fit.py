"""Follow a fit on a service."""

import sys
import time
from typing import Any, Self

from demandpool_client.asking import Askable, show_progress
from demandpool_client.connection import Connection
from demandpool_client.errors import DemandpoolError, Json

PAGE_WITH_CURVES = 100


class RemoteFit(Askable):
    def __init__(self, connection: Connection, fit_id: str, allow_unconverged: bool = False) -> None:
        self._connection, self.id, self.allow_unconverged = connection, fit_id, allow_unconverged

    def __repr__(self) -> str:
        return f"Fit({self.id!r})"

    @property
    def status(self) -> str:
        return self._job()["status"]

    def _job(self, wait: int = 0) -> Json:
        return self._connection.send("GET", f"jobs/{self.id}", wait=wait).json()

    def wait(self, timeout: float | None = None, progress: bool = True) -> Self:
        """Until it ends. After a timeout or Ctrl-C the fit goes on, and `Client.fits` lists it."""
        start, job = time.monotonic(), self._job()
        try:
            while True:
                if progress:
                    stage = job["progress"]["stage"] if job["status"] == "running" else job["status"]
                    show_progress(stage, 100 if job["result"] else job["progress"]["percent"])
                if job["status"] not in ("queued", "running"):
                    break
                if timeout is not None and time.monotonic() - start >= timeout:
                    raise TimeoutError(f"Fit {self.id} is still {job['status']}.")
                job = self._job(wait=1)
        finally:
            if progress:
                print(file=sys.stderr)
        if job["result"] is None:
            cause = (job["error"] or {}).get("detail", "")
            raise DemandpoolError(f"The fit ended as {job['status']}. {cause}".strip(), job["error"])
        return self

    def cancel(self) -> None:
        self._connection.send("POST", f"jobs/{self.id}/cancel")

    def _json(self, route: str, query: Json, body: Json | None = None) -> Any:
        path = f"fits/{self.id}/{route}".rstrip("/")
        if route == "participants":
            return self._connection.items(path, ({"limit": PAGE_WITH_CURVES} | query) if query.get("prices") else query)
        return self._connection.send("GET" if body is None else "POST", path, query, json=body).json()

    def _bytes(self, route: str, query: Json) -> bytes:
        return self._connection.send("GET", f"fits/{self.id}/{route}", query).content
