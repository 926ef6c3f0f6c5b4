"""The collapsed posterior against one that samples every person's effects."""

import cmdstanpy
import numpy as np
import polars as pl
import pytest
from arviz_stats.base import array_stats
from scipy.signal import find_peaks

from demandpool.demand.model.consumption_likelihood import Nodes
from demandpool.demand.model.naming import named_parameters
from demandpool.demand.model.parameters import Parameters, Regressions, evenly_spaced
from demandpool.demand.model.person_posterior import log_density
from demandpool.demand.model.sample import prepare
from demandpool.demand.model.simulate import simulate
from demandpool.demand.model.spec import DemandSpec
from demandpool.stan.build import SOURCES, build
from tests import plain_repeated, trials
from tests.support import dataset, fit, posterior, shared, truth
from tests.trials import trial

CHAINS = 4
CHAIN = ["log_sd_c", "log_sd_b", "b_on_c", "a_on_c", "a_on_b"]


def peaks(sample, draw):
    """Each person's likeliest log alpha and intensity, and the leap to their second peak, if they have one."""
    model, people, at = sample.model, sample.people, np.linspace(-12, 8, 401)
    nodes = Nodes.of(model, people, np.tile(at, (len(people), 1)), draw.shape)
    intensity = people.mean_log_quantity[:, None] - model.delta(draw.population) * nodes.decline_mean
    rows = []
    for person, density in enumerate(log_density(model, people, draw, nodes)):
        found = find_peaks(density, height=density.max() - 7, prominence=1.5)[0]
        first, second = [*found[np.argsort(-density[found])], density.argmax(), density.argmax()][:2]
        low, high = sorted([first, second])
        own, valley = intensity[person], at[low + density[low : high + 1].argmin()]
        rows.append([at[first], own[first], at[second] - at[first], own[second] - own[first], valley])
    return dict(zip(["alpha", "intensity", "alpha_leap", "intensity_leap", "valley"], np.transpose(rows), strict=True))


def oracle_data(sample):
    model, people, priors = sample.model, sample.people, sample.spec.priors
    bought, prices = np.arange(people.prices.shape[1]) < people.purchases[:, None], model.prices_asked()
    names = ["beta0", *["log_slope"] * (len(model.knots) + 1), "log_q0", "log_alpha0", "log_delta"]

    def places(values, missing):
        return np.where(np.isnan(values), len(prices) + missing, prices.searchsorted(values) + 1)

    data = {
        "n_studies": len(model.studies),
        "n_people": len(people),
        "n_purchases": bought.sum(),
        "n_terms": len(model.terms),
        "n_knots": len(model.knots),
        "n_varying": len(model.varying),
        "n_prices": len(prices),
        "study": people.study + 1,
        "covariates": people.covariates,
        "purchases": people.purchases,
        "prices": prices,
        "price": people.prices[bought],
        "last_purchase": places(people.last_purchase, 1),
        "first_zero": places(people.first_zero, 2),
        "log_quantity": (people.log_quantity + people.mean_log_quantity[:, None])[bought],
        "shift": model.price_shift,
        "reference": model.reference_price,
        "knots": model.knots,
        "tau_scale": [getattr(priors, f"tau_{name}").scale for name in names[:-1]],
        "effect_sd": [[getattr(priors, n).sd / t.scale for n in ("beta_x", "gamma_x", "alpha_x")] for t in model.terms],
    }
    for what in ("mean", "sd"):
        data[f"population_{what}"] = [getattr(getattr(priors, name), what) for name in names]
        chain = [getattr(getattr(priors.covariance, name), what) for name in CHAIN]
        data[f"spread_{what}"] = [getattr(priors.sigma, f"log_{what}"), *chain, getattr(priors.log_shape, what)]
    return data


def plain_draws(sample, rough, draws, folder):
    """`rough` draws give the starts and shape the space. They have no bearing on the density."""
    model, centred = sample.model, 1 * (sample.people.purchases > 1)
    middle = peaks(sample, rough.mean())
    shaping = {name: centred * middle[name] for name in ("alpha_leap", "intensity_leap", "valley")} | {
        "centred": centred,
        "rough_value": rough.studies.mean(axis=0)[:, model.varying],
        "rough_precision": 0.5 / rough.studies.var(axis=0)[:, model.varying],
    }

    def start(draw):
        chain = Regressions.of(draw.covariance)
        sds = [draw.sigma, chain.var_c**0.5, chain.var_b**0.5]
        return {
            "population": draw.population,
            "tau": draw.tau,
            "varying": draw.studies[:, model.varying],
            "spread": [*np.log(sds), chain.b_on_c, chain.a_on_c, chain.a_on_b, np.log(draw.shape)],
            "intensity_raw": centred * middle["intensity"],
            "alpha_raw": centred * middle["alpha"],
        } | ({"effects": draw.effects} if model.terms else {})

    run = cmdstanpy.CmdStanModel(exe_file=build(SOURCES / "plain/default.stan", optimise=False)).sample(
        oracle_data(sample) | shaping,
        CHAINS,
        inits=[start(rough[draw]) for draw in evenly_spaced(len(rough), CHAINS)],
        seed=1,
        step_size=0.01,
        iter_warmup=300,
        iter_sampling=draws,
        output_dir=folder,
        show_progress=False,
    )
    found = run.stan_variables()
    sigma, sd_c, sd_b = np.exp(found["spread"][:, :3].T)
    b_on_c, a_on_c, a_on_b = found["spread"][:, 3:6].T
    covariance = Regressions(sd_c**2, b_on_c, sd_b**2, a_on_c, a_on_b, np.ones_like(sigma)).covariance()
    shape = np.exp(found["spread"][:, 6])
    effects = found.get("effects", np.zeros((len(sigma), 0, 3)))
    single = (centred == 1) & (middle["alpha_leap"] == 0)
    people = {name: np.where(single, np.exp(found[f"{name}_raw"]), np.nan).T for name in ("intensity", "alpha")}
    return Parameters(
        found["population"], found["studies"], found["tau"], effects, sigma, covariance, shape, 0 * covariance
    ), people


def error(values):
    """Where people seldom change peaks, the oracle's chains differ by more than their autocorrelations suggest."""
    chains = values.reshape(CHAINS, -1)
    return max(array_stats.mcse(chains, method="mean"), chains.mean(axis=1).std(ddof=1) / np.sqrt(CHAINS))


def assert_people_agree(estimates, sampled):
    gaps, shares = [], []
    for name, everyone in sampled.items():
        for person, values in zip(estimates, everyone, strict=True):
            if np.isfinite(values).all():
                gaps.append((abs(person[name]["mean"] - values.mean()) - 2 * error(values)) / values.std())
                shares.append([(values < person[name][end]).mean() for end in ("lower", "median", "upper")])
    wanted = np.array([0.025, 0.5, 0.975])
    errors = (shares - wanted) / np.sqrt(wanted * (1 - wanted) / 1000)  # in those of 1,000 independent draws
    usual = np.sqrt((errors**2).mean(axis=0))
    print(f"{len(gaps)} people's indices: means within {max(gaps):.3f} SD beyond error; quantiles' errors {usual}")
    assert (len(gaps) > 200, max(gaps) < 0.06, usual.max() < 1.2, np.abs(errors).max() < 4) == (True,) * 4


def assert_parameters_agree(case, model, ours, plain, main=slice(None)):
    gaps, ratios, r_hats = {}, {}, {}
    for one, other in zip(named_parameters(model, ours), named_parameters(model, plain), strict=True):
        first, second, name = one.values, other.values, (one.name, one.study)
        r_hats[name] = float(array_stats.rhat(second.reshape(CHAINS, -1)))
        gaps[name] = (abs(first.mean() - second.mean()) - 2 * np.hypot(error(first), error(second))) / second.std()
        ratios[name] = first[main].std() / second.std()
    print(f"{case}: means differ by up to {max(gaps.values()):.3f} SD beyond Monte Carlo error;")
    print(f"SD ratios {min(ratios.values()):.3f} to {max(ratios.values()):.3f}; R-hat {max(r_hats.values()):.3f}")
    assert not {name: value for name, value in r_hats.items() if value > 1.03}, "the oracle has not converged"
    assert not {name: gap for name, gap in gaps.items() if gap > 0.1}
    assert not {name: ratio for name, ratio in ratios.items() if abs(ratio - 1) > 0.1}


@pytest.mark.parametrize(("case", "draws"), [("simulated", 4000), ("cpt_pooled_long.csv", 1000)])
def test_posteriors_agree(case, draws, tmp_path):
    design = truth(sizes=(25, 20, 30, 15, 20, 25), values={"tau_log_q0": 0.4, "tau_log_alpha0": 0.4, "shape": 1.5})
    content = simulate(design)[0] if case == "simulated" else shared(f"data/demand/{case}")
    spec = {"covariates": ["male"] * (case == "simulated"), "robust": False, "sampler": {"draws": 2500}}
    outcome, sample = fit(content, **spec), prepare([dataset(content)], DemandSpec(**spec))
    assert outcome.converged
    ours = posterior(outcome).draws
    plain, people = plain_draws(sample, ours, draws, tmp_path)
    if case == "simulated":
        assert_people_agree(outcome.participants, people)
    # About 1% of the real data's posterior lies where several people whose demand rises with price all
    # change peaks at once. The oracle never gets there, so SDs are compared without that part.
    main = Regressions.of(ours.covariance).a_on_c < (np.inf if case == "simulated" else 0.85)
    assert main.mean() > 0.97
    assert_parameters_agree(case, sample.model, ours, plain, main)


def test_posteriors_agree_with_several_tasks(tmp_path):
    """A trial, pooled with a study of one task. Under wide priors on two studies' spread, the oracle diverges."""
    pool = [trial(45, 1).with_columns(study=pl.lit("A")), trial(25, 2, visits=1).with_columns(study=pl.lit("B"))]
    spreads = {f"tau_{name}": {"scale": 0.1} for name in ("beta0", "log_slope", "log_q0", "log_alpha0")}
    spec = trials.SPEC | {"robust": False, "priors": spreads, "sampler": {"draws": 1500}}
    spec["covariates"] = [each for each in spec["covariates"] if each != "arm:visit"]
    outcome, sample = fit(pl.concat(pool), **spec), prepare([dataset(pl.concat(pool))], DemandSpec(**spec))
    assert outcome.converged
    plain, tasks = plain_repeated.plain_draws(sample, 1500, tmp_path)
    assert_parameters_agree("several tasks", sample.model, posterior(outcome).draws, plain)
    assert_people_agree(outcome.participants, tasks)
