"""What the likelihood needs to know of each task. A row is a task: one person's answers under one condition."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np
import polars as pl

from demandpool.types import Bools, Floats, Ints


@dataclass(frozen=True)
class People:
    study: Ints
    person: Ints  # from 0 over the whole fit; a person's tasks are adjacent
    task: Ints  # the row's place among all the fit's tasks
    covariates: Floats  # (people, terms)
    purchases: Ints  # how many positive answers
    prices: Floats  # (people, most purchases): where they bought, padded with zeros
    log_quantity: Floats  # the same shape: less the person's mean, padded with zeros
    mean_log_quantity: Floats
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
        position = np.arange(len(task)) - (purchases.cumsum() - purchases)[task]
        prices, centred = np.zeros((2, count, max(purchases.max(), 1)))
        prices[task, position] = price
        centred[task, position] = log_quantity - mean[task]
        history = pl.DataFrame(np.c_[study, purchases, np.nan_to_num(first_zero, nan=np.inf), prices])
        return cls(
            study=study,
            person=np.arange(count) if person is None else person,
            task=np.arange(count),
            covariates=covariates,
            purchases=purchases,
            prices=prices,
            log_quantity=centred,
            mean_log_quantity=mean,
            last_purchase=np.where(purchases > 0, prices.max(axis=1), np.nan),
            first_zero=first_zero,
            pattern=history.to_struct().rank("dense").to_numpy().astype(int),
            draw=0 * study,
        )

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
        nothing = np.zeros((len(self), 1))
        return replace(
            self, purchases=0 * self.purchases, prices=nothing, log_quantity=nothing, mean_log_quantity=nothing[:, 0]
        )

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
        return cls(**{each.name: np.concatenate([getattr(part, each.name) for part in parts]) for each in fields(cls)})

    def __getitem__(self, which: Ints | Bools) -> "People":
        return People(**{field.name: getattr(self, field.name)[which] for field in fields(self)})

    def __len__(self) -> int:
        return len(self.study)
