"""What the likelihood needs to know of each person."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np
import polars as pl

from demandpool.types import Bools, Floats, Ints


@dataclass(frozen=True)
class People:
    study: Ints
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
    def from_answers(cls, study: Ints, covariates: Floats, person: Ints, price: Floats, quantity: Floats) -> "People":
        """Answers come sorted by person and price, and a zero can only be a person's last."""
        count, bought = len(study), quantity > 0
        first_zero = np.full(count, np.nan)
        first_zero[person[~bought]] = price[~bought]
        person, price, log_quantity = person[bought], price[bought], np.log(quantity[bought])
        purchases = np.bincount(person, minlength=count)
        mean = np.bincount(person, log_quantity, count) / np.maximum(purchases, 1)
        position = np.arange(len(person)) - (purchases.cumsum() - purchases)[person]
        prices, centred = np.zeros((2, count, max(purchases.max(), 1)))
        prices[person, position] = price
        centred[person, position] = log_quantity - mean[person]
        last_purchase = np.where(purchases > 0, prices.max(axis=1), np.nan)
        history = pl.DataFrame(np.c_[study, purchases, np.nan_to_num(first_zero, nan=np.inf), prices])
        pattern = history.to_struct().rank("dense").to_numpy().astype(int)
        return cls(study, covariates, purchases, prices, centred, mean, last_purchase, first_zero, pattern, 0 * study)

    def centred_by_study(self) -> Floats:
        """Their covariates less their study's means."""
        centred, sizes = self.covariates.astype(float), np.bincount(self.study)[self.study]
        for column in centred.T:
            column -= np.bincount(self.study, column)[self.study] / sizes
        return centred

    def at_draws(self, draws: Ints) -> "People":
        """A row for every draw and person, one draw after another."""
        return replace(self[np.tile(np.arange(len(self)), len(draws))], draw=np.repeat(draws, len(self)))

    @classmethod
    def joined(cls, parts: Sequence["People"]) -> "People":
        return cls(**{each.name: np.concatenate([getattr(part, each.name) for part in parts]) for each in fields(cls)})

    def __getitem__(self, which: Ints | Bools) -> "People":
        return People(**{field.name: getattr(self, field.name)[which] for field in fields(self)})

    def __len__(self) -> int:
        return len(self.study)
