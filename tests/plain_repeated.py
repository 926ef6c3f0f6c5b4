"""Run models_stan/plain/repeated.stan on a sample."""

import cmdstanpy
import numpy as np

from demandpool.demand.model.parameters import Parameters, Regressions
from demandpool.demand.model.structure import with_stopping_scaled
from demandpool.stan.build import SOURCES, build

CHAIN = ["log_sd_c", "log_sd_b", "log_sd_a", "b_on_c", "a_on_c", "a_on_b"]


def plain_data(sample):
    model, people, priors = sample.model, sample.people, sample.spec.priors
    bought = np.arange(people.prices.shape[1]) < people.purchases[:, None]
    data = {
        "n_studies": len(model.studies), "n_varying": len(model.varying), "n_persons": people.headcount,
        "n_tasks": len(people), "n_purchases": bought.sum(), "n_terms": len(model.terms),
        "n_slopes": len(model.knots) + 1, "person": people.person + 1, "study": people.study + 1,
        "covariates": people.covariates, "task": bought.nonzero()[0] + 1, "price": people.prices[bought],
        "log_quantity": (people.log_quantity + people.mean_log_quantity[:, None])[bought],
        "at_last_purchase": model.stopping_basis(np.nan_to_num(people.last_purchase)),
        "at_first_zero": model.stopping_basis(np.nan_to_num(people.first_zero)),
        "buys": 1 * np.isfinite(people.last_purchase), "stops": 1 * np.isfinite(people.first_zero),
        "tau_scale": [priors.of(f"tau_{model.families[column]}").scale for column in model.varying],
        "effect_sd": [[priors.of(n).sd / t.scale for n in ("beta_x", "gamma_x", "alpha_x")] for t in model.terms],
    }  # fmt: skip
    chains = [getattr(each, name) for each in (priors.covariance, priors.person_covariance) for name in CHAIN]
    for what in ("mean", "sd"):
        data[f"population_{what}"] = [getattr(priors.of(name), what) for name in model.families]
        normals = [getattr(each, what) for each in (priors.log_shape, *chains) if each]
        data[f"spread_{what}"] = [getattr(priors.sigma, f"log_{what}"), *normals]
    return data


def _covariance(chain):
    (var_c, var_b, var_a), (b_on_c, a_on_c, a_on_b) = np.exp(2 * chain[:3]), chain[3:]
    return Regressions(var_c, b_on_c, var_b, a_on_c, a_on_b, var_a).covariance()


def plain_draws(sample, draws, folder, warmup=400):
    """The parameters, and each task's draws of intensity and alpha. It starts from the middle of the priors."""
    data, people = plain_data(sample), sample.people
    start = {"population": data["population_mean"], "spread": data["spread_mean"]}
    start |= {f"person_{effect}": np.zeros(people.headcount) for effect in "abc"}
    start |= {
        "effects": np.zeros((data["n_terms"], 3)),
        "study_scores": np.zeros((data["n_studies"], data["n_varying"])),
        "log_intensity": np.where(people.purchases, people.mean_log_quantity, data["population_mean"][-3]),
        "log_alpha": np.full(len(people), data["population_mean"][-2]),
    }
    program = cmdstanpy.CmdStanModel(exe_file=build(SOURCES / "plain/repeated.stan", optimise=False))
    options = {"iter_warmup": warmup, "iter_sampling": draws, "output_dir": folder, "show_progress": False}
    found = program.sample(
        data, chains=4, inits=start, seed=1, step_size=0.01, adapt_delta=0.9, **options
    ).stan_variables()
    spread = found["spread"].T
    own, shared = _covariance(np.insert(spread[2:7], 2, 0, axis=0)), _covariance(spread[7:])
    tau, (sigma, shape) = found.get("tau", np.zeros((len(own), 0))), np.exp(spread[:2])
    parameters = Parameters(
        found["population"], found["studies"], tau, found["effects"], sigma, own + shared, shape, shared
    )
    tasks = {name: np.exp(found[f"log_{name}"]).T for name in ("intensity", "alpha")}
    return with_stopping_scaled(parameters, Regressions.of(own + shared).var_a ** -0.5), tasks
