"""One data set, written in every layout and under every kind of header, always gives the same answers."""

from itertools import product

import numpy as np
import pytest

from tests.intake.test_layouts import as_text, as_xlsx
from tests.support import dataset

SURVEY = {"StartDate": "Start Date", "Status": "Response Type", "IPAddress": "IP Address", "Finished": "Finished"}
SAVES = [
    as_text,
    lambda rows: as_text(rows, ";", ",", "\r\n").encode("cp1252"),
    lambda rows: as_text(rows, "\t").encode("utf-16"),
    lambda rows: as_xlsx(Data=rows),
]


def draw(random):
    """Prices, and each id's answers."""
    prices = sorted(random.choice([0, 0.05, 0.25, 0.5, 1, 2, 3, 5, 10, 32, 100], random.integers(3, 9), False).tolist())
    form, people = random.choice(["{}", "R_{}", "Rat {}"]), {}
    for number in np.sort(random.choice(np.arange(101, 160), random.integers(4, 9), False)):
        steps = random.integers(1, 9, len(prices))
        people[form.format(number)] = (steps.sum() - steps.cumsum() + random.integers(3)).tolist()
    people[form.format(number)][random.integers(1, len(prices))] = None
    return prices, people


def layouts(prices, people):
    """Each one's header rows, its rows of data, and the mapping that it needs."""
    wide = [[who, *own] for who, own in people.items()]
    long = [[who, *pair] for who, own in people.items() for pair in zip(prices, own, strict=True)]
    items, money = [f"Q2_{at + 1}" for at in range(len(prices))], [f"£{price:.2f}" for price in prices]
    yield [["id", "price", "quantity"]], long, {}
    yield [["id", "price", "quantity"]], long[::-1], {"layout": "long"}
    yield [["id", *prices]], wide, {}
    yield [["id", *money]], wide, {}
    yield [["id", *items]], wide, {"prices": prices}
    yield [["id", *items], ["Your code", *(f"How many at {each}?" for each in money)]], wide, {}
    yield [["id", "How many?", *[None] * (len(prices) - 1)], [None, *money]], wide, {}
    yield [["id", "How many?", *[None] * (len(prices) - 1)], [None, *prices]], wide, {}


def with_survey_columns(header, body, further_rows):
    """`further_rows` is how many of Qualtrics' two the header has."""
    names, grid = header[0], len(header) > 1 and header[1][0] is None
    rows = [[*SURVEY, *names]]
    if grid:
        rows.append([None] * len(SURVEY) + header[1])
    elif further_rows or len(header) > 1:
        rows.append([*SURVEY.values(), *header[-1]])
    if further_rows == 2 and not grid:
        rows.append(['{"ImportId":"QID1"}'] * len(rows[0]))
    return rows + [["2026-03-01 10:00:00", "IP Address", "192.0.2.1", "True", *row] for row in body]


@pytest.mark.parametrize("seed", range(8))
def test_the_same_answers_come_back(seed):
    prices, people = draw(random := np.random.default_rng(seed))
    tables = [([["Price", *people], *map(list, zip(prices, *people.values(), strict=True))], {})]
    tables.append(([["Dose", *tables[0][0][0][1:]], *tables[0][0][1:]], {"layout": "prices_down"}))
    for header, body, mapping in layouts(prices, people):
        tables.append((header + body, mapping))
        tables += [(with_survey_columns(header, body, further), mapping) for further in range(3)]
    for (rows, mapping), title in product(tables, [[], [["Purchase task, spring"], []]]):
        found = dataset(SAVES[random.integers(len(SAVES))](title + rows), **mapping)
        assert {who: (asked, own) for _, who, asked, own in found.series.rows()} == {
            who: (prices, own) for who, own in people.items()
        }, title + rows
        assert not found.conditions
