"""Upload data and start fits."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Protocol, Self

import pandas as pd

from demandpool_client.connection import Connection, DemandpoolError, Json, plain
from demandpool_client.fit import Fit


class PolarsFrame(Protocol):
    def write_csv(self) -> str: ...


@dataclass(frozen=True)
class Dataset:
    id: str
    report: Json = field(repr=False)  # how the file was read, and what it holds

    @property
    def studies(self) -> pd.DataFrame:
        """Each study's counts of people, prices and screening failures."""
        return pd.DataFrame(self.report.get("studies", []))


class Client:
    """By default for the service at DEMANDPOOL_URL, or on this computer, with the key in DEMANDPOOL_API_KEY."""

    def __init__(self, url: str | None = None, key: str | None = None) -> None:
        if not (key := key or os.environ.get("DEMANDPOOL_API_KEY")):
            raise DemandpoolError("Give a key, or set DEMANDPOOL_API_KEY.")
        self._connection = Connection(url or os.environ.get("DEMANDPOOL_URL") or "http://127.0.0.1:8000", key)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.http.close()

    def upload(
        self,
        data: pd.DataFrame | PolarsFrame | str | os.PathLike[str],
        name: str | None = None,
        mapping: Json | None = None,
        kind: Literal["purchase_task", "table"] = "purchase_task",
    ) -> Dataset:
        """A data frame or a file's path, long or wide. `name` also names the study, if the data do not."""
        if isinstance(data, str | os.PathLike):
            file = Path(data).name, Path(data).read_bytes()
        else:
            # A named index, as `pivot` leaves, holds the ids.
            text = data.to_csv(index=any(data.index.names)) if isinstance(data, pd.DataFrame) else data.write_csv()
            file, mapping = ("data.csv", text.encode()), {"decimal": "."} | (mapping or {})
        form = {"files": {"file": file}, "data": {"mapping": json.dumps(plain(mapping or {}))}}
        stored = self._connection.send("POST", "datasets", {"name": name, "kind": kind}, 0, **form).json()
        return Dataset(stored["id"], stored["report"])

    def fit(
        self,
        datasets: Dataset | str | Sequence[Dataset | str] = (),
        *,
        wait: bool = True,
        progress: bool = True,
        allow_unconverged: bool = False,
        **spec: Any,
    ) -> Fit:
        """Fit one or several datasets. Other keywords are the spec's fields, such as `covariates=["male"]`."""
        several = [datasets] if isinstance(datasets, Dataset | str) else datasets
        wanted = {"datasets": [each.id if isinstance(each, Dataset) else each for each in several], "spec": spec}
        fit = self.open(self._connection.send("POST", "fits", json=wanted).json()["id"], allow_unconverged)
        return fit.wait(progress=progress) if wait else fit

    def open(self, fit_id: str, allow_unconverged: bool = False) -> Fit:
        """A fit that was started earlier."""
        return Fit(self._connection, fit_id, allow_unconverged)

    def fits(self) -> pd.DataFrame:
        """The lab's fits, newest first."""
        return pd.json_normalize(self._connection.items("fits"), sep="_")

    def delete(self, thing: Dataset | Fit) -> None:
        self._connection.send("DELETE", f"{'fits' if isinstance(thing, Fit) else 'datasets'}/{thing.id}")
