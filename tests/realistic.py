"""Answers as people give them, from a process that is not the model: habits, budgets, round numbers and slips."""

import numpy as np
import polars as pl

PRICES = np.array([0, 0.25, 0.5, 1, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 10, 15, 20])


def realistic_answers(people, seed, prices=PRICES):
    """A long table. People keep to their habit until it costs more than their budget, and then buy what that allows."""
    random = np.random.default_rng(seed)
    male, keenness = random.binomial(1, 0.5, (people, 1)), random.standard_t(6, (people, 1)).clip(-4, 4)
    habit = np.ceil(np.exp(1.35 + 0.25 * male + 0.3 * keenness + random.normal(0, 0.35, (people, 1))))
    budget = 5 * np.ceil(habit**0.7 * np.exp(0.2 * keenness + random.normal(0.2, 0.45, (people, 1))))
    # Men give in later but faster, which no covariate's effect in the model can mimic.
    budget = budget * (1 + prices / 5) ** np.where(male, -0.25, 0.05) * np.where(male, 1.3, 0.9)
    most_for_one = np.exp(2.3 + 0.35 * keenness + random.normal(0, 0.5, (people, 1)))
    most_for_one = np.where(random.random((people, 1)) < 0.3, 5 * np.ceil(most_for_one / 5), most_for_one)

    thrift = (random.random((people, 1)) < 0.5) * random.exponential(0.3, (people, 1))  # some cut down from the start
    with np.errstate(divide="ignore"):
        wanted = np.minimum(np.ceil(habit * (1 + 3 * prices) ** -thrift), np.floor(budget / prices))
    wanted += (prices == 0) * random.poisson(0.6, (people, 1))  # one more, if it is free
    wanted = np.where(wanted > 12, 5 * np.round(wanted / 5), wanted) * (prices <= most_for_one)
    wanted += (wanted > 0) * (random.random(wanted.shape) < 0.03)
    distrusts_cheap = (random.random((people, 1)) < 0.08) & (prices == 0)
    answers = np.where(distrusts_cheap | (random.random(wanted.shape) < 0.005), 0, wanted)
    return pl.DataFrame(
        {
            "id": np.repeat(np.arange(people) + 1, len(prices)),
            "male": np.repeat(male, len(prices)),
            "price": np.tile(prices, people),
            "quantity": answers.ravel().astype(int),
        }
    )
