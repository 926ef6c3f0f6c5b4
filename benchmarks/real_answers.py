"""Default fits against people's own answers: curves, coverage, false alarms and an outlier."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from scipy.stats import spearmanr

from benchmarks.measure import Figure
from demandpool.data.observed import observe
from demandpool.demand.model.simulate import draw_answers
from demandpool.demand.results.curves import curve_draws
from demandpool.demand.results.views import views
from tests.real_answers import (
    agreement,
    by_price,
    changes,
    ends,
    population_draws,
    posterior_of,
    resampled,
    with_random_column,
)
from tests.realistic import realistic_answers
from tests.support import ROOT, dataset, fit

SAMPLES, PEOPLE, SPLITS = 100, 120, 8
INDICES = ["intensity", "alpha", "pmax", "omax", "median_pmax", "median_omax", "breakpoint", "essential_value"]
PUBLIC = ROOT.parent / "shared/data/demand"


def _public(name: str) -> pl.DataFrame:
    return pl.read_csv(PUBLIC / f"{name}_long.csv", null_values="NA", infer_schema_length=None)


def _drinkers() -> tuple[str, pl.DataFrame]:
    if not PUBLIC.exists():
        return "realistic", realistic_answers(1100, seed=1)
    return "apt_full", _public("apt_full").with_columns(male=(pl.col("gender") == "Male").cast(int))


def _populations() -> dict[str, pl.DataFrame]:
    return dict([_drinkers(), *([("cpt_lownic", _public("cpt_lownic").drop("condition"))] if PUBLIC.exists() else [])])


def _curve_cases() -> Iterator[tuple[str, object, pl.DataFrame]]:
    for name, table in _populations().items():
        yield name, views(posterior_of(table), "population")[0], table
    name, table = _drinkers()
    posterior = posterior_of(table, covariates=["male"])
    for male in (0, 1):
        yield f"{name}, male {male}", views(posterior, "population", None, [("male", male)])[0], table.filter(male=male)
    if PUBLIC.exists():
        table = _public("cpt_delayed").filter(pl.col("delay_hours") == 24).drop("delay_hours")
        yield "cpt_delayed, a day", views(posterior_of(table), "population")[0], table
        table = _public("cpt_pooled")
        for view in views(posterior_of(table), "study"):
            yield f"cpt_pooled, {view.study}", view, table.filter(study=view.study)


def curves(folder: Path) -> Iterator[Figure]:
    found = {name: agreement(view, table) for name, view, table in _curve_cases()}
    for part in ("means", "changes"):
        within = {name: getattr(each, part) for name, each in found.items()}
        where = "; ".join(f"{name}: {(~each).sum()} of {len(each)}" for name, each in within.items() if not each.all())
        yield Figure(f"Share of {part} over 2 SE off", 1 - np.concatenate(list(within.values())).mean(), 0.1, where)
    yield Figure("Rises that the answers do not show", sum(each.unfounded_rises.sum() for each in found.values()), 0)

    name, table = _drinkers()
    whole, exponential = fit(table), fit(table, shape=1)
    estimated = [each["omax"]["median"] for each in whole.participants]
    rank = spearmanr(estimated, observe(dataset(table).series)["omax"])[0]
    yield Figure(f"{name}: 1 less Spearman of people's Omax with the observed", 1 - rank, 0.05)
    gain = (whole.result["loo"]["elpd"] - exponential.result["loo"]["elpd"]) / len(estimated)
    yield Figure(f"{name}: elpd a person with shape 1, less the default's", -gain, -0.8)

    absurd = table.with_columns(quantity=pl.when(id=1).then(1000).otherwise("quantity"))
    before, after = (population_draws(posterior_of(each, sampler={"draws": 2000})) for each in (table, absurd))
    moves = {each: abs(np.median(after[each]) - np.median(before[each])) / before[each].std() for each in INDICES}
    yield Figure(f"{name}: most SDs moved by one absurd person", max(moves.values()), 0.5, max(moves, key=moves.get))


def coverage(folder: Path) -> Iterator[Figure]:
    for name, table in _populations().items():
        whole, found = population_draws(posterior_of(table, sampler={"draws": 2000})), defaultdict(list)
        (prices, answers), peaks = by_price(table), []
        for seed in range(SAMPLES):
            print(f"{name}: sample {seed + 1} of {SAMPLES}", file=sys.stderr)
            posterior = posterior_of(resampled(table, PEOPLE, np.random.default_rng(seed)), seed=seed)
            draws = population_draws(posterior)
            peaks.append(ends(draws["market_pmax"])[1])
            means = curve_draws(views(posterior, "population")[0], prices, ["mean_consumption"])["mean_consumption"]
            for each, values in (
                {each: draws[each] for each in [*INDICES, "delta", "shape"]} | {"changes": changes(means)}
            ).items():
                found[each].append(ends(values))

        if np.isfinite(peaks).any():
            middle = "the middle 80%: {:.3g} to {:.3g}".format(*np.nanquantile(peaks, [0.1, 0.9]))
            yield Figure(f"{name}: the samples' market Pmax", np.nanmedian(peaks), detail=middle)
        widths = []
        for each, rows in found.items():
            lower, median, upper = np.moveaxis(rows, 1, 0)
            true = changes(np.nanmean(answers, axis=0)) if each == "changes" else np.nanmedian(whole[each])
            given = np.isfinite(median)
            missed = 1 - ((lower <= true) & (true <= upper))[given].mean()
            scale = np.log1p if each == "changes" else np.log
            widths.append(
                np.mean(np.nanmean(scale(upper) - scale(lower), 0) / (3.92 * np.nanstd(scale(median), 0, ddof=1)))
            )
            most = {"delta": 0.15, "shape": 0.15, "changes": None if name == "cpt_lownic" else 0.1}.get(each, 0.1)
            yield Figure(
                f"{name}: intervals that miss {each}", missed, most, f"{given.mean():.0%} given; width {widths[-1]:.2f}"
            )
        yield Figure(f"{name}: width over what the samples' spread calls for", np.mean(widths), 1.3)


def false_alarms(folder: Path) -> Iterator[Figure]:
    for name, table in _populations().items():
        called = []
        for seed in range(SAMPLES):
            print(f"{name}: sample {seed + 1} of {SAMPLES}", file=sys.stderr)
            random = np.random.default_rng(seed)
            tossed = with_random_column(resampled(table, PEOPLE, random), "coin", [0, 1], random)
            lower, _, upper = ends(posterior_of(tossed, covariates=["coin"], seed=seed).draws.effects[:, 0])
            called.append((lower > 0) | (upper < 0))
        by_part = "on stopping, intensity and alpha: " + ", ".join(f"{each:.2f}" for each in np.mean(called, axis=0))
        yield Figure(f"{name}: effects of a coin toss called real", np.mean(called), 0.08, by_part)


def heterogeneity(folder: Path) -> Iterator[Figure]:
    """With none, a between-study SD is still only known to be small against the studies' own errors."""
    name, table = _drinkers()
    alone, ids = posterior_of(table), table["id"].unique().sort()
    prices, found = alone.model.prices_asked(), defaultdict(list)
    for seed in range(SPLITS):
        random = np.random.default_rng(seed)
        answers = draw_answers(alone.model, alone.draws.mean(), 0, np.zeros((len(ids), 0)), random)
        simulated = pl.DataFrame(
            {"id": np.repeat(ids, len(prices)), "price": np.tile(prices, len(ids)), "quantity": answers.ravel()}
        )
        for kind, each in {"real": table, "simulated": simulated}.items():
            split = with_random_column(each, "study", list("ABCDEF"), random)
            found[kind].append(ends(posterior_of(split, knots=alone.model.knots, seed=seed).draws.tau))
    real, simulated = (np.array(found[kind]) for kind in ("real", "simulated"))
    for what, measure in {
        "median": lambda tau: tau[:, 1],
        "lower end over upper": lambda tau: tau[:, 0] / tau[:, 2],
    }.items():
        ours, theirs = (np.log(measure(each)).mean(axis=1) for each in (real, simulated))
        error = np.hypot(ours.std(ddof=1), theirs.std(ddof=1)) / np.sqrt(SPLITS)
        yield Figure(
            f"{name} split in six: between-study SDs' {what}, over simulated data's",
            np.exp(ours.mean() - theirs.mean()),
            np.exp(2 * error),
            "the limit is two Monte Carlo errors above 1",
        )
