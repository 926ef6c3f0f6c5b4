"""The collapsed posterior against one that samples every person's effects."""

from pathlib import Path

import cmdstanpy
import numpy as np
import pytest
from arviz_stats.base import array_stats

from analysis.naming import named_parameters
from analysis.parameters import Parameters, Regressions, evenly_spaced
from analysis.person_posterior import Nodes, by_person, locate
from analysis.sample import prepare
from analysis.simulate import simulate
from analysis.spec import DemandSpec
from models_stan.build import build
from models_stan.layout import Layout
from tests.support import dataset, fit, posterior, shared, truth

CHAINS = 4


def start_at(sample, draw, centred):
    """From anywhere else, chains leave single people on plateaus of alpha for thousands of iterations."""
    model, people = sample.model, sample.people
    grids = locate(model, people, draw)
    alpha = by_person(
        grids, [grid.nodes.at[range(len(grid.people)), grid.log_density.argmax(axis=1)] for grid in grids]
    )
    intensity = (
        people.mean_log_quantity - model.delta(draw.population) * Nodes.of(people, alpha[:, None]).shape_mean[:, 0]
    )
    chain = Regressions.of(draw.covariance)
    return {
        "population": draw.population,
        "tau": draw.tau,
        "varying": draw.studies[:, model.varying],
        "spread": [*np.log([draw.sigma, chain.var_c**0.5, chain.var_b**0.5]), chain.b_on_c, chain.a_on_c, chain.a_on_b],
        "intensity_raw": centred * intensity,
        "alpha_raw": centred * alpha,
    } | ({"effects": draw.effects} if model.terms else {})


def direct_draws(sample, rough, draws, folder):
    model, people, layout = sample.model, sample.people, Layout(sample.model, sample.spec.priors)
    bought = np.arange(people.prices.shape[1]) < people.purchases[:, None]
    (means, sds), priors = layout.prior, sample.spec.priors
    centred = people.purchases > 1
    data = {
        "K": layout.studies, "N": len(people), "M": bought.sum(), "P": len(model.terms), "S": len(model.knots),
        "V": layout.varying, "study": people.study + 1, "X": people.covariates,
        "last_purchase": np.nan_to_num(people.last_purchase, nan=-1),
        "first_zero": np.nan_to_num(people.first_zero, nan=-1),
        "person": np.nonzero(bought)[0] + 1, "price": people.prices[bought],
        "log_quantity": (people.log_quantity + people.mean_log_quantity[:, None])[bought],
        "shift": model.price_shift, "reference": model.reference_price, "knots": model.knots,
        "population_mean": means[: layout.families], "population_sd": sds[: layout.families],
        "tau_scale": layout.tau_scale, "spread_mean": means[-6:], "spread_sd": sds[-6:], "centred": centred * 1,
        "effect_sd": [[getattr(priors, n).sd / t.scale for n in ("beta_x", "gamma_x", "alpha_x")] for t in model.terms],
        "rough_value": rough.studies.mean(axis=0)[:, model.varying],
        "rough_precision": 0.5 / rough.studies.var(axis=0)[:, model.varying],
    }  # fmt: skip
    program = cmdstanpy.CmdStanModel(exe_file=build(Path(__file__).parent.parent / "stan" / "direct.stan", False))
    run = program.sample(
        data,
        CHAINS,
        inits=[start_at(sample, rough[draw], centred) for draw in evenly_spaced(len(rough), CHAINS)],
        seed=1,
        iter_warmup=400,
        iter_sampling=draws,
        adapt_delta=0.9,
        output_dir=folder,
        show_progress=False,
    )
    found = run.stan_variables()
    sigma, sd_c, sd_b = np.exp(found["spread"][:, :3].T)
    b_on_c, a_on_c, a_on_b = found["spread"][:, 3:].T
    covariance = Regressions(sd_c**2, b_on_c, sd_b**2, a_on_c, a_on_b, np.ones_like(sigma)).covariance()
    effects = found.get("effects", np.zeros((len(sigma), 0, 3)))
    return Parameters(found["population"], found["studies"], found["tau"], effects, sigma, covariance)


def error(values, method):
    return array_stats.mcse(values.reshape(CHAINS, -1), method=method)


@pytest.mark.parametrize("case", ["simulated", "cpt_pooled_long.csv"])
def test_posteriors_agree(case, tmp_path):
    content = simulate(truth())[0] if case == "simulated" else shared(f"data/demand/{case}")
    spec = {"covariates": ["male"] * (case == "simulated"), "sampler": {"draws": 1500}}
    outcome, sample = fit(content, **spec), prepare([dataset(content)], DemandSpec(**spec))
    assert outcome.converged
    ours = named_parameters(sample.model, posterior(outcome).draws)
    direct = named_parameters(sample.model, direct_draws(sample, posterior(outcome).draws, 1000, tmp_path))
    gaps, ratios = [], []
    for one, other in zip(ours, direct, strict=True):
        first, second, sd = one.values, other.values, other.values.std()
        assert array_stats.rhat(second.reshape(CHAINS, -1)) < 1.03, f"the oracle has not converged on {one.name}"
        gaps.append(abs(first.mean() - second.mean()) / sd)
        ratios.append(first.std() / sd)
        assert gaps[-1] < 0.1 + 2 * np.hypot(error(first, "mean"), error(second, "mean")) / sd, (one.name, one.study)
        assert abs(ratios[-1] - 1) < 0.1, (one.name, one.study)
    print(f"{case}: means differ by up to {max(gaps):.3f} SD; SD ratios {min(ratios):.3f} to {max(ratios):.3f}")
