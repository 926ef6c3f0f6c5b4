"""What the likelihood needs to know of each task. A row is a task: one person's answers under one condition."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from demandpool.types import Bools, Floats, Ints

ALIKE_UP_TO = 32  # answers


def of_like_length(lengths: Ints) -> list[Ints]:
    """Rows from the shortest to the longest, in groups that need little padding."""
    order = np.argsort(lengths, kind="stable")
    doublings = np.ceil(np.log2(np.maximum(lengths[order], ALIKE_UP_TO)))
    return np.split(order, np.flatnonzero(np.diff(doublings)) + 1)


class Purchases(NamedTuple):
    """Everyone's, task after task, and then a 0 to pad with. All parts of one `People` share them."""

    price: Floats
    log_quantity: Floats  # less the task's mean

    def padded(self, start: Ints, count: Ints) -> tuple[Floats, Floats]:
        """Both as (rows, the most purchases among them)."""
        position = np.arange(count.max(initial=1))
        places = np.where(position < count[:, None], start[:, None] + position, -1)
        return self.price[places], self.log_quantity[places]


@dataclass(frozen=True)
class People:
    study: Ints
    person: Ints  # from 0 over the whole fit; a person's tasks are adjacent
    task: Ints  # the row's place among all the fit's tasks
    covariates: Floats  # (people, terms)
    purchases: Ints  # how many positive answers
    start: Ints  # where theirs begin in `bought`
    bought: Purchases  # unpadded, so that one long task costs the others nothing
    mean_log_quantity: Floats
    squares: Floats  # of log quantity about that mean
    last_purchase: Floats  # a price; NaN for those who never buy
    first_zero: Floats  # a price; NaN for those who never stop
    pattern: Ints  # the same for those of one study who bought at the same prices and stopped at the same one
    draw: Ints  # which of several draws of the parameters each row goes with

    @classmethod
    def from_answers(
        cls, study: Ints, covariates: Floats, task: Ints, price: Floats, quantity: Floats, person: Ints | None = None
    ) -> "People":
        """Answers come sorted by task and price, and a zero can only be a task's last.

        `study`, `covariates` and `person` have a row for each task. By default each task is a different person's.
        """
        count, bought = len(study), quantity > 0
        first_zero = np.full(count, np.nan)
        first_zero[task[~bought]] = price[~bought]
        task, price, log_quantity = task[bought], price[bought], np.log(quantity[bought])
        purchases = np.bincount(task, minlength=count)
        mean = np.bincount(task, log_quantity, count) / np.maximum(purchases, 1)
        start, centred = purchases.cumsum() - purchases, log_quantity - mean[task]
        everyones, price_list = Purchases(np.r_[price, 0], np.r_[centred, 0]), np.empty(count)
        for rows in of_like_length(purchases):
            price_list[rows] = _ranks(everyones.padded(start[rows], purchases[rows])[0])
        return cls(
            study=study,
            person=np.arange(count) if person is None else person,
            task=np.arange(count),
            covariates=covariates,
            purchases=purchases,
            start=start,
            bought=everyones,
            mean_log_quantity=mean,
            squares=np.bincount(task, centred**2, count).astype(float),
            last_purchase=np.where(purchases > 0, everyones.price[start + purchases - 1], np.nan),
            first_zero=first_zero,
            pattern=_ranks(np.c_[study, purchases, np.nan_to_num(first_zero, nan=np.inf), price_list]),
            draw=0 * study,
        )

    @property
    def prices(self) -> Floats:
        """As (people, most purchases): where they bought, padded with zeros. Ask it of `blocks`, not of everyone."""
        return self.bought.padded(self.start, self.purchases)[0]

    @property
    def log_quantity(self) -> Floats:
        """The same of their log quantities, less their mean."""
        return self.bought.padded(self.start, self.purchases)[1]

    def blocks(self, most_answers: int) -> Iterator[Ints]:
        """All rows, in blocks that hold about so many answers once they are padded."""
        for rows in of_like_length(self.purchases):
            answers = len(rows) * max(self.purchases[rows[-1]], 1)
            yield from np.array_split(rows, min(-(-answers // most_answers), len(rows)))

    @property
    def headcount(self) -> int:
        """How many different people the tasks are of."""
        return len(np.unique(self.person))

    @property
    def first_tasks(self) -> Ints:
        """The row of each person's first."""
        return np.flatnonzero(np.diff(self.person, prepend=-1))

    def without_amounts(self) -> "People":
        """With only the prices between which they stopped."""
        none, zeros = np.zeros(len(self), int), np.zeros(len(self))
        nothing = Purchases(np.zeros(1), np.zeros(1))
        return replace(self, purchases=none, start=none, bought=nothing, mean_log_quantity=zeros, squares=zeros)

    def renumbered(self) -> "People":
        """As a whole of their own, with studies, people and tasks counted from 0."""
        study, person = (np.unique(each, return_inverse=True)[1] for each in (self.study, self.person))
        return replace(self, study=study, person=person, task=np.arange(len(self)))

    def centred_by_study(self) -> Floats:
        """Their covariates less their study's means."""
        centred, sizes = self.covariates.astype(float), np.bincount(self.study)[self.study]
        for column in centred.T:
            column -= np.bincount(self.study, column)[self.study] / sizes
        return centred

    def at_draws(self, draws: Ints) -> "People":
        """A row for every draw and task, one draw after another."""
        return replace(self[np.tile(np.arange(len(self)), len(draws))], draw=np.repeat(draws, len(self)))

    @classmethod
    def joined(cls, parts: Sequence["People"]) -> "People":
        """Of parts of one whole."""
        rows: dict[str, Any] = {name: np.concatenate([getattr(part, name) for part in parts]) for name in _OF_ROWS}
        return replace(parts[0], **rows)

    def __getitem__(self, which: Ints | Bools) -> "People":
        return replace(self, **{name: getattr(self, name)[which] for name in _OF_ROWS})

    def __len__(self) -> int:
        return len(self.study)


_OF_ROWS = [field.name for field in fields(People) if field.name != "bought"]


def _ranks(rows: Floats) -> Ints:
    return pl.DataFrame(rows, orient="row").to_struct().rank("dense").to_numpy().astype(int)
