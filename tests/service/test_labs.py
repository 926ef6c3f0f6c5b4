"""Keys, lending, withdrawal, retries and limits."""

import json
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

import httpx
import polars as pl
import pytest
from sqlalchemy import text

from db.tables import metadata
from demandpool.cli.processes import free_port, running
from tests.service.harness import KEY, LONG_SPEC, Client, environment, eventually
from tests.support import DEMANDPOOL, EXAMPLE, command, find

DATA = pl.read_csv(EXAMPLE)


def everything(database):
    tables = (text(f"SELECT string_agg(t::text, '') FROM {table.name} t") for table in metadata.sorted_tables)
    return "".join(database.scalar(query) or "" for query in tables)


def test_keys_from_the_command_line_are_stored_hashed_and_revoked_at_once(service, addresses, database, finished):
    def keys(*arguments):
        return command("keys", *arguments, env=environment(**addresses), check=True).stdout

    key = keys("--add", "wall display").strip()
    assert key not in everything(database)
    with Client(service.port, key) as display:
        assert (display.get(finished["result"]).status_code, display.get("/v1/keys").status_code) == (200, 403)
        keys("--revoke", re.search(r"(\S+) +wall display", keys())[1])
        assert display.get(finished["result"]).status_code == 401
    assert re.search("wall display.*revoked", keys())


def test_a_lent_dataset_is_pooled_and_its_rows_stay_hidden(client, other_lab):
    lent = client.upload(DATA.filter(study="campus").with_columns(age=pl.col("id")).write_csv().encode())
    own = other_lab.upload(DATA.filter(study="clinic").with_columns(age=pl.col("id")).write_csv().encode())

    def pooled(**spec):
        return other_lab.post("/v1/fits", json={"datasets": [lent, own], "spec": spec}, headers={"Prefer": "wait=300"})

    assert pooled().status_code == 422
    client.put(f"/v1/datasets/{lent}/shares/other").raise_for_status()
    assert client.get(f"/v1/datasets/{lent}").json()["shared_with"] == ["other"]
    assert other_lab.get(f"/v1/datasets/{lent}").json()["lent_by"] == "default"
    job = pooled().json()
    assert other_lab.get(job["result"]).json()["ledger"]["used"]["participants"] == 150
    for route in ("participants?limit=1000", "participants?format=csv", "participants/left-out?limit=1000"):
        rows = other_lab.get(f"{job['result']}/{route}").text
        assert ("clinic" in rows, "campus" in rows) == (True, False)
    for method, route in [
        ("get", "/participants"),
        ("delete", "/participants?id=1"),
        ("delete", ""),
        ("put", "/shares/other"),
    ]:
        assert other_lab.request(method, f"/v1/datasets/{lent}{route}").status_code == 404
    singling_out = [{"where": {"age": 7}}, {"covariates": [{"name": "age", "when": 7}]}, {"kind": "classic"}]
    thresholds = [{"name": test, "column": "age", "when": {test: 40}} for test in ("at_most", "below")]
    singling_out += [{"kind": "two_step", "covariates": thresholds}, {"covariates": [{"name": "age", "when": "?"}]}]
    answers = [pooled(**spec) for spec in singling_out]
    assert [each.status_code for each in answers] == [422] * 5
    assert answers[1].text == answers[-1].text

    waiting = other_lab.post("/v1/fits", json={"datasets": [lent], "spec": LONG_SPEC}).json()
    client.delete(f"/v1/datasets/{lent}/shares/other").raise_for_status()
    assert (other_lab.job(waiting)["status"], pooled(seed=2).status_code) == ("cancelled", 422)
    assert other_lab.get(job["result"]).is_success
    other_lab.delete(f"/v1/datasets/{own}").raise_for_status()


def test_one_who_withdraws_leaves_no_trace(client, database):
    marked = (pl.col("study") == "campus") & (pl.col("id") == 1)
    data = DATA.with_columns(
        id=pl.when(marked).then(pl.lit("with/drew")).otherwise("id"),
        consumption=pl.when(marked, pl.col("price") == 0).then(31.41592).otherwise("consumption"),
    )
    dataset = client.upload(data.write_csv().encode())
    done, waiting = client.submit(dataset, wait=60, kind="classic"), client.submit(dataset, **LONG_SPEC)
    address = f"/v1/datasets/{dataset}/participants"
    assert all(trace in everything(database) for trace in ("with/drew", "31.41592"))
    assert client.delete(address, params={"id": "2"}).json()["field"] == "study"
    client.delete(address, params={"id": "with/drew"}).raise_for_status()

    assert not any(trace in everything(database) for trace in ("with/drew", "31.41592"))
    assert [(job["status"], job["data_deleted"]) for job in map(client.job, (done, waiting))] == [
        ("succeeded", True), ("cancelled", True)
    ]  # fmt: skip
    stored = client.get(f"/v1/datasets/{dataset}").json()
    assert find(stored["report"]["studies"], study="campus")["participants"] == 79
    never_sent = client.upload(data.filter(pl.col("id") != "with/drew").write_csv().encode())
    assert stored["digest"] == client.get(f"/v1/datasets/{never_sent}").json()["digest"]
    again = client.submit(dataset, wait=60, kind="classic")
    assert client.get(again["result"]).json()["ledger"]["sent"]["participants"] == 299


def test_retries_and_identical_fits_make_nothing_new(client):
    def post(route, key, **body):
        return client.post(route, headers={"Idempotency-Key": key} if key else {}, **body)

    with ThreadPoolExecutor(4) as threads:
        (dataset,) = set(
            threads.map(lambda _: post("/v1/datasets", "a", content=EXAMPLE.read_bytes()).json()["id"], range(4))
        )
        wanted = {"datasets": [dataset], "spec": LONG_SPEC}
        (job,) = set(threads.map(lambda key: post("/v1/fits", key, json=wanted).json()["id"], ["b", "b", "c", None]))
    assert post("/v1/fits", "b", json={"datasets": [dataset]}).json()["field"] == "Idempotency-Key"
    client.post(f"/v1/jobs/{job}/cancel")
    assert post("/v1/fits", "b", json=wanted).json()["id"] == job
    assert post("/v1/fits", None, json=wanted).json()["id"] != job
    assert [post("/v1/keys", "d", json={"name": "once"}).status_code for _ in range(2)] == [201, 409]
    client.delete(f"/v1/datasets/{dataset}")


def test_etags(client, finished):
    for route in ("", "/curves", "/curves?prices=1"):
        first = client.get(finished["result"] + route)
        again = client.get(finished["result"] + route, headers={"If-None-Match": first.headers["ETag"]})
        assert (again.status_code, again.content) == (304, b"")
    assert client.get(f"{finished['result']}/participants").headers["Cache-Control"] == "no-store"


def test_cors_and_limits_as_an_operator_sets_them(client, addresses, example):
    def allowed(caller, origin):
        asking = {
            "Origin": origin,
            "Access-Control-Request-Method": "GET",
            "Access-Control-Request-Headers": "authorization",
        }
        return "Access-Control-Allow-Origin" in caller.options("/v1/fits", headers=asking).headers

    assert not allowed(client, "https://lab.example")
    assert (
        client.post("/v1/fits", content=b" " * 6_000_000, headers={"Content-Type": "application/json"}).status_code
        == 413
    )
    settings = {"CORS_ORIGINS": "https://lab.example/", "QUEUED_JOBS": "1", "READS_PER_MINUTE": "3"}
    variables, port = (
        environment(**addresses, **{f"DEMANDPOOL_{name}": value for name, value in settings.items()}),
        free_port(),
    )
    with (
        running([*DEMANDPOOL, "api", f"--port={port}"], env=variables, stderr=subprocess.DEVNULL),
        Client(port) as strict,
    ):
        eventually(strict.is_healthy)
        assert (allowed(strict, "https://lab.example"), allowed(strict, "https://else.example")) == (True, False)
        job = strict.submit(example, **LONG_SPEC)
        with pytest.raises(httpx.HTTPStatusError, match="429"):
            strict.submit(example, seed=2, **LONG_SPEC)
        strict.post(f"/v1/jobs/{job['id']}/cancel").raise_for_status()
        answers = [strict.get("/v1/fits") for _ in range(8)]
    assert answers[0].is_success
    assert all(0 < int(each.headers["Retry-After"]) <= 60 for each in answers if each.status_code == 429)
    assert sum(each.status_code == 429 for each in answers) >= 2  # a new minute may have begun among them


def test_logs_and_metrics_follow_a_job_and_give_nothing_away(client, service, database, finished):
    broken = client.submit(client.upload(name="private-name"), wait=60, kind="classic")
    versions = client.get(finished["result"]).json()["versions"]
    database.execute(
        text("UPDATE results SET document = CAST(:document AS json) WHERE job_id = :id"),
        broken | {"document": json.dumps({"kind": "demand", "spec": "private-answer", "versions": versions})},
    )
    failed = client.get(f"{broken['result']}/figures/stopped", params={"study": "private-study"})
    client.get(f"{broken['result']}/participants", params={"id": "private-id"})
    assert (failed.status_code, "private" in failed.text) == (500, False)
    client.delete(broken["result"])

    logged = [line for line in service.log.read_text().splitlines() if line.startswith("{")]
    lines = [json.loads(line) for line in logged]
    assert [line["message"] for line in lines if line.get("job") == finished["id"]].count("Job succeeded") == 1
    error = next(line for line in lines if line.get("request") == failed.headers["X-Request-ID"])
    assert (error["error"], error["at"].split(":")[0]) == ("ValidationError", "demandpool.finished")
    assert not re.search(rf"private-|{KEY}|Traceback|\.py", "".join(logged))
    assert "Traceback" not in service.log.read_text()
    metrics = client.get("/metrics").text
    assert re.search(r'demandpool_jobs{status="succeeded"} [1-9]', metrics)
    assert 'route="/v1/fits/{fit_id}/figures/{figure}",status="500"' in metrics
