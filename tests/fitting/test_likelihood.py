"""The integrated likelihood, in NumPy and in Stan, with no sampling."""

import cmdstanpy
import numpy as np
import pytest
from scipy import stats

from analysis.people import People
from analysis.person_posterior import locate, log_likelihoods, relocate
from analysis.sample import prepare
from analysis.simulate import simulate
from analysis.spec import DemandSpec
from models_stan.build import SOURCES, build
from models_stan.layout import Layout
from models_stan.pilot import expand, find_pilot
from models_stan.program import Program, open_program
from models_stan.quadrature import even_rule, gauss_rule, likelihood_data, representatives
from models_stan.whitening import remainder_data, whitening_data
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


@pytest.fixture(scope="module")
def sample():
    spec = DemandSpec(covariates=["male"], knots=[0.3, 1.5], delta_by_study=True)
    return prepare([dataset(simulate(truth(sizes=(12, 15)))[0])], spec)


@pytest.fixture(scope="module")
def point(sample):
    layout = Layout(sample.model, sample.spec.priors)
    x = np.r_[layout.prior[0], np.zeros(layout.size - layout.shared)]
    x += np.random.default_rng(1).normal(0, 0.25, layout.size)
    x[layout.shared - 2 : layout.shared] = 0.9, -0.8  # ties stopping firmly to both other effects
    return layout, x, layout.parameters(x, layout.tau_scale)


@pytest.fixture(scope="module")
def program():
    with open_program("collapsed") as opened:
        yield opened


def one_person(prices, quantities):
    answers = np.zeros(len(prices), int), np.array(prices, float), np.array(quantities, float)
    return People.from_answers(np.array([1]), np.array([[0.4]]), *answers)


def stan_log_likelihood(program, layout, rule, x):
    prior = -0.5 * np.sum(((x[: layout.shared] - layout.prior[0]) / layout.prior[1]) ** 2)
    return expand(program, layout, rule, x, layout.tau_scale).value - prior


@pytest.mark.parametrize("name", PEOPLE)
def test_numpy_and_stan_match_brute_force(name, point, program):
    layout, x, parameters = point
    expected = brute_force.log_likelihood(layout.model, parameters, 1, np.array([0.4]), *PEOPLE[name])
    person = one_person(*PEOPLE[name])
    assert log_likelihoods(locate(layout.model, person, parameters))[0] == pytest.approx(expected, abs=2e-5)
    # An even rule owes nothing to NumPy's density, as a Gauss rule would.
    rule = even_rule(person, np.array([-12.0]), np.array([9.0]), 600)
    assert stan_log_likelihood(program, layout, rule, x) == pytest.approx(expected, abs=1e-7)


def test_gauss_nodes_serve_away_from_where_they_were_laid(sample, point, program):
    layout, x, parameters = point
    grids = locate(layout.model, sample.people, parameters)
    moved = x + np.random.default_rng(2).normal(0, 0.02, len(x))
    exact = log_likelihoods(relocate(layout.model, grids, layout.parameters(moved, layout.tau_scale))).sum()
    errors = [
        abs(
            stan_log_likelihood(program, layout, gauss_rule(layout.model, sample.people, parameters, grids, n), moved)
            - exact
        )
        for n in (1, 9)
    ]
    assert errors[0] > 0.01
    assert errors[1] < 1e-3


def test_relocating_equals_starting_afresh(sample, point):
    layout, x, parameters = point
    far = layout.parameters(x + np.random.default_rng(3).normal(0, 0.5, len(x)), layout.tau_scale)
    moved = relocate(layout.model, locate(layout.model, sample.people, parameters), far)
    assert log_likelihoods(moved) == pytest.approx(log_likelihoods(locate(layout.model, sample.people, far)), abs=1e-4)


@pytest.fixture(scope="module")
def whitened(sample, point, program):
    layout = point[0]
    pilot = find_pilot(program, layout, sample.people, lambda: None)
    rule = gauss_rule(layout.model, sample.people, pilot.parameters, pilot.grids, 12)
    coarse = expand(
        program,
        layout,
        gauss_rule(layout.model, sample.people, pilot.parameters, pilot.grids, 2),
        pilot.quadratic.centre,
        pilot.tau,
    )
    data = likelihood_data(layout, rule, pilot.parameters) | whitening_data(layout, pilot.quadratic, pilot.tau)
    return data | remainder_data(pilot.quadratic, coarse)


def test_stanc_optimisation_changes_nothing(whitened, point, program, tmp_path):
    plain = Program(build(SOURCES / "breakpoint.stan", optimise=False), tmp_path)
    points = np.random.default_rng(4).normal(size=(3, point[0].size + point[0].varying))
    found = []
    for each in (program, plain):
        each.load(whitened)
        found.append(np.column_stack(each.gradients(points)))
    assert np.isfinite(found).all()
    assert found[0] == pytest.approx(found[1], rel=1e-8, abs=1e-8)


def test_whitening_is_only_a_change_of_variables(whitened, point, program, tmp_path):
    """The target less the model's own log density is the log determinant of the map, found by differences."""
    layout = point[0]
    model, size = cmdstanpy.CmdStanModel(exe_file=program.executable), layout.size + layout.varying
    program.load(whitened)

    def leftover(z):
        starts = [
            {"z": each[: layout.size], "z_tau": each[layout.size :]} for each in z + 1e-6 * np.eye(size + 1, size, -1)
        ]
        run = model.sample(
            whitened,
            len(starts),
            inits=starts,
            fixed_param=True,
            iter_sampling=1,
            sig_figs=17,
            output_dir=tmp_path,
            show_progress=False,
        )
        mapped = np.c_[run.stan_variable("x"), run.stan_variable("tau")]
        x, tau = np.split(mapped[0], [layout.size])
        density = (
            run.stan_variable("log_likelihood")[0]
            + stats.norm.logpdf(x[: layout.shared], *layout.prior).sum()
            + stats.norm.logpdf(x[layout.shared :], 0, np.tile(tau, layout.studies)).sum()
            + stats.halfnorm.logpdf(tau, scale=layout.tau_scale).sum()
        )
        return program.gradients(z[None])[0][0] - density - np.linalg.slogdet(mapped[1:] - mapped[0])[1]

    first, second = map(leftover, np.random.default_rng(5).normal(size=(2, size)))
    assert first == pytest.approx(second, abs=1e-3)


def test_representatives_stand_for_each_study():
    people = prepare([dataset(simulate(truth(sizes=(900, 30, 400)))[0])], DemandSpec()).people
    size = np.random.default_rng(0).uniform(1, 2, len(people))
    size[5] = 1000
    chosen, weight = representatives(people, size, 230)
    assert np.bincount(people.study[chosen]) == pytest.approx([100, 30, 100], abs=1)
    assert np.bincount(people.study[chosen], weight) == pytest.approx([900, 30, 400], rel=0.06)
    assert weight[chosen == 5] == 1
