"""Backups restore whole, also those of earlier releases."""

import gzip
import json
from pathlib import Path

import pytest

from tests.service.harness import Client, environment, serving
from tests.support import command

DUMPS = sorted(Path(__file__).with_name("releases").glob("*.dump"))


def assert_holds(now, then, place):
    """All that was served is served still. There may be more fields."""
    if isinstance(then, dict):
        for name, value in then.items():
            assert_holds(now[name], value, f"{place}.{name}")
    elif isinstance(then, list):
        for index, pair in enumerate(zip(now, then, strict=True)):
            assert_holds(*pair, f"{place}.{index}")
    else:
        assert now == (pytest.approx(then, rel=1e-3, abs=1e-6) if isinstance(then, float) else then), place


@pytest.mark.parametrize("dump", DUMPS, ids=lambda path: path.stem)
def test_a_releases_backup_opens_whole_and_backs_up_again(dump, tmp_path):
    def run(*arguments):
        return command(*arguments, env=environment(), cwd=tmp_path)

    assert run("restore", dump, "--data-dir", "first").returncode == 0
    assert "replaces nothing" in run("restore", dump, "--data-dir", "first").stderr
    assert run("backup", "again.dump", "--data-dir", "first").returncode == 0
    assert (tmp_path / "again.dump").stat().st_mode & 0o077 == 0
    assert run("restore", "again.dump", "--data-dir", "second").returncode == 0
    with serving(tmp_path / "second") as service, Client(service.port) as client:
        served = json.loads(gzip.decompress(dump.with_suffix(".json.gz").read_bytes()))
        for address, answer in served.items():
            assert_holds(client.read(address), answer, address)
        for job in served["/v1/fits"]["items"]:
            client.get(f"{job['result']}/report?allow_unconverged=true").raise_for_status()
            asked = {
                "demand": {"people": [{"prices": [0, 1], "quantities": [9, 3], "covariates": {"male": 0}}]},
                "combined": {"future": [{"week": 3}]},
            }
            if job["kind"] in asked:
                client.post(
                    f"{job['result']}/scores?allow_unconverged=true", json=asked[job["kind"]]
                ).raise_for_status()
        assert (
            client.submit(served["/v1/datasets"]["items"][-1]["id"], 60, kind="classic", k=3)["status"] == "succeeded"
        )
        assert run("backup", "while-serving.dump", "--data-dir", "second").returncode == 0
