import pytest
from hypothesis import settings

from demandpool.cli.main import tune_process

tune_process()

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The service's tests share one service and mostly wait for it, so the rest can run beside them."""
    for item in items:
        item.add_marker(pytest.mark.xdist_group("service" if item.path.parent.name == "service" else "rest"))
