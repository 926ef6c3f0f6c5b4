"""A Postgres and a Redis of our own, on loopback and behind passwords."""

import os
import pwd
import secrets
import shutil
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psycopg
import redis

from demandpool.cli.processes import free_port, running, wait_until_ready
from demandpool.stan.toolchain import SetupError, fetch

PACKAGES = ["postgresql=17", "redis-server=8"]


def server_programs() -> Path:
    return fetch("servers", PACKAGES, "Set DEMANDPOOL_DATABASE_URL and DEMANDPOOL_REDIS_URL to use your own.") / "bin"


def _write_secret(path: Path, text: str) -> None:
    path.touch(0o600)
    path.write_text(text)


@contextmanager
def _as_postgres_user(folder: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """The path by which Postgres reaches its folder, and the options that start it as a user it accepts."""
    if os.geteuid() != 0:
        yield str(folder), {}
        return
    nobody = pwd.getpwnam("nobody")
    os.chown(folder, nobody.pw_uid, nobody.pw_gid)
    # Through an open descriptor, that user reaches the folder even under parents closed to them.
    descriptor = os.open(folder, os.O_RDONLY)
    user = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": [], "pass_fds": [descriptor], "cwd": "/"}
    try:
        yield f"/proc/self/fd/{descriptor}" if Path("/proc/self/fd").exists() else str(folder), user
    except PermissionError as error:
        raise SetupError(
            f"Postgres cannot run as root, and the user nobody cannot run {error.filename}. "
            "Set DEMANDPOOL_CACHE_DIR to a folder that all users can read."
        ) from None
    finally:
        os.close(descriptor)


@contextmanager
def private_postgres(data_dir: Path, port: int = 0) -> Iterator[str]:
    """Gives its URL. The cluster is made on first use."""
    programs, folder, log = server_programs(), data_dir / "postgres", data_dir / "postgres.log"
    password_file = data_dir / "postgres.password"
    folder.mkdir(0o700, exist_ok=True)
    with _as_postgres_user(folder) as (path, user), log.open("w") as output:
        if not (folder / "data").exists():
            _write_secret(password_file, secrets.token_hex(24))
            _create_cluster(programs, folder, path, password_file.read_text(), user)
        port = free_port(port=port)
        settings = {"listen_addresses": "127.0.0.1", "port": port, "unix_socket_directories": ""}
        settings |= {"log_min_error_statement": "panic", "log_error_verbosity": "terse"}  # keeps answers out of the log
        command = [str(programs / "postgres"), "-D", f"{path}/data", *(f"--{k}={v}" for k, v in settings.items())]
        url = _postgres_url(data_dir, port)
        with running(command, signal.SIGINT, stdout=output, stderr=output, **user) as process:
            wait_until_ready(
                process,
                "Postgres",
                lambda: psycopg.connect(url, connect_timeout=2).close(),
                psycopg.OperationalError,
                log,
            )
            yield url


def running_postgres(data_dir: Path) -> str:
    """The URL of one that another process has started."""
    return _postgres_url(data_dir, int((data_dir / "postgres/data/postmaster.pid").read_text().splitlines()[3]))


def _postgres_url(data_dir: Path, port: int) -> str:
    return f"postgresql://demandpool:{(data_dir / 'postgres.password').read_text().strip()}@127.0.0.1:{port}/postgres"


def _create_cluster(programs: Path, folder: Path, path: str, password: str, user: dict[str, Any]) -> None:
    """Under another name first, so that an interrupted start leaves no half-made cluster."""
    shutil.rmtree(folder / "new", ignore_errors=True)
    _write_secret(folder / "password", password)
    os.chown(folder / "password", user.get("user", -1), -1)
    options = [
        "--username=demandpool",
        f"--pwfile={path}/password",
        "--auth=scram-sha-256",
        "--encoding=UTF8",
        "--no-locale",
    ]
    done = subprocess.run([str(programs / "initdb"), *options, f"{path}/new"], capture_output=True, text=True, **user)
    (folder / "password").unlink()
    if done.returncode:
        raise SetupError(f"Could not create the private Postgres: {done.stderr}")
    (folder / "new").rename(folder / "data")


@contextmanager
def private_redis(data_dir: Path, port: int = 0, password: str = "") -> Iterator[str]:
    """Gives its URL. It saves nothing: the workers refill the queue from Postgres."""
    port, password = free_port(port=port), password or secrets.token_hex(24)
    config, log = data_dir / "redis.conf", data_dir / "redis.log"
    _write_secret(config, f'bind 127.0.0.1\nport {port}\nrequirepass {password}\nsave ""\n')
    url = f"redis://:{password}@127.0.0.1:{port}/0"
    command = [str(server_programs() / "redis-server"), str(config)]
    with log.open("w") as output, running(command, stdout=output, stderr=output, cwd=data_dir) as process:
        with redis.Redis.from_url(url, retry=None) as client:
            wait_until_ready(process, "Redis", client.ping, redis.ConnectionError, log)
        yield url
