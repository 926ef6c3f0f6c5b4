"""The software that a result records."""

import platform
from importlib.metadata import version

from models_stan.build import CmdStan

PACKAGES = ["demandpool", "cmdstanpy", "arviz-stats", "numpy", "scipy"]


def versions() -> dict[str, str]:
    programs = {"cmdstan": CmdStan.find().version(), "python": platform.python_version()}
    return {name: version(name) for name in PACKAGES} | programs
