"""Simulation studies and the published preset, through the service."""

import json
import signal
from contextlib import ExitStack

from sqlalchemy import text

from db.connection import connect
from demandpool.cli.private_servers import private_postgres, private_redis
from demandpool.cli.processes import free_port, running
from tests.service.harness import KEY, Client, chains, environment, eventually
from tests.support import DEMANDPOOL, ROOT, command, find

SPEC = json.loads((ROOT / "examples" / "power.json").read_text()) | {"replicates": 6}


def test_a_study_spreads_over_the_workers_survives_losing_one_and_equals_the_commands(tmp_path):
    with ExitStack() as stack:
        database, port = stack.enter_context(private_postgres(tmp_path)), free_port()
        variables = environment(
            DEMANDPOOL_DATABASE_URL=database,
            DEMANDPOOL_REDIS_URL=stack.enter_context(private_redis(tmp_path)),
            DEMANDPOOL_API_KEY=KEY,
            TMPDIR=str(tmp_path),
        )
        stack.enter_context(running([*DEMANDPOOL, "api", f"--port={port}"], env=variables))
        workers = [
            stack.enter_context(running([*DEMANDPOOL, "worker", "--slots=1"], signal.SIGQUIT, env=variables))
            for _ in "ab"
        ]
        client = stack.enter_context(Client(port))
        eventually(client.is_healthy)
        job = client.post("/v1/fits", json={"spec": SPEC}).raise_for_status().json()
        eventually(lambda: all(chains(worker) for worker in workers), seconds=120)
        workers[0].kill()
        engine = connect(database)
        stack.callback(engine.dispose)
        with engine.connect() as connection:
            eventually(lambda: connection.scalar(text("SELECT max(lost_workers) FROM jobs")), seconds=120)
        job = client.job(job, wait=300)
        assert job["status"] == "succeeded"
        result = client.get(job["result"]).json()
        assert client.get(f"{job['result']}/curves").status_code == 404

    assert result["replicates"] == {"converged": 6, "unconverged": 0, "failed": 0, "sampled_directly": 0}
    effect = find(result["performance"], name="gamma_x")
    assert abs(effect["bias"]["value"]) < 4 * effect["posterior_sd"]["value"] / 6**0.5
    assert (effect["true"], effect["power"] is None) == (-0.2, False)
    assert result == json.loads(command("replicate", "--spec", json.dumps(SPEC), "--json").stdout)


def test_only_a_demand_fit_takes_datasets(client, example):
    for body in ({"spec": SPEC, "datasets": [example]}, {"spec": {}}):
        assert client.post("/v1/fits", json=body).json()["field"] == "datasets"


def test_a_published_fits_stopping_curve_names_its_price_list(client, example):
    job = client.submit(example, wait=600, preset="published", covariates=["male"])

    def at_one_dollar(**params):
        asked = {"level": "population", "prices": "1"} | params
        (found,) = client.get(f"{job['result']}/curves", params=asked).raise_for_status().json()["curves"]
        return found["setting"]["price_list"], found["stopped"]["median"][0]

    (usual, many), (short, few) = at_one_dollar(), at_one_dollar(price_list="1,0")
    assert (usual, short) == ([0, 0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 1, 2, 5], [0, 1])
    assert few < many
    assert client.get(f"{job['result']}/draws").status_code == 200
