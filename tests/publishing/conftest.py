from dataclasses import replace

import pytest

from tests.publishing.cases import QUOTES, hostile_wide
from tests.support import finished, fit


@pytest.fixture(scope="package")
def outcome():
    return fit(hostile_wide(), covariates=["male"])


@pytest.fixture(scope="package")
def hostile(outcome):
    """A real fit, whose studies and units have hostile names."""
    return replace(finished(outcome), document=outcome.result | {"units": {"unit": QUOTES, "currency": QUOTES}})
