"""The published preset against JAGS's posterior, and its two samplers against each other."""

import cmdstanpy
import numpy as np
import polars as pl
import pytest
from scipy import stats
from scipy.special import expit

from demandpool.demand.model.equation import DemandCurve
from demandpool.demand.model.naming import named_parameters
from demandpool.demand.model.person_posterior import locate, log_likelihoods
from demandpool.demand.model.sample import prepare
from demandpool.demand.model.simulate import simulate
from demandpool.demand.model.spec import DemandSpec
from demandpool.demand.sampler import integration
from demandpool.demand.sampler.layout import VectorLayout
from demandpool.stan.build import SOURCES, CmdStan, build
from tests import brute_force
from tests.reference import REFERENCE
from tests.support import dataset, find, fit, posterior, published_truth, shared, truth

HEAVY_TAILED = ("tau_", "Sigma[1,", "beta1")


def test_the_small_case_study_matches_jags():
    reference = pl.read_csv(REFERENCE / "results/case_study.jags.csv").rows_by_key("parameter", named=True, unique=True)
    outcome = fit(REFERENCE / "data/case_study.csv", preset="published", covariates=["male"], sampler={"draws": 2500})
    assert (outcome.converged, len(outcome.result["subgroups"])) == (True, 8)
    compared, gaps, ratios, misses, found = set(), [], [], [], posterior(outcome)
    for ours, drawn in zip(outcome.result["parameters"], named_parameters(found.model, found.draws), strict=True):
        name = f"{ours['name']}[{ours['study']}]" if ours["study"] else ours["name"]
        if name in ("Sigma[1,2]", "Sigma[1,3]", "Sigma[2,3]"):  # the reference keeps only the variances
            continue
        theirs = reference[name]
        error = np.sqrt(1 / ours["ess_bulk"] + 1 / theirs["ess"])
        gaps.append(abs(ours["mean"] - theirs["mean"]) / theirs["sd"] - 2 * error)
        assert gaps[-1] < 0.1, name
        if name.startswith(HEAVY_TAILED):
            for column, share in {"q2.5": 0.025, "median": 0.5, "q97.5": 0.975}.items():
                # As a share of draws: what a shift of 0.1 SD would move, and Monte Carlo error.
                allowed = 0.1 * stats.norm.pdf(stats.norm.ppf(share)) + 3 * error * np.sqrt(share * (1 - share))
                misses.append(abs((drawn.values < theirs[column]).mean() - share))
                assert misses[-1] < allowed, (name, column)
        else:
            ratios.append(ours["sd"] / theirs["sd"])
            assert ratios[-1] == pytest.approx(1, abs=0.1), name
        compared.add(name)
    assert reference.keys() == compared
    print(f"means differ by up to {max(gaps):.3f} SD beyond error; SD ratios {min(ratios):.3f} to {max(ratios):.3f}")
    print(f"heavy tails: the share of draws below a quantile is off by up to {max(misses):.3f}")


def plain_inputs(table, model, parameters, effects):
    """The data and the parameter values of the plain program, for people with these effects (a, b, c)."""
    people = table.select("study", "id", "male").unique(maintain_order=True).with_row_index("person", 1)
    answers = table.join(people, ["study", "id"], maintain_order="left")
    answers = answers.filter((pl.col("consumption") == 0).cum_sum().shift(fill_value=0).over("person") == 0)
    study, covariates = people["study"].rle_id().to_numpy(), people.select("male").to_numpy()
    data = {"n_studies": len(model.studies), "n_people": len(people), "n_answers": len(answers), "n_terms": 1}
    data |= {"study": study + 1, "covariates": covariates, "quantity": answers["consumption"].to_numpy()}
    data |= {name: answers[name].to_numpy() for name in ("person", "price")}
    own = parameters.studies[study][:, [0, 3, 4]] + covariates @ parameters.effects + effects
    root = np.linalg.cholesky(parameters.covariance[::-1, ::-1])
    values = dict(zip(model.families, parameters.population, strict=True))
    values |= dict(zip(["beta_x", "gamma_x", "alpha_x"], parameters.effects.T, strict=True))
    values |= {"sigma": float(parameters.sigma), "Sigma": parameters.covariance, "tau": parameters.tau}
    values |= {"studies": parameters.studies[:, :5], "log_intensity": own[:, 1], "alpha": own[:, 2]}
    return data, values | {"stopping_score": np.linalg.solve(root, effects[:, ::-1].T)[2]}, own, root[2, 2]


def test_the_plain_program_states_the_published_model():
    table = simulate(published_truth(sizes=(6, 7), covariates=[{"name": "male", "share": 0.5}]))[0]
    sample = prepare([dataset(table)], DemandSpec(preset="published", covariates=["male"]))
    model, layout = sample.model, VectorLayout(sample.model, sample.scales)
    cmdstanpy.set_cmdstan_path(str(CmdStan.find().home))
    program = cmdstanpy.CmdStanModel(exe_file=build(SOURCES / "plain/published.stan", optimise=False))

    def gap(random):
        """Between its log density and ours, which may differ by a constant."""
        at = layout.parameters(layout.start() + random.normal(0, 0.1, layout.size), random.uniform(0.3, 1, 5))
        effects = random.normal(0, 0.1, (len(sample.people), 3))
        data, values, own, sd_a = plain_inputs(table, model, at, effects)
        ours = stats.multivariate_normal(cov=at.covariance).logpdf(effects).sum() + len(effects) * np.log(sd_a)
        for person, price, quantity in zip(data["person"] - 1, data["price"], data["quantity"], strict=True):
            study, (intercept, log_intensity, alpha) = at.studies[data["study"][person] - 1], own[person]
            odds = model.threshold(study, np.array([price]))[0] - study[0] + intercept
            ours += stats.bernoulli.logpmf(quantity == 0, expit(odds))
            if quantity:
                mean = log_intensity + DemandCurve(alpha, model.delta(study)).at(price).log_relative
                ours += stats.norm.logpdf(np.log(quantity), mean, at.sigma)
        theirs = program.log_prob(values, data, jacobian=False, sig_figs=15)["lp__"][0]
        return theirs - ours - brute_force.log_prior(model, sample.spec.priors, at)

    assert np.ptp([gap(np.random.default_rng(seed)) for seed in range(3)]) < 1e-6


def test_real_data_with_a_huge_stopping_variance_converge_on_the_fast_path():
    result = fit(shared("data/demand/cpt_pooled_long.csv"), preset="published", max_price=5).result
    assert (result["diagnostics"]["converged"], result["diagnostics"]["method"]) == (True, "collapsed")
    assert find(result["parameters"], name="Sigma[1,1]")["upper"] > 150
    assert any("partly design" in note for note in result["notes"])


@pytest.mark.parametrize("preset", ["default", "published"])
def test_where_no_integration_serves_direct_sampling_finds_the_same_posterior(preset, monkeypatch):
    design = truth(sizes=(60,)) if preset == "default" else published_truth(sizes=(60,), values={"alpha0": 1.5})
    table, spec = simulate(design)[0], {"preset": preset, "sampler": {"draws": 1500}}
    collapsed = fit(table, **spec).result
    monkeypatch.setattr(integration, "AIMED_LOG_WEIGHT_SD", 0)
    monkeypatch.setattr(integration, "MOST_LOG_WEIGHT_SD", 0)
    direct = fit(table, **spec).result
    assert [(each["diagnostics"]["method"], each["diagnostics"]["converged"]) for each in (collapsed, direct)] == [
        ("collapsed", True),
        ("direct", True),
    ]
    for one, other in zip(collapsed["parameters"], direct["parameters"], strict=True):
        error, width = np.sqrt(1 / one["ess_bulk"] + 1 / other["ess_bulk"]), one["upper"] - one["lower"]
        assert abs(one["median"] - other["median"]) < 4 * error * width / 3, one["name"]
        assert other["upper"] - other["lower"] == pytest.approx(width, rel=0.25), one["name"]
    assert direct["dic"]["dic"] == pytest.approx(collapsed["dic"]["dic"], abs=2)


def test_dic_counts_the_parameters_and_prefers_the_true_model():
    table = simulate(truth(sizes=(400,), covariates=[{"name": "male", "share": 0.5, "gamma_x": 0.4}]))[0]
    outcome, without = (fit(table, covariates=each, knots=[], robust=False) for each in (["male"], []))
    dic, draws = outcome.result["dic"], posterior(outcome).draws
    sample = prepare([dataset(table)], DemandSpec(covariates=["male"], knots=[]))
    deviances = [
        -2 * log_likelihoods(locate(sample.model, sample.people, draws[at])).sum() for at in range(0, 2000, 10)
    ]
    assert dic["mean_deviance"] == pytest.approx(np.mean(deviances), abs=1.2)
    assert dic["effective_parameters"] == pytest.approx(15, abs=1)
    assert dic["dic"] < without.result["dic"]["dic"] - 20
