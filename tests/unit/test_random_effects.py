"""Pooling against metafor 3.8.1: rma(y, sei, mods, method, test = "knha" or "z"), and predict() at moderators of 0."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from demandpool.meta.random_effects import pool_studies

# Estimates, standard errors and a moderator. The first are the two-step intercepts of the paper's Table 4.
STUDIES = {
    "spread": ([-2.79, -1.50, -1.50, -2.79, -3.43, -2.23], [0.19, 0.12, 0.09, 0.23, 0.60, 0.30], []),
    "alike": ([0.31, 0.35, 0.28, 0.33], [0.1, 0.08, 0.2, 0.05], []),
    "two": ([1.2, 2.9], [0.3, 0.5], []),
    "moderated": (
        [2.7, 2.96, 2.98, 3.22, 3.02, 3.05, 2.5],
        [0.03, 0.04, 0.02, 0.06, 0.06, 0.05, 0.2],
        [-3, -1, 0, 2, 3, 1, -4],
    ),
}
# Estimate, interval, tau2, I2, Q, the prediction interval's lower end, and the moderator's slope and its error.
METAFOR = {
    ("spread", "reml", True): [-2.283502, -3.067941, -1.499063, 0.4707269, 0.9409499, 72.44959, -4.213749],
    ("spread", "reml", False): [-2.283502, -2.873924, -1.69308, 0.4707269, 0.9409499, 72.44959, -3.752132],
    ("spread", "dersimonian_laird", True): [-2.272924, -3.054048, -1.491801, 0.3985037, 0.9309865, 72.44959, -4.073875],
    ("spread", "dersimonian_laird", False):
        [-2.272924, -2.821545, -1.724304, 0.3985037, 0.9309865, 72.44959, -3.626372],
    ("alike", "reml", True): [0.3298165, 0.3012236, 0.3584095, 0, 0, 0.1649771, 0.3012236],
    ("alike", "reml", False): [0.3298165, 0.2547243, 0.4049087, 0, 0, 0.1649771, 0.2547243],
    ("alike", "dersimonian_laird", True): [0.3298165, 0.3012236, 0.3584095, 0, 0, 0.1649771, 0.3012236],
    ("alike", "dersimonian_laird", False): [0.3298165, 0.2547243, 0.4049087, 0, 0, 0.1649771, 0.2547243],
    ("two", "reml", True): [2.002941, -8.780768, 12.78665, 1.275, 0.8823529, 8.5, -15.94515],
    ("two", "reml", False): [2.002941, 0.3395269, 3.666355, 1.275, 0.8823529, 8.5, -0.7655976],
    ("two", "dersimonian_laird", True): [2.002941, -8.780768, 12.78665, 1.275, 0.8823529, 8.5, -15.94515],
    ("two", "dersimonian_laird", False): [2.002941, 0.3395269, 3.666355, 1.275, 0.8823529, 8.5, -0.7655976],
    ("moderated", "reml", True):
        [2.960234, 2.861854, 3.058614, 0.006538182, 0.7886763, 17.06072, 2.730273, 0.07278115, 0.01867457],
    ("moderated", "reml", False):
        [2.960234, 2.887734, 3.032734, 0.006538182, 0.7886763, 17.06072, 2.785957, 0.07278115, 0.01804959],
    ("moderated", "dersimonian_laird", True):
        [2.96178, 2.866733, 3.056826, 0.004225807, 0.7069292, 17.06072, 2.769536, 0.07238442, 0.01835158],
    ("moderated", "dersimonian_laird", False):
        [2.96178, 2.900074, 3.023485, 0.004225807, 0.7069292, 17.06072, 2.820214, 0.07238442, 0.01562583],
}  # fmt: skip


def pooled(estimates, errors, moderator, *options):
    moderators = np.array(moderator, float).reshape(len(estimates), -1) if moderator else np.empty((len(estimates), 0))
    return pool_studies(np.array(estimates), np.array(errors) ** 2, moderators, *options, 0.95)


@pytest.mark.parametrize(("case", "estimator", "hartung_knapp"), METAFOR)
def test_equal_to_metafor(case, estimator, hartung_knapp):
    found = pooled(*STUDIES[case], estimator, hartung_knapp)
    ours = [found.estimate, found.lower, found.upper, found.tau2, found.i2, found.q, found.prediction_lower]
    ours += [value for slope in found.moderators for value in (slope.estimate, slope.se)]
    assert ours == pytest.approx(METAFOR[case, estimator, hartung_knapp], rel=2e-6, abs=1e-9)


@given(st.integers(0, 10**6), st.floats(-12, 12))
def test_units_do_not_matter(seed, log_unit):
    random, unit = np.random.default_rng(seed), np.exp(log_unit)
    estimates, errors = random.normal(size=5), random.lognormal(-1, 1, 5)
    plain, scaled = (pooled(estimates * each, errors * each, [], "reml", True) for each in (1, unit))
    assert [scaled.lower / unit, scaled.tau2 / unit**2] == pytest.approx([plain.lower, plain.tau2], rel=1e-4, abs=1e-6)
