"""The errors and warnings of the client and the library alike."""

from typing import Any

Json = dict[str, Any]


class DemandpoolError(Exception):
    """`problem` has the `field`, `row` or `column` that caused it, where there is one."""

    def __init__(self, message: str, problem: Json | None = None) -> None:
        super().__init__(message)
        self.problem = problem or {}


class UnconvergedError(DemandpoolError):
    """Estimates were asked of a fit that did not converge, without `allow_unconverged`. `problem` has `diagnostics`."""


class UnconvergedWarning(UserWarning):
    pass
