"""The manual's links lead somewhere, its commands and JSON are valid, and its walk-throughs run."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from demandpool.cli.main import _parser
from demandpool.combined.scoring import SubjectRows
from demandpool.data.intake.mapping import Mapping
from demandpool.demand.results.participants.scoring import NewPeople
from demandpool.errors import validated
from demandpool.registry import any_spec
from tests.support import ROOT, blocks

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
JSON_OF = {"data.md": Mapping, "participants.md": NewPeople, "combined.md": SubjectRows}


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_commands_and_json(page):
    for target, anchor in re.findall(r"]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        assert not anchor or anchor in anchors(path), (target, anchor)
    for line in re.findall(r"^demandpool (.*)", "".join(blocks(page, "sh")).replace("\\\n", ""), re.MULTILINE):
        _parser().parse_args(shlex.split(line, comments=True))
    for text in blocks(page, "json"):
        validated(JSON_OF.get(page.name, any_spec()), text)


@pytest.mark.parametrize(
    ("page", "words"),
    [
        ("tutorial.md", "predicts new participants better"),
        ("combined.md", "arm"),
        ("beezdemand.md", "Essential"),
        ("conditions.md", "Test-retest reliability"),
    ],
)
def test_a_walk_through_runs(page, words, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    path = {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    script = "".join(blocks(ROOT / "docs" / page, "sh"))
    done = subprocess.run(["bash", "-ec", script], cwd=tmp_path, env=os.environ | path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert words in done.stdout
