import os

import pytest
from hypothesis import settings

from demandpool.cli.main import tune_process
from tests import support

tune_process()

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The service's tests share one service and mostly wait for it, so the rest can run beside them."""
    for item in items:
        item.add_marker(pytest.mark.xdist_group("service" if item.path.parent.name == "service" else "rest"))


def _fail_unless_excused(report):
    """Only a test of third-party data may skip, and in CI only where there is no folder for such data."""
    if report.skipped and not hasattr(report, "wasxfail"):
        reason = report.longrepr[2]
        if support.THIRD_PARTY not in reason or (os.environ.get("CI") == "true" and support.SHARED.exists()):
            report.outcome, report.longrepr = "failed", f"This test may not skip here. {reason}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return _fail_unless_excused((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_unless_excused((yield))
