"""Programs fetched from conda-forge on first use, and the cache that holds them."""

import hashlib
import os
import sys
from concurrent.futures import Future, wait
from pathlib import Path
from typing import TypeVar

from filelock import FileLock
from platformdirs import PlatformDirs

from demandpool.errors import UserError

# Root gets the system's folders, because Postgres runs as a user who cannot enter root's home.
FOLDERS = PlatformDirs("demandpool", use_site_for_root=True)
Done = TypeVar("Done")


class SetupError(UserError):
    """A program that could not be fetched, built or started."""


def cache_folder() -> Path:
    folder = Path(os.environ.get("DEMANDPOOL_CACHE_DIR") or FOLDERS.user_cache_path).absolute()
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def fingerprint(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:12]


def result_of(future: Future[Done]) -> Done:
    """Once Polars is loaded, Ctrl-C no longer breaks a wait that has no timeout."""
    while not future.done():
        wait([future], 0.2)
    return future.result()


def fetch(name: str, packages: list[str], instead: str) -> Path:
    """The folder of a conda environment with these packages, which is installed if it is not there yet."""
    prefix = cache_folder() / f"{name}-{fingerprint(*packages)}"
    complete = prefix / ".complete"
    if not complete.exists():
        with FileLock(f"{prefix}.lock"):
            if not complete.exists():
                print(f"Fetching {', '.join(packages)} from conda-forge (first use only)", file=sys.stderr)
                from anyio.from_thread import start_blocking_portal

                try:
                    with start_blocking_portal() as loop:  # in another thread, since a notebook's already runs one
                        result_of(loop.start_task_soon(_install, packages, prefix))
                except Exception as error:  # rattler's errors share no narrower base
                    raise SetupError(f"Could not fetch {', '.join(packages)}: {error}. {instead}") from error
                complete.touch()
    return prefix


async def _install(packages: list[str], prefix: Path) -> None:
    import rattler

    downloads = prefix.with_name("downloads")
    gateway = rattler.Gateway(cache_dir=downloads / "index")
    records = await rattler.solve(["conda-forge"], packages, gateway, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=True)
