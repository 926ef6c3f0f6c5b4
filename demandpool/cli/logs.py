"""One line of JSON for each event. It never holds an answer, a key, a path or a traceback."""

import json
import logging
import os
import traceback
from datetime import UTC, datetime

from demandpool.errors import InputError

OURS = ("api", "db", "demandpool", "worker")
FIELDS = ("request", "method", "route", "status", "seconds", "job", "kind", "part", "attempt")


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "message": record.getMessage() if _ours(record.name) else _template(record),
        }
        line |= {name: value for name in FIELDS if (value := getattr(record, name, None)) is not None}
        if record.exc_info and (error := record.exc_info[1]):
            # An error's own words can quote its input. Its type and place are enough to find it.
            steps = [(frame.f_globals.get("__name__", ""), at) for frame, at in traceback.walk_tb(error.__traceback__)]
            line["error"] = type(error).__name__
            line["at"] = next((f"{module}:{at}" for module, at in reversed(steps) if _ours(module)), "")
        return json.dumps(line, default=str)


def _ours(name: str) -> bool:
    return name.partition(".")[0] in OURS


def _template(record: logging.LogRecord) -> str:
    """A library's message without its values; and none, where they may already be filled in."""
    return str(record.msg).strip() if record.args else f"From {record.module}:{record.lineno}"


def log_as_json() -> None:
    level = (os.environ.get("DEMANDPOOL_LOG_LEVEL") or "INFO").upper()
    if level not in logging.getLevelNamesMapping():
        raise InputError("DEMANDPOOL_LOG_LEVEL must be INFO, WARNING or ERROR.")
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    for name in OURS:
        logging.getLogger(name).setLevel(level)
