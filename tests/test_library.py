"""`import demandpool`, beyond what its Fit shares with the client's."""

import asyncio
import doctest
import io
import json
import logging
import os
import signal
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import polars as pl
import psutil
import pytest
import xarray

import demandpool
from demandpool import inputs, library, upgrades
from demandpool.stan import toolchain
from tests.service.harness import chains, eventually, still_running
from tests.support import EXAMPLE, ROOT, blocks, command

STORED = ROOT / "tests" / "stored"


@pytest.fixture
def old_folder(tmp_path):
    """Written by 0.2.0's `fit --out --allow-unconverged`, from 200 draws for the example's clinic."""
    zipfile.ZipFile(STORED / "0.2.0.zip").extractall(tmp_path / "old")
    return tmp_path / "old"


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*.*")}


def test_the_docstrings_examples_run_and_leave_global_state_alone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    variables = dict(os.environ)
    for module in (demandpool, inputs, library):
        failed, attempted = doctest.testmod(module)
        assert (failed, attempted > 0) == (0, True)
    logger = logging.getLogger("cmdstanpy")
    changed = {name for name, _ in os.environ.items() ^ variables.items()}
    assert (logger.disabled, logger.filters) == (False, [])
    assert changed <= {"STAN_NUM_THREADS"}  # which cmdstanpy sets afresh for each of its runs


def test_the_manuals_examples_run(tmp_path):
    (tmp_path / "examples").symlink_to(EXAMPLE.parent)
    script = "".join(blocks(ROOT / "README.md", "python") + blocks(ROOT / "docs/library.md", "python"))
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    assert (tmp_path / "results/report.html").exists()


def test_importing_changes_no_global_state_and_the_api_loads_no_stan():
    script = """
import gc, logging, os, signal, sys
import numpy, polars

def state():
    logger = logging.getLogger("cmdstanpy")
    return (dict(os.environ), list(sys.path), gc.get_threshold(), signal.getsignal(signal.SIGINT), numpy.geterr(),
            logger.disabled, list(logger.filters), list(logging.root.handlers))

before = state()
from demandpool import *
assert not {"api", "db", "worker", "fastapi", "pandas", "httpx"} & {*sys.modules}
assert state() == before
import api.app
assert not {"cmdstanpy", "arviz_stats", "demandpool.stan.program"} & {*sys.modules}
import demandpool.demand.job
assert state()[5:] == before[5:]
"""
    subprocess.run([sys.executable, "-c", script], check=True, cwd=ROOT)


def test_the_first_fetch_works_inside_an_event_loop(tmp_path, monkeypatch):
    """With a coroutine that only makes the folder, in place of a download."""

    async def install(packages, prefix):
        await asyncio.sleep(0)
        prefix.mkdir()

    async def notebook_cell():
        return toolchain.fetch("tool", ["tool"], "")

    monkeypatch.setattr(toolchain, "_install", install)
    monkeypatch.setenv("DEMANDPOOL_CACHE_DIR", str(tmp_path))
    assert (asyncio.run(notebook_cell()) / ".complete").exists()


@pytest.mark.parametrize("kind", ["demand", "two_step"])
def test_an_interrupt_stops_the_chains_and_the_session_goes_on(kind):
    script = f"""
import demandpool, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    demandpool.fit({str(EXAMPLE)!r}, kind={kind!r}, sampler={{"draws": 10_000, "chains": 16}})
except KeyboardInterrupt:
    print("interrupted", flush=True)
    input()
"""
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as session:
        eventually(lambda: chains(session), 600)
        session.send_signal(signal.SIGINT)
        assert session.stdout.readline() == b"interrupted\n"
        eventually(lambda: not still_running(psutil.Process(session.pid).children(recursive=True)), 5)
        session.communicate(b"\n")
    assert session.returncode == 0


def test_paths_and_frames_give_the_same_data():
    long = pd.read_csv(EXAMPLE)
    forms = (EXAMPLE, str(EXAMPLE), long, pl.read_csv(EXAMPLE), demandpool.simulate())
    assert len({demandpool.read(each).dataset.digest() for each in forms}) == 1
    clinic = long.query("study == 'clinic'")  # the studies asked different prices
    wide = clinic.pivot(index=["study", "id", "male"], columns="price", values="consumption")
    assert demandpool.read(wide).dataset.digest() == demandpool.read(clinic).dataset.digest()
    with pytest.raises(demandpool.DemandpoolError, match="path or a data frame"):
        demandpool.read({"id": [1]})


def test_frames_that_name_no_study_are_a_study_each(capsys):
    frames = pl.read_csv(EXAMPLE).partition_by("study", include_key=False)[:2]
    fit = demandpool.fit([frames[0], demandpool.read(frames[1], name="north")], kind="classic")
    assert set(fit.participants()["study"]) == {"data 1", "north"}
    assert "100% succeeded" in capsys.readouterr().err


def test_save_writes_what_the_command_writes_and_replaces_no_other_file(tmp_path):
    command("fit", EXAMPLE, "--spec", '{"kind": "classic"}', "--out", tmp_path / "command", check=True)
    fit = demandpool.fit(EXAMPLE, kind="classic", progress=False)
    written, again = contents(fit.save(tmp_path / "library")), contents(tmp_path / "command")
    assert written.keys() == again.keys()
    assert [name for name in written if written[name] != again[name] and name != "tables.xlsx"] == []
    pd.testing.assert_frame_equal(demandpool.load(tmp_path / "library").participants(), fit.participants())
    (own := tmp_path / "library" / "participants.csv").write_bytes(EXAMPLE.read_bytes())
    with pytest.raises(demandpool.DemandpoolError, match="would replace"):
        demandpool.fit(own, kind="classic", progress=False).save(own.parent)
    assert own.read_bytes() == EXAMPLE.read_bytes()


@pytest.mark.filterwarnings("ignore::demandpool.UnconvergedWarning")
def test_a_folder_of_0_2_0_opens_whole(old_folder):
    before = contents(old_folder)
    with pytest.raises(demandpool.UnconvergedError):
        demandpool.load(old_folder).save(old_folder)
    fit = demandpool.load(old_folder, allow_unconverged=True)
    (then,) = json.loads((STORED / "0.2.0-contrast.json").read_text())["rows"]
    now = fit.contrast("omax", covariates={"male": 1}, versus_covariates={"male": 0})
    assert now["ratio_median"].item() == pytest.approx(then["ratio"]["median"], rel=1e-9)
    assert fit.indices()["median"].dropna().tolist() == [
        each["median"] for each in json.loads(before["result.json"])["indices"] if each["median"] is not None
    ]
    stored = pd.DataFrame(json.loads(before["curves.json"])["curves"][0]["mean_consumption"])
    prices = json.loads(before["curves.json"])["curves"][0]["prices"]
    computed = fit.curves(level="population", prices=prices).query("curve == 'mean_consumption'")
    assert computed[list(stored)].to_numpy() == pytest.approx(stored.to_numpy(), rel=1e-6)
    assert (
        fit.curves(level="population")["few_buyers"].tolist()
        == fit.curves("population", prices=prices)["few_buyers"].tolist()
    )
    written = xarray.open_datatree(old_folder / "draws.nc", engine="h5netcdf").load()
    for group in ("posterior", "sample_stats"):
        xarray.testing.assert_identical(fit.to_arviz()[group].dataset, written[group].dataset)
    after = contents(fit.save(old_folder.with_name("again")))
    assert after.keys() >= before.keys()
    assert json.loads(after["participants.json"]) == json.loads(before["participants.json"])
    for new, old in zip(*(json.loads(files["curves.json"])["curves"] for files in (after, before)), strict=True):
        assert new == old | {"few_buyers": [share > 0.9 for share in old["stopped"]["median"]]}
    unknown = {"condition": None, "task_left_out": None}
    assert json.loads(after["left_out.json"]) == [unknown | each for each in json.loads(before["left_out.json"])]


def test_later_formats_and_damaged_folders_are_refused(old_folder):
    with np.load(old_folder / "posterior.npz") as stored:
        header = json.loads(stored["header"].tobytes()) | {"format": upgrades.POSTERIOR_FORMAT + 1}
        np.savez(later := io.BytesIO(), **{**stored, "header": np.frombuffer(json.dumps(header).encode(), np.uint8)})
    (old_folder / "posterior.npz").write_bytes(later.getvalue())
    assert "posterior has format" in command("ask", old_folder, "forest", "name=omax").stderr
    result = json.loads((old_folder / "result.json").read_text())
    result["versions"]["result_format"] = str(upgrades.RESULT_FORMAT + 1)
    for text, message in {json.dumps(result): "result has format", "{": "damaged", "[]": "damaged"}.items():
        (old_folder / "result.json").write_text(text)
        with pytest.raises(demandpool.DemandpoolError, match=message):
            demandpool.load(old_folder)


def test_a_result_takes_each_step_after_its_own_format_once(monkeypatch):
    steps = [lambda result, at=at: result["steps"].append(at) for at in (1, 2)]
    monkeypatch.setattr(upgrades, "RESULT_STEPS", steps)
    monkeypatch.setattr(upgrades, "RESULT_FORMAT", 3)
    for release, expected in {"0.1.0": [1, 2], "0.2.0": [2]}.items():
        stored = {"versions": {"demandpool": release}, "steps": []}
        assert (upgrades.upgrade_result(upgrades.upgrade_result(stored))["steps"], stored["steps"]) == (expected, [])


@pytest.mark.filterwarnings("ignore::demandpool.UnconvergedWarning")
def test_a_frame_is_scored_as_its_people_are_and_a_fit_equals_itself(old_folder):
    fit = demandpool.load(old_folder, allow_unconverged=True)
    answers = pd.read_csv(EXAMPLE).query("study == 'clinic'").query("id == id.min()")
    person = {"study": "clinic", "prices": answers["price"], "quantities": answers["consumption"]}
    expected = fit.score([person | {"covariates": {"male": answers["male"].max()}}])["omax_median"].item()
    for given in (answers, demandpool.read(answers)):
        assert fit.score(given, prices=[1])["omax_median"].item() == pytest.approx(expected)
    assert "differ by 0.0" in demandpool.compare(fit, fit).attrs["statements"][0]


def test_slips_are_refused_and_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    data = demandpool.read(EXAMPLE)
    fit = demandpool.fit(data, kind="classic", progress=False)
    assert fit.save_tables("~/tables.xlsx") == tmp_path / "tables.xlsx"
    for message, slip in {
        "read already": lambda: demandpool.fit(data, {"missing": [99]}),
        "is a list": lambda: demandpool.compare([fit, fit]),
        "not a Series": lambda: demandpool.read(pd.Series([1])),
        "Invalid JSON": lambda: demandpool.simulate(EXAMPLE),
        "in its tables": fit.indices,
    }.items():
        with pytest.raises(demandpool.DemandpoolError, match=message):
            slip()
