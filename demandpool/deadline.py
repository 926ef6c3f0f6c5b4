"""Stop work that has run past its time."""

import time

from demandpool.errors import FitError


class DeadlineError(FitError):
    pass


def check_deadline(deadline: float, before: str) -> None:
    """`deadline` is a Unix time, and `before` says in a clause what has yet to happen."""
    if time.time() > deadline:
        raise DeadlineError(f"The deadline passed before {before}. Raise deadline_seconds in the spec.")
