"""Default fits of 100 varied data sets, half resampled from real ones where those are present, with no help."""

import sys
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.measure import Figure, public
from demandpool.data.dataset import long_form
from demandpool.demand.model.simulate import simulate
from demandpool.errors import UserError
from tests.support import dataset, fit, from_chain, truth

SETS, DEADLINE_SECONDS = 100, 120
REAL = {
    "apt_full_long.csv": ["gender", "age", "binges"],
    "apt1104_wide.csv": [],
    "cpt_pooled_long.csv": [],
    "cpt_lownic_long.csv": [],
}
PRESENT = [name for name in REAL if public(f"demand/{name}")]


def simulated(
    random: np.random.Generator, people: int, studies: int, prices: int, covariates: int, blanks: float
) -> tuple[pl.DataFrame, list[str]]:
    """A long table, and the names of its covariates."""
    top = random.uniform(3, 30)
    traits = [
        {"name": f"x{index}", "share": random.uniform(0.1, 0.5) if index % 2 else None}
        | dict(zip(("beta_x", "gamma_x", "alpha_x"), random.normal(0, 0.15, 3), strict=True))
        for index in range(covariates)
    ]
    values = from_chain(random.uniform(0.3, 1), random.uniform(0.3, 0.8), a_on_c=random.uniform(0, 1.2))
    values |= {"sigma": random.uniform(0.1, 0.4), "delta": random.uniform(2, 4.5), "beta0": random.uniform(-1.5, 0.5)}
    design = truth(
        sizes=(2 + random.multinomial(max(people - 2 * studies, 0), random.dirichlet(np.full(studies, 4)))).tolist(),
        prices=[0, *np.geomspace(top / 300, top, prices - 1).round(4)],
        values=values,
        covariates=traits,
        whole_numbers=bool(random.integers(2)),
        seed=int(random.integers(2**31)),
    )
    table = simulate(design)[0]
    answered = pl.Series(random.random(len(table)) >= blanks)
    return table.with_columns(pl.when(answered).then("consumption")), [each["name"] for each in traits]


def _resampled(random: np.random.Generator, people: int) -> tuple[pl.DataFrame, list[str]]:
    name = random.choice(PRESENT)
    data = dataset(public(f"demand/{name}"))
    chosen = random.choice(len(data.series), people)
    answers = long_form(data.series[chosen]).rename({"series": "id"})
    rows, covariates = chosen[answers["id"].to_numpy()], REAL[name][: random.integers(4) * (people > 40)]
    columns = {"study": data.series["study"], **{each: data.covariates[each] for each in covariates}}
    return answers.with_columns(**{each: values.gather(rows) for each, values in columns.items()}), covariates


def case(number: int) -> tuple[pl.DataFrame, list[str]]:
    random = np.random.default_rng(number)
    people = round(10 * 150 ** random.random())
    if number % 2 and PRESENT:
        return _resampled(random, people)
    studies, covariates = (
        min(random.choice([1, 1, 2, 3, 6, 12]), people // 5),
        random.integers(min(5, people // 20 + 1)),
    )
    return simulated(random, people, studies, random.integers(5, 30), covariates, random.choice([0, 0.05, 0.2]))


def run(folder: Path) -> Iterator[Figure]:
    failures, seconds = [], []
    for number in range(SETS):
        table, covariates = case(number)
        start = time.perf_counter()
        try:
            problems = fit(table, covariates=covariates, deadline_seconds=DEADLINE_SECONDS).result["diagnostics"][
                "problems"
            ]
        except UserError as error:
            problems = [str(error)]
        seconds.append(time.perf_counter() - start)
        failures += [f"{number}: {problems[0]}"] if problems else []
        print(
            f"set {number}, {table.n_unique(['study', 'id'])} people: {seconds[-1]:.1f} s", *problems, file=sys.stderr
        )
    yield Figure("Fits of 100 that did not converge", len(failures), 2, " ".join(failures))
    yield Figure("Median seconds for a fit", np.median(seconds), detail=f"the slowest took {max(seconds):.0f}")
