"""Over repeated simulation and fitting: do intervals cover, do checks raise false alarms, and does LOO choose well?"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import polars as pl

from benchmarks.measure import Figure
from demandpool.demand.results.participants.estimates import INDICES
from demandpool.demand.results.questions import ContrastQuestion
from tests.people import PRICES, draw_people, true_indices
from tests.support import finished, fit, known_posterior, truth

REPLICATES, COMPARED, STUDIES, PEOPLE = 120, 25, 4, 40
SEXES = {"covariate": ["male:1"], "versus_covariate": ["male:0"]}
SITES = {"covariate": ["male:1"], "study": "S0", "versus_study": "S1"}
CONTRASTS = {
    "intensity, by sex": {"name": "intensity", **SEXES},
    "share stopped at 1, by sex": {"name": "stopped", "prices": ["1"], **SEXES},
    "alpha, between studies": {"name": "alpha", **SITES},
    "breakpoint, between studies": {"name": "breakpoint", **SITES},
    "mean consumption at 1, between studies": {"name": "mean_consumption", "prices": ["1"], **SITES},
}


def _replicate(seed: int) -> Iterator[tuple[str, object]]:
    design, random = truth(sizes=[PEOPLE] * STUDIES), np.random.default_rng(seed)
    known, _ = known_posterior(design, np.array([[0.0], [1.0]]))
    parameters, study = design.draw_studies(random), np.repeat(np.arange(STUDIES), PEOPLE)
    known.draws.studies[:] = parameters.studies
    male = random.binomial(1, 0.5, (len(study), 1))
    people = draw_people(known.model, parameters, parameters.studies[study], male, random)
    traits = {"study": [f"S{at}" for at in study], "id": np.arange(len(study)), "male": male[:, 0]}
    answers = zip(map(str, PRICES), people.answers(known.model, parameters.sigma, random).T, strict=True)
    data = pl.DataFrame(traits | {"noise": random.normal(size=len(study)).round(2)} | dict(answers))

    outcome = fit(data, covariates=["male"], seed=seed)
    yield "fits converged", outcome.converged
    yield "checks passed", outcome.result["checks"]["passed"]
    for name, fields in CONTRASTS.items():
        ours, true = (
            ContrastQuestion(**fields).answer(each).rows[0]
            for each in (finished(outcome), SimpleNamespace(posterior=known))
        )
        yield f"contrast covered: {name}", ours.difference.lower <= true.difference.median <= ours.difference.upper
    if seed < COMPARED:
        wrong = fit(data, covariates=["noise"], seed=seed)
        yield "LOO preferred the true covariate", outcome.result["loo"]["elpd"] > wrong.result["loo"]["elpd"]

    true, classic = (
        true_indices(known.model, people),
        fit(data, kind="classic", equation="exponential", k=3.2 / np.log(10)),
    )
    for name in INDICES:
        lower, upper = (
            np.array([each[name][end] for each in outcome.participants], float) for end in ("lower", "upper")
        )
        # The truth comes from a grid of prices, and is a little off where it is at an end of its interval.
        yield f"people covered: {name}", np.mean((lower * 0.994 <= true[name]) & (true[name] <= upper * 1.006))
    fitted = np.array([each["converged"] for each in classic.participants])
    yield "people with a classic curve", fitted.mean()
    q0, alpha = (np.array([each[name] for each in classic.participants], float) for name in ("q0", "alpha"))
    for name, theirs in {"intensity": q0, "alpha": alpha * q0}.items():
        ours = np.array([each[name]["median"] for each in outcome.participants])
        for whose, values in {"ours": ours, "classic": theirs}.items():
            yield (
                f"mean squared error of log {name}: {whose}",
                np.mean(np.log(values[fitted] / true[name][fitted]) ** 2),
            )


def run(folder: Path) -> Iterator[Figure]:
    found = defaultdict(list)
    for seed in range(REPLICATES):
        print(f"replicate {seed + 1} of {REPLICATES}", file=sys.stderr)
        for name, value in _replicate(seed):
            found[name].append(value)
    for name, values in found.items():
        error = np.std(values, ddof=1) / np.sqrt(len(values))
        yield Figure(name.capitalize(), np.mean(values), detail=f"Monte Carlo error {error:.2g}, of {len(values)}")


def robust(folder: Path) -> Iterator[Figure]:
    """Widening and anchoring must cost little where the model is right."""
    design = truth(sizes=[PEOPLE] * STUDIES, values={"shape": 1.3}).model_dump()
    performance = fit(kind="simulation", truth=design, replicates=100).result["performance"]
    covered = {" ".join(filter(None, [each["name"], each["term"]])): each["coverage"]["value"] for each in performance}
    detail = ", ".join(f"{name} {share:.2f}" for name, share in covered.items() if not 0.93 <= share <= 0.99)
    yield Figure(
        "Mean coverage, from 96%",
        abs(np.mean([*covered.values()]) - 0.96),
        0.03,
        f"{np.mean([*covered.values()]):.3f} over {len(covered)}; {detail}",
    )
