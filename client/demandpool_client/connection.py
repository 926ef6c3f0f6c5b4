"""Requests that are retried where that is safe, and the errors that they end in."""

import time
import uuid
from typing import TYPE_CHECKING, Any

from demandpool_client.errors import DemandpoolError, Json, UnconvergedError

if TYPE_CHECKING:  # the library imports this package too, and needs no httpx
    import httpx

TRIES, LONGEST_PAUSE, TIMEOUT = 5, 60, 300


class Connection:
    def __init__(self, url: str, key: str) -> None:
        import httpx

        headers = {"Authorization": f"Bearer {key.strip()}"}
        self.http = httpx.Client(base_url=f"{url.rstrip('/')}/v1/", headers=headers, timeout=TIMEOUT)

    def send(self, method: str, path: str, query: Json | None = None, wait: int = 0, **body: Any) -> "httpx.Response":
        """Every try has the same idempotency key, so that a retry makes nothing twice."""
        import httpx

        headers = {"Idempotency-Key": uuid.uuid4().hex} | ({"Prefer": f"wait={wait}"} if wait else {})
        params = {name: value for name, value in (query or {}).items() if value is not None}
        for attempt in range(TRIES):
            last, pause = attempt == TRIES - 1, 0.25 * 2**attempt
            try:
                response = self.http.request(method, path, params=params, headers=headers, **body)
            except httpx.TransportError as error:
                if last or isinstance(error, httpx.ReadTimeout | httpx.UnsupportedProtocol):
                    raise DemandpoolError(f"The service at {self.http.base_url} did not answer: {error}") from error
            else:
                if last or response.status_code not in (429, 502, 503):
                    break
                asked = response.headers.get("Retry-After", "")
                pause = min(int(asked), LONGEST_PAUSE) if asked.isdigit() else pause
            time.sleep(pause)
        if response.is_success:
            return response
        problem = response.json() if "json" in response.headers.get("Content-Type", "") else {}
        kind = UnconvergedError if str(problem.get("type")).endswith(":unconverged") else DemandpoolError
        raise kind(problem.get("detail") or f"The service answered {response.status_code}.", problem)

    def items(self, path: str, query: Json | None = None) -> list[Json]:
        """From every page of a list."""
        found: list[Json] = []
        after = None
        while True:
            page = self.send("GET", path, {"limit": 1000, **(query or {}), "after": after}).json()
            found += page["items"]
            if (after := page["next"]) is None:
                return found
