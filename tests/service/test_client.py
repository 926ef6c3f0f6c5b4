"""The Python client, against the real service."""

import subprocess
import sys

import pandas as pd
import polars as pl
import pytest

from demandpool_client import Client, DemandpoolError
from tests.service.harness import KEY, LONG_SPEC, environment
from tests.support import EXAMPLE, ROOT, blocks

RUNNERS = {"python": [sys.executable], "sh": ["bash", "-e"], "r": ["Rscript"]}


@pytest.fixture(scope="module")
def lab(service):
    with Client(f"http://127.0.0.1:{service.port}/", KEY) as opened:
        yield opened


def test_files_and_frames_give_the_same_data(lab, client):
    long = pd.read_csv(EXAMPLE).query("study == 'clinic'")
    wide = long.pivot(index=["study", "id", "male"], columns="price", values="consumption")
    stored = [lab.upload(frame) for frame in (long, wide, pl.read_csv(EXAMPLE).filter(study="clinic"))]
    assert len({client.get(f"/v1/datasets/{each.id}").json()["digest"] for each in stored}) == 1
    assert stored[1].studies["participants"].tolist() == [70]
    lab.delete(stored[0])
    assert client.get(f"/v1/datasets/{stored[0].id}").status_code == 404


def test_frames_hold_what_the_api_answers(lab, client, example, finished, capsys):
    fit = lab.fit(example, covariates=["male"])
    assert (fit.id, "100% succeeded" in capsys.readouterr().err) == (finished["id"], True)
    curves = fit.curves(study="clinic", prices=[0, 9], covariates={"male": 1}).query("curve == 'stopped'")
    (served,) = client.get(f"{finished['result']}/curves?study=clinic&prices=0,9&covariate=male:1").json()["curves"]
    assert (curves["upper"].tolist(), curves["beyond_prices"].tolist()) == (served["stopped"]["upper"], [False, True])
    assert fit.id in lab.fits()["id"].tolist()


@pytest.mark.parametrize(("language", "runner"), RUNNERS.items())
def test_the_manuals_example_runs(language, runner, service, finished, tmp_path):
    (code,) = blocks(ROOT / "docs/client.md", language)
    (tmp_path / "example").write_text(code)
    (tmp_path / "examples").symlink_to(EXAMPLE.parent)
    variables = environment(DEMANDPOOL_URL=f"http://127.0.0.1:{service.port}", DEMANDPOOL_API_KEY=KEY)
    subprocess.run([*runner, "example"], cwd=tmp_path, env=variables, check=True)
    assert (tmp_path / "demand.pdf").read_bytes().startswith(b"%PDF")
    assert "Methods" in (tmp_path / "report.html").read_text()


def test_the_manuals_query_runs(database, finished):
    (query,) = blocks(ROOT / "docs/api.md", "sql")
    assert "campus" in database.exec_driver_sql(query).scalars().all()


def test_a_fit_can_be_left_running_and_cancelled(lab, example):
    fit = lab.fit(example, wait=False, seed=9, **LONG_SPEC)
    with pytest.raises(TimeoutError):
        fit.wait(timeout=0, progress=False)
    fit.cancel()
    with pytest.raises(DemandpoolError, match="cancelled"):
        fit.wait(progress=False)
