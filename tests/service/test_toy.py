"""An analysis that is registered in one file reaches the library, the command, HTTP and the report."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

from demandpool.cli.private_servers import private_postgres, private_redis
from demandpool.cli.processes import free_port, running
from tests.service.harness import KEY, Client, environment, eventually
from tests.support import EXAMPLE, ROOT

TOY = [sys.executable, "-P", str(Path(__file__).with_name("toy.py"))]
MEANS = dict(pl.read_csv(EXAMPLE).filter(price=1).group_by("study").agg(pl.mean("consumption")).rows())


def output(*arguments):
    return subprocess.run(list(map(str, arguments)), stdout=subprocess.PIPE, text=True, check=True, cwd=ROOT).stdout


def values(answer):
    return {row["study"]: row["value"] for row in answer["rows"]}


def test_the_command_the_report_and_the_library(tmp_path):
    assert "Mean answers" in output(*TOY, "fit", EXAMPLE, "--spec", '{"kind": "means", "price": 1}', "--out", tmp_path)
    assert dict(pl.read_csv(tmp_path / "tables/means.csv").rows()) == pytest.approx(MEANS)
    assert "Mean answers" in (tmp_path / "report.html").read_text()
    doubled = json.loads(output(*TOY, "ask", tmp_path, "scaled", "times=2", "--json"))
    assert values(doubled)["clinic"] == pytest.approx(2 * MEANS["clinic"])
    assert "clinic" in output(*TOY, "ask", tmp_path, "scaled", "times=2")
    script = f"""
import demandpool, tests.service.toy
print(demandpool.fit({str(EXAMPLE)!r}, kind="means", price=1).ask("scaled", times=3)["value"].sum())
"""
    assert float(output(sys.executable, "-c", script)) == pytest.approx(3 * sum(MEANS.values()))


def test_over_http(tmp_path):
    port = free_port()
    with private_postgres(tmp_path) as database, private_redis(tmp_path) as queue:
        variables = environment(DEMANDPOOL_DATABASE_URL=database, DEMANDPOOL_REDIS_URL=queue, DEMANDPOOL_API_KEY=KEY)
        with (
            running([*TOY, "api", f"--port={port}"], env=variables),
            running([*TOY, "worker"], signal.SIGQUIT, env=variables),
            Client(port) as client,
        ):
            eventually(client.is_healthy)
            dataset = client.upload()
            refused = client.post("/v1/fits", json={"datasets": [dataset], "spec": {"kind": "means", "price": 77}})
            assert (refused.status_code, refused.json()["field"]) == (422, "spec.price")
            address = client.submit(dataset, wait=300, kind="means", price=1)["result"]
            assert client.read(address)["means"] == pytest.approx(MEANS)
            assert values(client.read(f"{address}/scaled?times=1")) == pytest.approx(MEANS)
            gaps = values(client.read(f"{address}/contrast?baseline=campus"))
            assert gaps["clinic"] == pytest.approx(MEANS["clinic"] - MEANS["campus"])
            asked = ("contrast", "contrast?baseline=campus&name=omax", "curves", "participants", "draws")
            assert [client.get(f"{address}/{each}").status_code for each in asked] == [422, 422, 404, 404, 404]
            assert "Mean answers" in client.get(f"{address}/report").text
            described = client.get("/openapi.json").json()
            assert "/v1/fits/{fit_id}/scaled" in described["paths"]
            assert "MeansSpec" in described["components"]["schemas"]
