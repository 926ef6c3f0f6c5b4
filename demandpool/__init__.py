"""Pooled demand curves from purchase-task studies.

>>> import demandpool
>>> fit = demandpool.fit(demandpool.simulate(), covariates=["male"], progress=False)
>>> fit.curves(level="population", prices=[0.5]).query("curve == 'consumption'")["median"].gt(0).tolist()
[True]
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from demandpool.finished import Fit
    from demandpool.inputs import Data, read
    from demandpool.library import compare, fit, load, simulate
    from demandpool_client import DemandpoolError, UnconvergedError, UnconvergedWarning

__all__ = [
    "Data",
    "DemandpoolError",
    "Fit",
    "UnconvergedError",
    "UnconvergedWarning",
    "compare",
    "fit",
    "load",
    "read",
    "simulate",
]


def __getattr__(name: str) -> Any:
    """These are loaded on first use, so that `demandpool --help` is instant."""
    if name not in __all__:
        raise AttributeError(f"module 'demandpool' has no attribute {name!r}")
    return getattr(
        import_module("demandpool_client" if name.endswith(("Error", "Warning")) else "demandpool.library"), name
    )


def __dir__() -> list[str]:
    return __all__
