"""A scratch folder whose files and Stan processes go with their owner, even one that is killed outright."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

# The shell waits for a line from us. If our end of the pipe closes first, we have died.
WATCH = 'read -r _ || exec "$0" -P -m demandpool.stan.janitor "$1"'


@contextmanager
def scratch_folder() -> Iterator[Path]:
    folder = tempfile.mkdtemp(prefix="demandpool-fit-")
    watcher = subprocess.Popen(
        ["sh", "-c", WATCH, sys.executable, folder], stdin=subprocess.PIPE, start_new_session=True
    )
    try:
        yield Path(folder)
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        watcher.communicate(b"\n")


def kill_writers(folder: str, among: Iterable[psutil.Process]) -> list[psutil.Process]:
    """Kill the processes whose output file is in this folder."""
    killed = []
    for process in among:
        with suppress(psutil.Error):
            if any(argument.startswith(f"file={folder}/") for argument in process.cmdline()):
                process.kill()
                killed.append(process)
    return killed


if __name__ == "__main__":
    psutil.wait_procs(kill_writers(sys.argv[1], psutil.process_iter()), timeout=1)
    shutil.rmtree(sys.argv[1], ignore_errors=True)
