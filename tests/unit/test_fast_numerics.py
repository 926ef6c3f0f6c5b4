"""Stand-ins for slower library functions, against those functions."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import log_ndtr

from demandpool.numerics.normal_table import LOWEST, log_normal_cdf
from demandpool.summaries import quantiles


def test_the_normal_table():
    scores = np.random.default_rng(0).uniform(LOWEST, 12, 100_000)
    assert np.abs(log_normal_cdf(scores) - log_ndtr(scores)).max() < 2e-7
    ends = np.exp(log_normal_cdf(np.array([-np.inf, -1e300, LOWEST - 1, 1e300, np.inf, np.nan])))
    assert ends == pytest.approx([0, 0, 0, 1, 1, np.nan], abs=1e-15, nan_ok=True)


@given(st.integers(1, 60), st.floats(0.5, 0.999), st.booleans())
def test_quantiles(count, interval, lattice):
    draws = np.random.default_rng(count).normal(size=(3, count))
    draws[1, 0] = np.nan
    shares = [0.5, (1 - interval) / 2, (1 + interval) / 2]
    wanted = np.quantile(draws, shares, axis=1, method="hazen" if lattice else "linear").T
    assert quantiles(draws, interval, lattice) == pytest.approx(wanted, nan_ok=True)
