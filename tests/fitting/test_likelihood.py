"""The integrated likelihood, in NumPy and in Stan, with no sampling."""

from dataclasses import replace
from typing import NamedTuple

import cmdstanpy
import numpy as np
import pytest

from demandpool.demand.model.consumption_likelihood import Nodes
from demandpool.demand.model.parameters import Parameters
from demandpool.demand.model.people import People
from demandpool.demand.model.person_posterior import locate, log_density, log_likelihoods, relocate
from demandpool.demand.model.sample import Sample, prepare
from demandpool.demand.model.shape_series import ShapeRange
from demandpool.demand.model.simulate import simulate
from demandpool.demand.model.spec import DemandSpec
from demandpool.demand.sampler.layout import VectorLayout
from demandpool.demand.sampler.pilot import expand, find_pilot
from demandpool.demand.sampler.prior_table import PriorTable
from demandpool.demand.sampler.quadrature import GridOfA, even_rule, gauss_rule, representatives
from demandpool.demand.sampler.stan_data import collapsed_data, remainder_data
from demandpool.demand.sampler.stopping import stopping_sampler
from demandpool.demand.sampler.whitening import spread_quantiles, whitening_data
from demandpool.stan.build import SOURCES, build
from demandpool.stan.program import Program, open_program
from tests import brute_force
from tests.support import dataset, truth

PEOPLE = {
    "ordinary": ([0, 0.1, 0.5, 1, 2], [20, 18, 11, 5, 0]),
    "never buys": ([0], [0]),
    "never stops": ([0, 0.5, 2, 5], [30, 20, 6, 2]),
    "buys only when free": ([0, 0.02], [15, 0]),
    "flat": ([0, 0.1, 0.5, 1, 2, 5], [10, 10, 10, 10, 10, 10]),
    "two peaks in alpha": ([0.5, 1, 2], [3, 3, 3]),
    "far in the upper tail": ([0, 1000, 1100], [20, 1, 0]),
    "far in the lower tail": ([0, 1e-4], [900, 0]),
    "erratic": ([0, 0.1, 0.5, 1, 2], [2, 40, 3, 25, 0]),
}
FORMS = {
    "default": {},
    "fixed shape": {"shape": 2},
    "published": {"preset": "published"},
    "hazard, log alpha": {"cessation": "hazard"},
    "breakpoint, normal alpha": {"alpha_link": "identity"},
}


class Point(NamedTuple):
    sample: Sample
    priors: PriorTable
    x: np.ndarray
    parameters: Parameters

    def moved(self, sd, seed):
        x = self.x + np.random.default_rng(seed).normal(0, sd, len(self.x))
        return self._replace(x=x, parameters=self.priors.layout.parameters(x, self.tau))

    @property
    def tau(self):
        return np.full(self.priors.layout.varying, 0.5)


def point_of(step_share=0.6, **spec):
    spec = DemandSpec(covariates=["male"], knots=[0.3, 1.5], delta_by_study=True, **spec)
    sample = prepare([dataset(simulate(truth(sizes=(12, 15)))[0])], spec)
    layout = VectorLayout(sample.model, sample.scales)
    x = layout.start() + np.random.default_rng(1).normal(0, 0.15, layout.size)
    ties = {"a_on_c": 0.7, "a_on_b": -0.6} | ({"log_sd_a": step_share} if layout.has_step_share else {})
    if "log_shape" in layout.names:
        ties["log_shape"] = 0.4
    x[[layout.names.index(name) for name in ties]] = list(ties.values())
    return Point(sample, PriorTable.of(layout, sample.spec), x, None).moved(0, 0)


@pytest.fixture(scope="module", params=FORMS)
def point(request):
    return point_of(**FORMS[request.param])


@pytest.fixture(scope="module")
def program():
    with open_program("collapsed") as opened:
        yield opened


def one_person(prices, quantities):
    answers = np.zeros(len(prices), int), np.array(prices, float), np.array(quantities, float)
    return People.from_answers(np.array([1]), np.array([[0.4]]), *answers)


def run_fixed(program, data, scores, tmp_path):
    model, starts = cmdstanpy.CmdStanModel(exe_file=program.executable), [{"z": z} for z in scores]
    options = {"fixed_param": True, "iter_sampling": 1, "sig_figs": 17, "show_progress": False}
    return model.sample(
        data, len(starts), inits=starts if len(starts) > 1 else starts[0], output_dir=tmp_path, **options
    )


def shapes_near(point):
    """Off centre, so that every power counts."""
    return ShapeRange.between(np.log(point.parameters.shape) - 0.8, np.log(point.parameters.shape) + 0.3, 3)


def stan_log_likelihood(program, point, rule, tmp_path):
    data = collapsed_data(point.priors, rule, point.parameters, shapes_near(point)) | whitening_data(point.priors)
    return run_fixed(program, data, [point.x], tmp_path).stan_variable("log_likelihood")[0]


def assert_all_match_brute_force(point, answers, program, tmp_path, values_of_a=120, walled=False):
    model, parameters, person = point.sample.model, point.parameters, one_person(*answers)
    expected = brute_force.log_likelihood(model, parameters, 1, np.array([0.4]), *answers)
    allowed = 3e-3 if walled else 1e-3  # NumPy's finest grid, of 1,024 points, is coarser than the wall
    assert log_likelihoods(locate(model, person, parameters))[0] == pytest.approx(expected, abs=allowed)
    # An even rule owes nothing to NumPy's density, as a Gauss rule would.
    reach = np.array([11 * parameters.covariance[2, 2] ** 0.5])
    low, high = parameters.studies[1, -2] - reach, parameters.studies[1, -2] + reach
    rule = even_rule(model, person, parameters, np.zeros(1) if walled else low, high, 20_000 if walled else 1500)
    rule = replace(rule, grid_of_a=GridOfA(values_of_a, 21, 8, 9))
    assert stan_log_likelihood(program, point, rule, tmp_path) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("name", PEOPLE)
def test_numpy_and_stan_match_brute_force(name, point, program, tmp_path):
    # At a price of 1,000, a normal alpha's density has a wall at 0, about 0.001 wide, which the grid must resolve.
    walled = name == "far in the upper tail" and point.sample.model.alpha_link == "identity"
    assert_all_match_brute_force(point, PEOPLE[name], program, tmp_path, walled=walled)


@pytest.mark.parametrize("step_share", [0.95, 0.1])
@pytest.mark.parametrize("name", ["ordinary", "never buys", "never stops"])
def test_they_match_from_small_to_huge_stopping_variances(name, step_share, program, tmp_path):
    point = point_of(step_share, preset="published")
    point.x[point.priors.layout.shared - 3 : point.priors.layout.shared - 1] = 0.2, -0.2
    assert_all_match_brute_force(point.moved(0, 0), PEOPLE[name], program, tmp_path, values_of_a=600)


@pytest.mark.parametrize("form", ["default", "published"])
def test_no_narrow_peak_hides_between_the_nodes_of_the_first_scan(form):
    """With little noise and widely varying alphas, some of them negative where the link allows."""
    point, random = point_of(**FORMS[form]), np.random.default_rng(6)
    model, prices = point.sample.model, np.array([0.05, 0.1, 0.5, 1, 2, 3, 4, 5])
    at = replace(point.parameters, sigma=np.array(0.03), covariance=np.diag([1, 0.5, 4.0]))
    linked = random.uniform(-0.6, 3, 150)
    log_quantity = 3 + model.delta(at.studies[1]) * np.expm1(-((model.alpha(linked)[:, None] * prices) ** at.shape))
    answers = np.repeat(np.arange(150), 8), np.tile(prices, 150), np.exp(random.normal(log_quantity, 0.03)).ravel()
    people = People.from_answers(np.ones(150, int), np.zeros((150, 1)), *answers)
    nodes = Nodes.of(model, people, linked[:, None], at.shape)
    at_truth = log_density(model, people, at, nodes)[:, 0]
    assert (log_likelihoods(locate(model, people, at)) > at_truth - 12).all()


def test_gauss_nodes_serve_away_from_where_they_were_laid(point, program, tmp_path):
    model, people, moved = point.sample.model, point.sample.people, point.moved(0.02, 2)
    grids = locate(model, people, point.parameters)
    exact = log_likelihoods(relocate(model, grids, moved.parameters)).sum()
    rules = (gauss_rule(model, people, point.parameters, grids, count) for count in (1, 9))
    with_grids = (stopping_sampler(model).with_grid(rule, point.parameters, 3) for rule in rules)
    coarse, fine = (stan_log_likelihood(program, moved, rule, tmp_path) for rule in with_grids)
    assert abs(coarse - exact) > 0.005
    assert abs(fine - exact) < 1e-3


def test_relocating_equals_starting_afresh(point):
    model, people, far = point.sample.model, point.sample.people, point.moved(0.2, 3).parameters
    moved = relocate(model, locate(model, people, point.parameters), far)
    assert log_likelihoods(moved) == pytest.approx(log_likelihoods(locate(model, people, far)), abs=2e-4)


def whitened_data(point, program):
    priors, model, people = point.priors, point.sample.model, point.sample.people
    pilot = find_pilot(program, priors, people, lambda: None)
    fine, coarse = (
        stopping_sampler(model).with_grid(
            gauss_rule(model, people, pilot.parameters, pilot.grids, count), pilot.parameters, 1
        )
        for count in (12, 2)
    )
    return (
        collapsed_data(priors, fine, pilot.parameters, shapes_near(pilot))
        | whitening_data(priors, pilot.likelihood, spread_quantiles(priors, pilot.likelihood, pilot.tau))
        | remainder_data(pilot.likelihood, expand(program, priors, coarse, pilot.likelihood.centre, pilot.tau))
    )


def test_stanc_optimisation_changes_nothing(point, program, tmp_path):
    layout, data = point.priors.layout, whitened_data(point, program)
    data |= {"n_pulled": layout.size, "peak": point.x, "pull": np.diag(np.linspace(0.3, 0, layout.size))}
    plain = Program(build(SOURCES / "collapsed.stan", optimise=False), tmp_path)
    scores = np.random.default_rng(4).normal(0, 0.5, (3, layout.size + layout.varying))
    found = []
    for each in (program, plain):
        each.load(data)
        found.append(np.column_stack(each.gradients(scores)))
    assert np.isfinite(found).all()
    assert found[0] == pytest.approx(found[1], rel=1e-6, abs=1e-6)


@pytest.mark.parametrize(
    "priors",
    [{}, {"alpha0": {"lower": 0.5, "upper": 0.7}, "tau_beta0": {"upper": 0.3}, "tau_beta10": {"scale": 0.5}}],
    ids=["the paper's", "bounds that bind"],
)
def test_whitening_is_only_a_change_of_variables(priors, program, tmp_path):
    """The target less the model's own log density is the log determinant of the map, found by differences."""
    point = point_of(preset="published", priors=priors)
    layout, data = point.priors.layout, whitened_data(point, program)
    size = layout.size + layout.varying
    program.load(data)

    def leftover(z):
        run = run_fixed(program, data, z + 1e-6 * np.eye(size + 1, size, -1), tmp_path)
        at = layout.parameters(run.stan_variable("x"), run.stan_variable("tau"))
        arrays = at.population, at.studies, at.tau, at.effects, at.sigma, at.covariance[:, *np.triu_indices(3)]
        mapped = np.hstack([values.reshape(size + 1, -1) for values in arrays])
        density = run.stan_variable("log_likelihood")[0] + brute_force.log_prior(
            layout.model, point.sample.spec.priors, at[0]
        )
        return program.gradients(z[None])[0][0] - density - np.linalg.slogdet(mapped[1:] - mapped[0])[1]

    first, second = map(leftover, np.random.default_rng(5).normal(0, 0.7, (2, size)))
    assert first == pytest.approx(second, abs=2e-3)


def test_representatives_stand_for_each_study():
    people = prepare([dataset(simulate(truth(sizes=(900, 30, 400)))[0])], DemandSpec()).people
    size = np.random.default_rng(0).uniform(1, 2, len(people))
    size[5] = 1000
    chosen, weight = representatives(people, size, 230)
    assert np.bincount(people.study[chosen]) == pytest.approx([100, 30, 100], abs=1)
    assert np.bincount(people.study[chosen], weight) == pytest.approx([900, 30, 400], rel=0.06)
    assert weight[chosen == 5] == 1
