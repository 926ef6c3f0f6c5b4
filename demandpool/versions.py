"""The software that a result records."""

import platform
from importlib.metadata import version

from demandpool.stan.build import CmdStan
from demandpool.upgrades import RESULT_FORMAT

PACKAGES = ["demandpool", "cmdstanpy", "arviz-stats", "numpy", "scipy"]


def python_versions() -> dict[str, str]:
    """For a job that needs no Stan."""
    packages = {name: version(name) for name in PACKAGES}
    return packages | {"python": platform.python_version(), "result_format": str(RESULT_FORMAT)}


def versions() -> dict[str, str]:
    return python_versions() | {"cmdstan": CmdStan.find().version()}
