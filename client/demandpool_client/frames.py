"""Between data frames and JSON or files. pandas is slow to load, so it is imported only when a frame is in hand."""

import csv
import io
import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

from demandpool_client.errors import Json

if TYPE_CHECKING:
    import pandas as pd

ENDS = ("median", "lower", "upper")


class PolarsFrame(Protocol):
    def write_csv(self) -> str: ...


Frame: TypeAlias = "pd.DataFrame"
FilePath = str | os.PathLike[str]


def plain(value: Any) -> Any:
    """With NumPy's and pandas' arrays and numbers as Python's own, their blanks as None, and frames as records."""
    import pandas as pd

    if isinstance(value, Mapping):
        return {plain(key): plain(inner) for key, inner in value.items()}
    if isinstance(value, pd.DataFrame) or hasattr(value, "to_dicts"):
        return plain(value.to_dict("records") if isinstance(value, pd.DataFrame) else value.to_dicts())
    if pd.api.types.is_list_like(value):
        return [plain(inner) for inner in value]
    return None if pd.isna(value) else value.item() if hasattr(value, "item") else value


def is_frame(value: object) -> bool:
    import pandas as pd

    return isinstance(value, pd.DataFrame) or hasattr(value, "write_csv")


def as_csv(frame: "Frame | PolarsFrame", mapping: Json | None) -> tuple[bytes, Json]:
    """With the mapping that reads it back. A named index, as `pivot` leaves, holds the ids."""
    import pandas as pd

    text = frame.to_csv(index=any(frame.index.names)) if isinstance(frame, pd.DataFrame) else frame.write_csv()
    return text.encode(), {"decimal": "."} | plain(mapping or {}) | {"encoding": None}


def as_frame(rows: list[Json]) -> Frame:
    """Nested fields get joined names, after the plain ones. Numbers stay numbers even where all are missing."""
    import pandas as pd

    frame = pd.json_normalize(rows, sep="_")
    conditions = [name for name in frame.columns if name.startswith("condition_")]
    first = [name for name in ("name", "level", "study", "term", "id", *conditions, *ENDS) if name in frame]
    frame = frame[first + [name for name in frame.columns if name not in first]]
    return frame.astype({name: float for name in (*ENDS, "mean", "sd") if name in frame})


def frame_of(answer: Json) -> Frame:
    """Its `rows`, or else its last list of records. All else that it says is in the frame's `attrs`."""
    lists = [name for name, value in answer.items() if isinstance(value, list) and value and isinstance(value[0], dict)]
    main = "rows" if "rows" in answer or not lists else lists[-1]
    frame = as_frame(answer.get(main, []))
    frame.attrs = {name: value for name, value in answer.items() if name != main}
    return frame


def curves_frame(answer: Json) -> Frame:
    """One row for each level, study, curve and price."""
    import pandas as pd

    rows = []
    for found in answer["curves"]:
        for name, band in found.items():
            if name in ("level", "study", "setting", "prices", "beyond_prices", "few_buyers", "reason"):
                continue
            for at, price in enumerate(found["prices"]):
                values = {end: band[end][at] if band else None for end in ENDS}
                why = found["reason"] if values["median"] is None else None
                place = {"level": found["level"], "study": found["study"], "curve": name, "price": price}
                marks = {mark: found[mark][at] for mark in ("beyond_prices", "few_buyers") if mark in found}
                rows.append(place | values | marks | {"reason": why})
    return pd.DataFrame(rows).astype(dict.fromkeys(ENDS, float))


def csv_frame(content: bytes) -> Frame:
    """Of a table in which all text is quoted, so that a study named 007 stays text."""
    import pandas as pd

    columns, *rows = csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""), quoting=csv.QUOTE_NONNUMERIC)
    return pd.DataFrame([[None if cell == "" else cell for cell in row] for row in rows], columns=columns)
