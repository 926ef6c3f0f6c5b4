"""Child processes that never outlive the command that started them."""

import ctypes
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from demandpool.stan.toolchain import SetupError

STARTUP_SECONDS, GRACE_SECONDS = 120, 15
PR_SET_PDEATHSIG = 1

Process = subprocess.Popen[bytes]


@contextmanager
def running(command: list[str], stop: signal.Signals = signal.SIGTERM, **options: Any) -> Iterator[Process]:
    """In a session of its own, so that Ctrl-C reaches only us and we can stop things in order."""
    prctl = ctypes.CDLL(None).prctl if sys.platform == "linux" else lambda *_: None
    process = subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        start_new_session=True,
        preexec_fn=lambda: prctl(PR_SET_PDEATHSIG, stop),  # for when we are killed outright
        **options,
    )
    try:
        yield process
    finally:
        try:
            process.send_signal(stop)
            with suppress(subprocess.TimeoutExpired):
                process.wait(GRACE_SECONDS)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def wait_until_ready(
    process: Process, name: str, probe: Callable[[], object], not_yet: type[Exception], log: Path | None = None
) -> None:
    """Until `probe` no longer raises `not_yet`."""
    until = time.monotonic() + STARTUP_SECONDS
    while process.poll() is None and time.monotonic() < until:
        with suppress(not_yet):
            probe()
            return
        time.sleep(0.05)
    raise SetupError(f"{name} did not start. {log.read_text(errors='replace')[-1500:] if log else ''}".strip())


def free_port(host: str = "127.0.0.1", port: int = 0) -> int:
    """Any free port, or this one if it is free."""
    try:
        with socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET) as server:
            return server.getsockname()[1]
    except (OSError, OverflowError) as error:
        raise SetupError(f"Cannot listen on {host} port {port}: {error}. Choose another with --port.") from None
