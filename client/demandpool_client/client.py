"""Upload data and start fits."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Self

from demandpool_client.connection import Connection
from demandpool_client.errors import DemandpoolError, Json
from demandpool_client.fit import RemoteFit
from demandpool_client.frames import FilePath, Frame, PolarsFrame, as_csv, as_frame, plain


@dataclass(frozen=True)
class UploadedDataset:
    id: str
    report: Json = field(repr=False)  # how the file was read, and what it holds

    @property
    def studies(self) -> Frame:
        """Each study's counts of people, prices and screening failures."""
        return as_frame(self.report.get("studies", []))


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
        data: "Frame | PolarsFrame | FilePath",
        name: str | None = None,
        mapping: Json | None = None,
        kind: Literal["purchase_task", "table"] = "purchase_task",
    ) -> UploadedDataset:
        """A data frame or a file's path, long or wide. `name` also names the study, if the data do not."""
        if isinstance(data, str | os.PathLike):
            file = Path(data).name, Path(data).expanduser().read_bytes()
        else:
            content, mapping = as_csv(data, mapping)
            file = "data.csv", content
        form = {"files": {"file": file}, "data": {"mapping": json.dumps(plain(mapping or {}))}}
        stored = self._connection.send("POST", "datasets", {"name": name, "kind": kind}, 0, **form).json()
        return UploadedDataset(stored["id"], stored["report"])

    def fit(
        self,
        datasets: UploadedDataset | str | Sequence[UploadedDataset | str] = (),
        *,
        wait: bool = True,
        progress: bool = True,
        allow_unconverged: bool = False,
        **spec: Any,
    ) -> RemoteFit:
        """Fit one or several datasets. Other keywords are the spec's fields, such as `covariates=["male"]`."""
        several = [datasets] if isinstance(datasets, UploadedDataset | str) else datasets
        wanted = {
            "datasets": [each.id if isinstance(each, UploadedDataset) else each for each in several],
            "spec": plain(spec),
        }
        fit = self.open(self._connection.send("POST", "fits", json=wanted).json()["id"], allow_unconverged)
        return fit.wait(progress=progress) if wait else fit

    def open(self, fit_id: str, allow_unconverged: bool = False) -> RemoteFit:
        """A fit that was started earlier."""
        return RemoteFit(self._connection, fit_id, allow_unconverged)

    def fits(self) -> Frame:
        """The lab's fits, newest first."""
        return as_frame(self._connection.items("fits"))

    def delete(self, thing: UploadedDataset | RemoteFit) -> None:
        self._connection.send("DELETE", f"{'fits' if isinstance(thing, RemoteFit) else 'datasets'}/{thing.id}")
