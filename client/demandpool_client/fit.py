"""Follow a fit, and ask it for data frames and files."""

import os
import sys
import time
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal, Self

import pandas as pd

from demandpool_client.connection import Connection, DemandpoolError, Json, UnconvergedWarning, plain

Level = Literal["population", "study", "new_study"]
Covariates = Mapping[str, float | str]
FilePath = str | os.PathLike[str]
BAR_WIDTH, ENDS = 30, ("median", "lower", "upper")


class Fit:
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
                    _show_progress(job)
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

    def _query(self, fields: Json) -> Json:
        """In the API's own spelling; and warns whenever unconverged estimates are about to be given."""
        query = {name: value for name, value in fields.items() if value is not None}
        for name in query.keys() & {"covariates", "versus_covariates"}:
            given = plain(query.pop(name)).items()
            query[name[:-1]] = [f"{key}:{int(value) if isinstance(value, bool) else value}" for key, value in given]
        for name in query.keys() & {"prices", "price_list"}:
            query[name] = ",".join(str(float(price)) for price in query[name])
        if self.allow_unconverged and self.status == "unconverged":
            warnings.warn("The fit did not converge, so its estimates may be wrong.", UnconvergedWarning, 4)
            query["allow_unconverged"] = True
        return query

    def _get(self, route: str, **fields: Any) -> Any:
        return self._connection.send("GET", f"fits/{self.id}/{route}".rstrip("/"), self._query(fields)).json()

    def _save(self, route: str, path: FilePath, **fields: Any) -> Path:
        Path(path).write_bytes(self._connection.send("GET", f"fits/{self.id}/{route}", self._query(fields)).content)
        return Path(path)

    def result(self) -> Json:
        """The whole result, of any kind of fit."""
        return self._get("")

    def parameters(self) -> pd.DataFrame:
        if "parameters" not in (result := self._get("")):
            raise DemandpoolError(f"A {result['kind']} fit has no parameters. See its result().")
        return _frame(result["parameters"])

    def curves(
        self,
        level: Level | None = None,
        study: str | None = None,
        prices: Iterable[float] | None = None,
        covariates: Covariates | None = None,
        price_list: Iterable[float] | None = None,
    ) -> pd.DataFrame:
        """One row for each level, study, curve and price. A curve that the model lacks has only its `reason`."""
        asked = {"level": level, "study": study, "prices": prices, "covariates": covariates, "price_list": price_list}
        rows = []
        for found in self._get("curves", **asked)["curves"]:
            for name, band in found.items():
                if name in ("level", "study", "setting", "prices", "beyond_prices", "reason"):
                    continue
                for at, price in enumerate(found["prices"]):
                    values = {end: band[end][at] if band else None for end in ENDS}
                    why = found["reason"] if values["median"] is None else None
                    place = {"level": found["level"], "study": found["study"], "curve": name, "price": price}
                    rows.append(place | values | {"beyond_prices": found["beyond_prices"][at], "reason": why})
        return pd.DataFrame(rows).astype(dict.fromkeys(ENDS, float))

    def indices(
        self,
        level: Level | None = None,
        study: str | None = None,
        covariates: Covariates | None = None,
        price_list: Iterable[float] | None = None,
    ) -> pd.DataFrame:
        """Intensity, alpha, Pmax and the rest. Where one does not exist it is NaN, with its `reason`."""
        found = self._get("indices", level=level, study=study, covariates=covariates, price_list=price_list)
        return _frame(found["indices"])

    def forest(self, name: str, **options: Any) -> pd.DataFrame:
        return _frame(self._get("forest", name=name, **options)["rows"])

    def contrast(self, name: str, **options: Any) -> pd.DataFrame:
        """Such as `contrast("omax", covariates={"male": 1}, versus_covariates={"male": 0})`."""
        return _frame(self._get("contrast", name=name, **options)["rows"])

    def scenarios(self, from_price: float, to_price: float | None = None, **options: Any) -> pd.DataFrame:
        return _frame(self._get("scenarios", from_price=from_price, to_price=to_price, **options)["scenarios"])

    def participants(self, **filters: Any) -> pd.DataFrame:
        """Each person's estimates. Needs a full key."""
        people = self._connection.items(f"fits/{self.id}/participants", self._query(filters))
        return _frame(people) if people else pd.DataFrame(columns=["study", "id"])

    def score(self, people: Iterable[Json]) -> pd.DataFrame:
        """Estimates for new people, each with `prices`, `quantities` and any `covariates`."""
        sent = {"people": list(people)}
        return _frame(
            self._connection.send("POST", f"fits/{self.id}/scores", self._query({}), json=sent).json()["scores"]
        )

    def figure(self, name: str, **options: Any) -> Json:
        """Its Vega-Lite spec."""
        return self._get(f"figures/{name}", **options)

    def save_figure(self, name: str, path: FilePath, **options: Any) -> Path:
        """As SVG, PNG or PDF, by the path's ending."""
        return self._save(f"figures/{name}", path, format=Path(path).suffix[1:].lower() or "svg", **options)

    def save_report(self, path: FilePath = "report.html") -> Path:
        return self._save("report", path)

    def save_tables(self, path: FilePath = "tables.xlsx") -> Path:
        return self._save("tables", path, format="xlsx")

    def save_bundle(self, path: FilePath = "bundle.zip") -> Path:
        return self._save("bundle", path)

    def save_draws(self, path: FilePath = "draws.nc") -> Path:
        return self._save("draws", path)


def _frame(rows: list[Json]) -> pd.DataFrame:
    """Nested fields get joined names, after the plain ones. Numbers stay numbers even where all are missing."""
    frame = pd.json_normalize(rows, sep="_")
    first = [name for name in ("name", "level", "study", "term", "id", *ENDS) if name in frame]
    frame = frame[first + [name for name in frame.columns if name not in first]]
    return frame.astype({name: float for name in (*ENDS, "mean", "sd") if name in frame})


def _show_progress(job: Json) -> None:
    percent = 100 if job["result"] else job["progress"]["percent"]
    stage = job["progress"]["stage"] if job["status"] == "running" else job["status"]
    bar = "#" * round(BAR_WIDTH * percent / 100)
    print(f"\r[{bar:<{BAR_WIDTH}}] {percent:3.0f}% {stage:<40}", end="", file=sys.stderr, flush=True)
