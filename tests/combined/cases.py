"""The reference cases, and fits of small tables."""

import json
import time
from functools import cache

import numpy as np
import polars as pl
from scipy.special import expit

from demandpool.combined.spec import CombinedSpec
from demandpool.data.intake.mapping import Mapping
from demandpool.data.intake.plain_table import read_table
from tests.support import shared

BY_ARM = {"intercept": False, "categorical": ["trt"]}
EPILEPSY = {"family": "poisson", "outcome": "seizures", "fixed": ["trt", "trt:week"], **BY_ARM}
TOENAIL = {"family": "binomial", "outcome": "y", "fixed": ["trt", "trt:month"], **BY_ARM}
SPECS = {
    "asthma": {"family": "weibull", "outcome": "time", "event": "event", "fixed": ["drug"]},
    "embryos_binomial": {"family": "binomial", "outcome": "embryos", "trials": "cultured", "fixed": ["period2"]},
    "embryos_count": {"family": "poisson", "outcome": "oocytes", "fixed": ["period2"]},
    "epilepsy_faught": EPILEPSY,
    "epilepsy_faught_slope": EPILEPSY | {"slope": "week"},
    "epilepsy_thall_vail": {
        "family": "poisson",
        "outcome": "seizures",
        "fixed": ["lbase", "trt", "lage", "V4", "lbase:trt"],
    },
    "toenail": TOENAIL,
    "toenail_reversed": TOENAIL | {"success": 0},
}


def table(content, name="trial", **mapping):
    """From text, bytes or a data frame."""
    content = content.write_csv() if hasattr(content, "write_csv") else content
    return read_table(content.encode() if isinstance(content, str) else content, Mapping(**mapping), name)[0]


def fit(*contents, **spec):
    from demandpool.combined import job as combined
    from demandpool.job import Context

    datasets = [table(content) for content in contents]
    return combined.run(Context(CombinedSpec(**spec), lambda: datasets, lambda *_: None, time.time() + 900), {})


def reference(name):
    return json.loads(shared(f"reference/combined/{name}.json").read_text())


def public(case):
    return shared(f"data/combined/{reference(f'{case}.glmm.agh')['data']}").read_bytes()


@cache
def public_fit(case, **changes):
    return fit(public(case), **SPECS[case] | changes)


def parameters(outcome, field="parameters"):
    return {row["term"] or row["name"]: row for row in outcome.result[field]}


def simulated(
    family, subjects=60, visits=6, seed=0, level=0.5, sd=0.7, slope_sd=0, alpha=3, rho=1.3, mu=0.8, phi=4, trials=8
):
    """A table and its spec, drawn straight from the model's definition. `bernoulli` is the binomial of one trial."""
    random, size = np.random.default_rng(seed), subjects * visits
    subject, week = np.divmod(np.arange(size), visits)
    arm, effects = subject % 2, random.standard_normal((2, subjects))[:, subject]
    eta = level - 0.5 * arm + 0.1 * week + sd * effects[0] + slope_sd * effects[1] * week
    columns = {"id": subject + 1, "arm": arm, "week": week}
    spec = {"family": family, "outcome": "y", "fixed": ["arm", "week"]}
    if family in ("poisson", "weibull"):
        rate = np.exp(eta) * (random.gamma(alpha, 1 / alpha, size) if alpha else 1)
        if family == "poisson":
            days = random.integers(1, 4, size)
            return pl.DataFrame(columns | {"days": days, "y": random.poisson(rate * days)}), spec | {"exposure": "days"}
        time, limit = (random.standard_exponential(size) / rate) ** (1 / rho), random.uniform(0.3, 3, size)
        columns |= {"y": np.minimum(time, limit), "ended": (time <= limit).astype(int)}
        return pl.DataFrame(columns), spec | {"event": "ended"}
    chance = expit(eta) * (random.beta(mu * phi, (1 - mu) * phi, size) if mu < 1 else 1)
    if family == "bernoulli":
        return pl.DataFrame(columns | {"y": random.binomial(1, chance)}), spec | {"family": "binomial"}
    tries = random.integers(1, trials + 1, size)
    return pl.DataFrame(columns | {"tries": tries, "y": random.binomial(tries, chance)}), spec | {"trials": "tries"}
