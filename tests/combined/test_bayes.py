"""Full Bayes with real Stan, against NumPy's likelihood and against JAGS."""

import json

import numpy as np
import polars as pl
import pytest
from scipy import stats
from scipy.special import expit

from demandpool.combined.bayes import to_points
from demandpool.combined.fitting import crude_coefficients
from demandpool.combined.likelihood import log_likelihood
from demandpool.combined.quadrature import AdaptiveRule
from demandpool.combined.report import maximise
from demandpool.combined.results import CombinedResult, SubjectEstimate
from demandpool.combined.sample import prepare
from demandpool.combined.scoring import SubjectRows, score
from demandpool.combined.spec import CombinedSpec
from demandpool.combined.stan_data import Approximation, stan_data
from demandpool.combined.stored import FittedModel
from demandpool.stan.program import open_program
from tests.combined.cases import fit, parameters, reference, reference_fit, table
from tests.reference import REFERENCE
from tests.reference.simulate import simulated
from tests.support import find, shared


def log_prior(sample, working):
    """Of the default priors, on the sampler's scale."""
    model, rest = sample.model, list(working[sample.model.coefficients :])
    plain = model.coefficients - (model.family == "weibull")
    total = stats.norm.logpdf(working[:plain], crude_coefficients(model, sample.rows)[:plain], 10).sum()
    if model.family == "weibull":
        total += stats.norm.logpdf(working[plain] + np.log(model.rho_scale))
    if model.thinned:
        total += stats.logistic.logpdf(rest.pop(0))
        total += 0 if model.binary else stats.norm.logpdf(rest.pop(0), np.log(5), 1.5)
    elif model.conjugate:
        theta_sd = np.exp(-rest.pop(0) / 2)
        total += stats.halfnorm.logpdf(theta_sd) + np.log(theta_sd)
    total += sum(stats.t.logpdf(np.exp(each), 3, scale=2.5) + each for each in rest[:2])
    return total + sum(stats.beta.logpdf(expit(2 * each), 2, 2) + stats.logistic.logpdf(2 * each) for each in rest[2:])


@pytest.mark.parametrize(
    ("family", "conjugate", "effects"),
    [
        ("poisson", True, 2),
        ("poisson", False, 0),
        ("weibull", True, 1),
        ("weibull", False, 2),
        ("bernoulli", True, 1),
        ("binomial", True, 1),
        ("binomial", False, 2),
    ],
)
def test_stans_density_integrates_to_the_likelihood_times_the_prior(family, conjugate, effects):
    """Subjects are independent given the parameters, so each one's effects are summed out on a grid of their own."""
    frame, spec = simulated(family, subjects=4, visits=8, seed=5)
    spec |= {
        "fixed": ["week"],
        "conjugate": conjugate,
        "normal": effects > 0,
        "slope": "week" if effects == 2 else None,
    }
    sample = prepare([table(frame)], CombinedSpec(**spec))
    model, near = sample.model, Approximation.of_fit(sample, maximise(sample, lambda *_: None).fit)
    grid = np.array(np.meshgrid(*[np.arange(-8, 8.1, 0.8)] * 2)).reshape(2, -1)[:effects, : 21**effects].T
    gaps = []
    with open_program("combined") as program:
        program.load(stan_data(sample, near))
        for z in np.random.default_rng(1).normal(0, 0.7, (3, model.size)):
            points = np.zeros((5, len(grid), effects, 4))
            for subject in range(4):
                points[subject, :, :, subject] = grid
            points = points.reshape(5 * len(grid), -1)
            heights = program.gradients(np.hstack([np.tile(z, (len(points), 1)), points]))[0].reshape(5, -1)
            summed = heights[4, 0] + np.log(np.exp(heights[:4] - heights[4, 0]).sum(axis=1)).sum()
            working = near.centre + np.linalg.cholesky(near.covariance) @ z
            rule, point = AdaptiveRule(model, sample.rows), to_points(model, working)
            rule.refine(point, 1e-7)
            gaps.append(summed - log_likelihood(rule, point) - log_prior(sample, working))
    assert np.ptp(gaps) < 2e-3


def test_the_posterior_matches_jags():
    outcome = reference_fit("counts", method="bayes")
    assert outcome.converged
    names = {"intercept": "(Intercept)", "by_arm": "arm", "by_week": "week"}
    for theirs in pl.read_csv(REFERENCE / "results/counts.jags.csv").to_dicts():
        name = theirs["name"]
        if name.startswith("b["):
            (effect,) = find(outcome.participants, id=name[2:-1])["effects"]
            mean, sd = effect["mean"], effect["se"]
        else:
            mean, sd = (parameters(outcome)[names.get(name, name)][each] for each in ("mean", "sd"))
        noise = 3 * (1 / theirs["ess"] + 1 / 2000) ** 0.5
        assert (mean, sd) == pytest.approx((theirs["Mean"], theirs["SD"]), abs=noise * sd), name


def test_the_epilepsy_posterior_matches_jags_and_empirical_bayes():
    jags = json.loads(shared("reference/combined/epilepsy_faught.combined.jags_bayes.json").read_text())
    outcome = reference_fit("epilepsy_faught", method="bayes")
    result, subjects = CombinedResult(**outcome.result), [SubjectEstimate(**each) for each in outcome.participants]
    assert outcome.converged
    names = {
        "be[1]": "trt[0]",
        "be[2]": "trt[0]:week",
        "be[3]": "trt[1]",
        "be[4]": "trt[1]:week",
        "a": "alpha",
        "dd": "d",
    }
    ours = {
        theirs: (parameters(outcome)[name]["mean"], parameters(outcome)[name]["sd"]) for theirs, name in names.items()
    }
    for number, subject in enumerate(reference("epilepsy_faught", "combined")["eb_first10"], start=1):
        (effect,) = find(outcome.participants, id=str(subject["id"]))["effects"]
        ours[f"b[{number}]"] = effect["mean"], effect["se"]
        assert effect["empirical_bayes"]["estimate"] == pytest.approx(subject["b_mean"], rel=0.01)
        assert effect["upper"] - effect["lower"] == pytest.approx(3.92 * effect["se"], rel=0.08)
    for name, (mean, sd) in ours.items():
        noise = 3 / jags["ess"][name] ** 0.5 + 0.08  # JAGS's, and a little for its other priors
        assert abs(mean - jags["posterior_mean"][name]) < noise * sd
        assert sd == pytest.approx(jags["posterior_sd"][name], rel=noise)
    intercepts, thetas = result.comparison
    assert min(intercepts.correlation, thetas.correlation) > 0.999
    assert intercepts.se_ratio_plug_in < 0.9 < 0.97 < intercepts.se_ratio < 1.03
    assert sum(len(each.observations) for each in subjects) == thetas.count == 1419


def small_fit(family):
    frame, spec = simulated(family, subjects=30, visits=6, level=0, sd=1, alpha=0, trials=12)
    return frame, fit(frame, **spec, method="bayes")


@pytest.mark.parametrize("family", ["poisson", "weibull", "binomial"])
def test_sampled_intervals_agree_with_exact_moments_and_scores(family):
    """The first two have no overdispersion, so their maxima lie on or near the boundary."""
    frame, outcome = small_fit(family)
    assert outcome.converged
    effects = [each["effects"][0] for each in outcome.participants]
    thetas = [row["theta"] for each in outcome.participants for row in each["observations"]]
    for estimates, within in ((effects, 0.06), (thetas, 0.2)):
        assert all(each["lower"] < each["mean"] < each["upper"] for each in estimates)
        widths = [(each["upper"] - each["lower"]) / each["se"] for each in estimates]
        assert np.median(widths) == pytest.approx(3.92, rel=within)
    rows = frame.filter(id=1).to_dicts()
    scores = score(FittedModel.from_bytes(outcome.posterior), SubjectRows(rows=rows, future=rows[:1]))
    found, (forecast,) = scores.subjects[0].effects[0], scores.predictions
    assert (found.mean, found.se) == pytest.approx((effects[0]["mean"], effects[0]["se"]), abs=0.06 * found.se)
    assert forecast.lower <= forecast.median < forecast.upper


def test_the_same_seed_repeats_and_too_few_draws_do_not_converge():
    frame, spec = simulated("poisson", subjects=10, visits=3)
    first, second = (fit(frame, **spec, method="bayes", sampler={"chains": 2, "max_draws": 50}) for _ in range(2))
    assert first == second
    assert not first.converged
    assert any("Too few effective draws" in problem for problem in first.result["diagnostics"]["problems"])
