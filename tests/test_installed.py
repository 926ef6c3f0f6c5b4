"""Installed as users install it, and used in a folder whose own modules have the plainest names."""

import json
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

from tests.service.harness import KEY, Client, serving
from tests.support import EXAMPLE, ROOT

USERS_OWN = ("analysis", "api", "db", "cli", "jobs", "worker", "examples", "models_stan")
PACKAGED = ("api", "client", "db", "demandpool", "examples", "models_stan", "worker")
# The dependencies and the build backend are this environment's, so nothing is downloaded.
OFFLINE = ("--quiet", "--no-deps", "--no-index", "--no-build-isolation")


def run(*arguments, **options):
    return subprocess.run(list(map(str, arguments)), stdout=subprocess.PIPE, text=True, check=True, **options).stdout


def installed(requirement, folder):
    """The `bin` of a new environment, which sees this one's packages but not its editable checkout."""
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    run(folder / "bin/python", "-m", "pip", "install", *OFFLINE, "--ignore-installed", requirement, cwd=folder)
    assert Path(run(folder / "bin/python", "-Pc", "import demandpool; print(demandpool.__file__)")).is_relative_to(
        folder
    )
    return folder / "bin"


@pytest.fixture
def project(tmp_path):
    (folder := tmp_path / "project").mkdir()
    for name in USERS_OWN:
        (folder / f"{name}.py").write_text(f"raise SystemExit('the user\\'s own {name}.py was imported')")
    shutil.copy(EXAMPLE, folder)
    return folder


def check_the_command(programs, project):
    arguments = ("fit", "cigarettes.csv", "--spec", '{"where": {"study": "clinic"}}', "--json")
    assert json.loads(run(programs / "demandpool", *arguments, cwd=project))["diagnostics"]["converged"]


def test_from_a_wheel_in_a_notebook_a_terminal_and_a_service(project, tmp_path):
    run(sys.executable, "-m", "pip", "wheel", *OFFLINE, "--wheel-dir", tmp_path, ROOT)
    (wheel,) = tmp_path.glob("*.whl")
    names = {name.split("/")[0] for name in zipfile.ZipFile(wheel).namelist()}
    assert {name for name in names if not name.endswith(".dist-info")} == {"demandpool", "demandpool_client"}
    programs = installed(wheel, tmp_path / "environment")

    shutil.copy(ROOT / "examples" / "notebook.ipynb", project)
    execute = "from nbclient.cli import main; main()"
    run(programs / "python", "-Pc", execute, "--inplace", "notebook.ipynb", cwd=project)
    outputs = [
        each
        for cell in json.loads((project / "notebook.ipynb").read_text())["cells"]
        for each in cell.get("outputs", [])
    ]
    shown = {kind: "".join(each["data"][kind]) for each in reversed(outputs) for kind in each.get("data", {})}
    assert shown["image/svg+xml"].startswith("<svg")
    assert any("Demand analysis (succeeded)" in "".join(each.get("data", {}).get("text/html", "")) for each in outputs)
    streamed = "".join("".join(each.get("text", "")) for each in outputs)
    assert ("100% succeeded" in streamed, "cmdstanpy" in streamed) == (True, False)
    assert (project / "results" / "report.html").exists()

    check_the_command(programs, project)
    with (
        serving(project / "data", [programs / "demandpool"], DEMANDPOOL_API_KEY=KEY) as service,
        Client(service.port) as client,
    ):
        assert client.submit(client.upload(), wait=120, kind="classic")["status"] == "succeeded"
        assert "<html" in client.get("/", follow_redirects=True).text


def test_from_a_git_url(project, tmp_path):
    (repository := tmp_path / "repository").mkdir()
    for name in PACKAGED:
        shutil.copytree(ROOT / name, repository / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, repository)
    for step in (["init"], ["add", "."], ["-c", "user.name=test", "-c", "user.email=test", "commit", "-m", "Copy"]):
        run("git", *step, cwd=repository)
    programs = installed(f"git+{repository.as_uri()}", tmp_path / "environment")
    script = "import demandpool; print(demandpool.fit('cigarettes.csv', where={'study': 'clinic'}).indices())"
    assert "omax" in run(programs / "python", "-c", script, cwd=project)
    check_the_command(programs, project)
