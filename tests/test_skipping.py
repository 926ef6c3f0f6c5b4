"""A test that skips for any reason but absent third-party data fails the run."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.support import ROOT

TESTS = """
import pathlib, pytest
from tests import support

support.SHARED = pathlib.Path("shared")

def test_public():
    support.shared("absent.csv")

def test_other():
    pytest.skip("a program is missing")
"""


@pytest.mark.parametrize(
    ("ci", "folder", "summary"),
    [("", True, "1 failed, 1 skipped"), ("true", False, "1 failed, 1 skipped"), ("true", True, "2 failed")],
)
def test_which_skips_fail(ci, folder, summary, tmp_path):
    shutil.copy(ROOT / "tests/conftest.py", tmp_path)
    (tmp_path / "test_two.py").write_text(TESTS)
    if folder:
        (tmp_path / "shared").mkdir()
    variables = os.environ | {"CI": ci, "PYTHONPATH": str(ROOT)}
    run = subprocess.run([sys.executable, "-m", "pytest"], cwd=tmp_path, env=variables, capture_output=True, text=True)
    assert (run.returncode, summary in run.stdout) == (1, True), run.stdout
    assert "FAILED test_two.py::test_other" in run.stdout
