"""Fits of data like the paper's case study: what one costs, and that against the plain Stan programs."""

import json
import os
from collections.abc import Iterator
from pathlib import Path

import cmdstanpy
import numpy as np
import polars as pl
from arviz_stats.base import array_stats

from benchmarks.measure import DEMANDPOOL, SEEDS, Cost, Figure, cost
from demandpool.demand.model.naming import named_parameters
from demandpool.demand.model.sample import prepare
from demandpool.demand.model.spec import DemandSpec
from demandpool.stan.build import SOURCES, build
from tests.fitting.test_against_plain_stan import CHAINS, plain_draws
from tests.reference import simulate
from tests.reference.simulate import COVARIATES
from tests.support import dataset, fit, posterior

PLAIN_PEOPLE, PLAIN_DRAWS = 50, 500  # in a study, and in a chain: plain Stan takes hours over the whole case study
LEAST_GAIN = 20


def case_study(folder: Path, most: float = np.inf) -> Path:
    simulate.case_study(most).write_csv(folder / "case-study.csv")
    cost(DEMANDPOOL, "setup")
    return folder / "case-study.csv"


def _fit(data: Path, **spec: object) -> tuple[Cost, float]:
    """The cost of the middle one of several seeds, and its least bulk ESS of a population parameter."""
    costs = [cost(DEMANDPOOL, "fit", data, "--json", "--spec", json.dumps(spec | {"seed": seed})) for seed in SEEDS]
    found = sorted(costs, key=lambda each: each.cpu)[len(costs) // 2]
    return found, min(each["ess_bulk"] for each in json.loads(found.output)["parameters"] if not each["study"])


def default(folder: Path) -> Iterator[Figure]:
    ours, ess = _fit(case_study(folder), covariates=COVARIATES)
    yield Figure("Case study: CPU seconds", ours.cpu, detail=f"{ours.wall:.1f} s wall; least ESS {ess:.0f}")
    yield Figure("Case study: peak memory, GB", ours.megabytes / 1000, 1)


def _children_cpu() -> float:
    return os.times().children_user + os.times().children_system


def _plain_default(data: Path, folder: Path) -> tuple[float, list[np.ndarray]]:
    """Its CPU seconds, and its draws of each population parameter. Our own draws give it good starts, for free."""
    sample = prepare([dataset(data)], DemandSpec(covariates=COVARIATES))
    rough = posterior(fit(data, covariates=COVARIATES)).draws
    build(SOURCES / "plain/default.stan", optimise=False)
    start = _children_cpu()
    draws = plain_draws(sample, rough, PLAIN_DRAWS, folder)[0]
    return _children_cpu() - start, [each.values for each in named_parameters(sample.model, draws) if not each.study]


def _plain_published(data: Path, folder: Path) -> tuple[float, list[np.ndarray]]:
    rows = pl.read_csv(data).with_columns(person=pl.struct("study", "id").rle_id() + 1)
    people = rows.unique("person", maintain_order=True)
    answers = rows.filter((pl.col("quantity") == 0).cum_sum().over("person") <= 1)
    studies, terms = people["study"].n_unique(), len(COVARIATES)
    given = {"n_studies": studies, "n_people": len(people), "n_answers": len(answers), "n_terms": terms}
    given |= {"study": people["study"].rle_id().to_numpy() + 1, "covariates": people[COVARIATES].to_numpy()}
    given |= {name: answers[name].to_numpy() for name in ("person", "price", "quantity")}
    usual = {"beta0": -2.1, "beta10": 2.9, "beta11": -2, "log_q0": 3, "alpha0": 0.5}
    starts = usual | {"studies": [list(usual.values())] * studies, "delta": 3.2, "alpha": np.full(len(people), 0.5)}
    program = cmdstanpy.CmdStanModel(exe_file=build(SOURCES / "plain/published.stan", optimise=False))
    start = _children_cpu()
    run = program.sample(
        given, CHAINS, seed=1, inits=starts, iter_warmup=300, iter_sampling=PLAIN_DRAWS, output_dir=folder
    )
    names = [*usual, "delta", "sigma", "Sigma", "tau", "beta_x", "gamma_x", "alpha_x"]
    return _children_cpu() - start, list(run.draws_pd(names).to_numpy().T)


def plain_stan(folder: Path) -> Iterator[Figure]:
    """Ours is the whole command but compiling; plain Stan's is its sampler alone."""
    data = case_study(folder, PLAIN_PEOPLE)
    for preset, plain in {"default": _plain_default, "published": _plain_published}.items():
        ours, ess = _fit(data, preset=preset, covariates=COVARIATES)
        cpu, draws = plain(data, folder)
        least = min(array_stats.ess(each.reshape(CHAINS, -1)) for each in draws)
        detail = f"least ESS {ess:.0f} in {ours.cpu:.1f} CPU s, and {least:.0f} in {cpu:.0f}"
        ratio = (ours.cpu / ess) / (cpu / least)
        yield Figure(f"{preset.title()}: CPU per effective draw over plain Stan's", ratio, 1 / LEAST_GAIN, detail)
