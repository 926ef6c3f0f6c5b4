"""The software that a result records."""

import platform
from importlib.metadata import version

from demandpool.stan.build import CmdStan

PACKAGES = ["demandpool", "cmdstanpy", "arviz-stats", "numpy", "scipy"]


def python_versions() -> dict[str, str]:
    """For a job that needs no Stan."""
    return {name: version(name) for name in PACKAGES} | {"python": platform.python_version()}


def versions() -> dict[str, str]:
    return python_versions() | {"cmdstan": CmdStan.find().version()}
