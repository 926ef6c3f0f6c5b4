"""The same people under several conditions: coverage in trials, real delays, and what such fits cost."""

import json
import os
import shutil
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from arviz_stats.base import array_stats

from benchmarks.measure import DEMANDPOOL, Cost, Figure, cost, public
from demandpool.demand.model.naming import named_parameters
from demandpool.demand.model.sample import prepare
from demandpool.demand.model.spec import DemandSpec
from demandpool.demand.results.curves import curve_draws
from demandpool.demand.results.posterior import Posterior
from demandpool.demand.results.views import views
from demandpool.stan.build import SOURCES, build
from tests import plain_repeated
from tests.real_answers import BOOTSTRAPS, ends, posterior_of
from tests.support import dataset
from tests.trials import EFFECTS, OWN, SHARED, SPEC, trial

TRIALS, TRIAL_PEOPLE, SHUFFLES, PLAIN_DRAWS = 60, 60, 4, 150
RELIABILITIES = SHARED.diagonal() / (SHARED + OWN).diagonal()
BY_DELAY = {"covariates": [{"name": "delay_hours", "categorical": True}, "ftnd"]}


def trials(folder: Path) -> Iterator[Figure]:
    held = defaultdict(list)
    for seed in range(TRIALS):
        print(f"trial {seed + 1} of {TRIALS}", file=sys.stderr)
        posterior = posterior_of(trial(TRIAL_PEOPLE, seed), **SPEC, seed=seed)
        lower, _, upper = ends(posterior.draws.effects)
        for at, term in enumerate(posterior.model.terms):
            kind = "interactions" if ":" in term.name else "visits" if "visit" in term.name else "arm and dependence"
            held[kind] += [*((lower[at] < EFFECTS[term.name]) & (EFFECTS[term.name] < upper[at]))]
        draws = posterior.draws
        lower, _, upper = ends(draws.person_covariance.diagonal(0, 1, 2) / draws.covariance.diagonal(0, 1, 2))
        held["reliabilities"] += [*((lower < RELIABILITIES) & (upper > RELIABILITIES))]
    for kind, each in held.items():
        yield Figure(
            f"Trials: coverage of {kind}, from 95%",
            abs(np.mean(each) - 0.95),
            0.03,
            f"{np.mean(each):.3f} of {len(each)}",
        )


def _delays() -> pl.DataFrame | None:
    if not (path := public("demand/cpt_delayed_long.csv")):
        print("Left out for want of cpt_delayed_long.csv: see docs/validation.md.", file=sys.stderr)
        return None
    return pl.read_csv(path, null_values="NA")


def shuffled_delays(folder: Path) -> Iterator[Figure]:
    if (table := _delays()) is None:
        return
    tasks, called = table.select("id", "delay_hours").unique().sort("id", "delay_hours"), []
    for seed in range(SHUFFLES):
        print(f"shuffle {seed + 1} of {SHUFFLES}", file=sys.stderr)
        random = np.random.default_rng(seed)
        new = np.concatenate([random.permutation(own["delay_hours"]) for own in tasks.partition_by("id")])
        shuffled = table.join(tasks.with_columns(new=new), on=["id", "delay_hours"]).drop("delay_hours")
        posterior = posterior_of(
            shuffled.rename({"new": "delay_hours"}), **BY_DELAY, seed=seed, sampler={"max_draws": 250}
        )
        lower, _, upper = ends(posterior.draws.effects[:, [term.name != "ftnd" for term in posterior.model.terms]])
        called += [*((lower > 0) | (upper < 0)).ravel()]
    yield Figure("Effects of shuffled delays called real", np.mean(called), 0.08, f"of {len(called)}")


def _fit(table: pl.DataFrame, folder: Path, spec: dict[str, object], *more: object) -> Cost:
    table.write_csv(folder / "answers.csv")
    return cost(DEMANDPOOL, "fit", folder / "answers.csv", "--json", "--spec", json.dumps(spec), *more)


def _agreement(table: pl.DataFrame, posterior: Posterior) -> Iterator[Figure]:
    """A person's blank counts for neither side of a difference."""
    delays, prices, ids = (table[name].unique().sort() for name in ("delay_hours", "price", "id"))
    answers = np.full((len(ids), len(delays), len(prices)), np.nan)
    places = (each.search_sorted(table[each.name]).to_numpy() for each in (ids, delays, prices))
    answers[*places] = table["quantity"].to_numpy()
    fitted = np.array(
        [
            curve_draws(views(posterior, "population", None, [("delay_hours", delay)])[0], prices.to_numpy())[
                "mean_consumption"
            ]
            for delay in delays
        ]
    )
    weights = np.random.default_rng(0).multinomial(len(ids), [1 / len(ids)] * len(ids), BOOTSTRAPS)
    for name, ours, theirs in [
        ("means", fitted, answers),
        ("differences from the first", fitted[1:] - fitted[0], answers[:, 1:] - answers[:, :1]),
    ]:
        resampled = np.tensordot(weights, np.nan_to_num(theirs), 1) / np.tensordot(weights, np.isfinite(theirs), 1)
        off = np.abs(np.median(ours, axis=1) - np.nanmean(theirs, axis=0)) > 2 * resampled.std(axis=0)
        yield Figure(f"Delays: {name} over 2 SE off", off.mean(), 0.1, f"of {off.size}")


def delays(folder: Path) -> Iterator[Figure]:
    if (table := _delays()) is None:
        return
    cost(DEMANDPOOL, "setup")
    apart = _fit(
        table.with_columns(id=pl.format("{} {}", "id", "delay_hours")), folder, BY_DELAY, "--out", folder / "apart"
    )
    ours = _fit(table, folder, BY_DELAY, "--out", folder / "fit")
    yield from _agreement(table, Posterior.from_bytes((folder / "fit/posterior.npz").read_bytes()))
    yield Figure(
        "Delays: CPU over that of the tasks as people", ours.cpu / apart.cpu, 5, f"{ours.cpu:.0f} and {apart.cpu:.0f} s"
    )

    sample = prepare([dataset(table)], DemandSpec(**BY_DELAY))
    build(SOURCES / "plain/repeated.stan", optimise=False)
    start = os.times().children_user
    draws = plain_repeated.plain_draws(sample, PLAIN_DRAWS, folder, warmup=PLAIN_DRAWS)[0]
    cpu = os.times().children_user - start
    theirs = min(array_stats.ess(each.values.reshape(4, -1)) for each in named_parameters(sample.model, draws))
    ess = json.loads(ours.output)["diagnostics"]["min_ess_bulk"]
    detail = f"least ESS {ess:.0f} in {ours.cpu:.0f} CPU s, and {theirs:.0f} in {cpu:.0f}"
    yield Figure("Delays: CPU per effective draw over plain Stan's", ours.cpu / ess / (cpu / theirs), 1 / 20, detail)

    if shutil.which("Rscript"):
        nlme = cost("Rscript", Path(__file__).with_name("delays_nlme.R"), folder / "answers.csv")
        yield Figure(
            "Delays: CPU over nlme's point estimate",
            ours.cpu / nlme.cpu,
            detail=f"{nlme.cpu:.1f} s; {nlme.output.strip()}",
        )


def scaling(folder: Path) -> Iterator[Figure]:
    small, large = (_fit(trial(people, 1, visits=2), folder, SPEC) for people in (200, 2000))
    yield Figure(
        "Two visits: CPU of 2,000 people over 200", large.cpu / small.cpu, 12, f"{large.cpu:.0f} and {small.cpu:.0f} s"
    )
