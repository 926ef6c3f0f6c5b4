import json
import socket

import arviz
import numpy as np
import polars as pl
import pytest
from sqlalchemy import text

from demandpool.demand.results.schema import DemandResult
from tests.service.harness import KEY, LONG_SPEC, chains, eventually
from tests.support import EXAMPLE, command, find, shared


def curves(client, job, **params):
    return client.get(f"/v1/fits/{job['id']}/curves", params=params).raise_for_status().json()["curves"]


def test_the_result_is_what_the_command_prints(client, finished):
    result = client.get(finished["result"]).json()
    assert DemandResult(**result).diagnostics.converged
    printed = json.loads(command("fit", EXAMPLE, "--spec", '{"covariates": ["male"]}', "--json").stdout)
    assert printed.pop("participants") == client.get(f"{finished['result']}/participants?limit=300").json()["items"]
    assert printed == result
    assert finished["progress"] == {"stage": "succeeded", "percent": 100}


def test_curves_at_every_level(client, finished):
    stored = curves(client, finished)
    assert [each["level"] for each in stored] == ["population", *["study"] * 4, "new_study"]
    assert curves(client, finished, level="", study="", prices="") == stored
    assert curves(client, finished, study="clinic") == [stored[2]]
    (again,) = curves(client, finished, study="clinic", prices=",".join(map(str, stored[2]["prices"])))
    assert again == stored[2]
    population, new_study = (
        np.subtract(each["consumption"]["upper"], each["consumption"]["lower"]) for each in stored[::5]
    )
    assert (new_study > population).all()
    assert curves(client, finished, level="population", prices="0,5,6")[0]["beyond_prices"] == [False, False, True]


def test_indices_at_given_covariates(client, finished):
    def intensity(**params):
        found = client.get(f"{finished['result']}/indices", params={"level": "population", **params}).json()["indices"]
        return find(found, name="intensity")

    effect = find(client.get(finished["result"]).json()["parameters"], name="gamma_x", term="male")["median"]
    men, women = intensity(covariate="male:1"), intensity(covariate="male:0")
    assert np.log(men["median"] / women["median"]) == pytest.approx(effect, abs=0.02)
    assert women["median"] < intensity()["median"] < men["median"]
    assert men["setting"]["given"] == {"male": 1}


def test_draws_open_in_arviz_and_agree_with_the_result(client, finished, tmp_path):
    (tmp_path / "draws.nc").write_bytes(client.get(f"{finished['result']}/draws").content)
    data, result = arviz.from_netcdf(tmp_path / "draws.nc"), client.get(finished["result"]).json()
    draws, clinic = data.posterior, find(result["parameters"], name="log_q0", study="clinic")
    assert float(draws["log_q0_study"].sel(study="clinic").mean()) == pytest.approx(clinic["mean"])
    assert float(arviz.ess(data, var_names=["log_q0_study"])["log_q0_study"].sel(study="clinic")) == pytest.approx(
        clinic["ess_bulk"], rel=0.02
    )
    assert data.sample_stats["diverging"].dtype == bool
    intensity = find(result["indices"], name="intensity", level="population")
    assert np.quantile(np.exp(draws["log_q0"]), [0.025, 0.975]) == pytest.approx(
        [intensity["lower"], intensity["upper"]]
    )


def test_sql_can_query_indices_and_elasticity(client, finished, database):
    def median(table, condition):
        query = f"SELECT median FROM {table} WHERE job_id = :id AND study IS NULL AND {condition}"
        return database.execute(text(query), {"id": finished["id"]}).scalar_one()

    result, (population,) = (
        client.get(finished["result"]).json(),
        curves(client, finished, level="population", prices="1"),
    )
    assert (
        median("index_estimates", "level = 'population' AND name = 'omax'")
        == find(result["indices"], name="omax", level="population")["median"]
    )
    assert median("parameter_estimates", "name = 'delta'") == find(result["parameters"], name="delta")["median"]
    assert [median("curve_points", "level = 'population' AND name = 'elasticity' AND price = 1")] == population[
        "elasticity"
    ]["median"]


def test_the_ledger_by_person_adds_up_to_the_results(client, finished):
    rows = client.get(f"{finished['result']}/participants/left-out?limit=1000").json()["items"]
    ledger = client.get(finished["result"]).json()["ledger"]
    assert sum(row["answers"] for row in rows) == ledger["sent"]["answers"] - ledger["used"]["answers"] > 0


@pytest.mark.parametrize(("name", "covariates"), [("cpt_pooled", []), ("apt_full", ["gender", "age"]), ("apt10", [])])
def test_public_data_converge_with_no_other_settings(client, name, covariates):
    path = shared(f"data/demand/{name}_long.csv")
    job = client.submit(client.upload(path), wait=600, covariates=covariates)
    assert job["status"] == "succeeded"
    population = curves(client, job, level="population")[0]
    assert np.all(np.diff(population["mean_consumption"]["median"]) < 0)
    if name == "apt_full":
        bought = pl.read_csv(path, infer_schema_length=None).filter(pl.col("quantity") > 0)
        last_purchase = bought.group_by("id").agg(pl.max("price"))["price"]
        observed = [1 - (last_purchase >= price).sum() / 1100 for price in population["prices"]]
        assert population["stopped"]["median"] == pytest.approx(observed, abs=0.04)


@pytest.mark.parametrize(
    ("spec", "field"),
    [
        ({"covariates": ["income"]}, "spec.covariates.0"),
        ({"max_prize": 3}, "spec.max_prize"),
        ({"max_price": 0.001}, "datasets"),
        ({"max_price": float("nan")}, "spec.max_price"),
        ({"sampler": {"draws": 10**9}}, "spec.sampler.draws"),
    ],
)
def test_refused_before_queueing(client, example, spec, field):
    before = client.get("/v1/fits").json()["items"]
    body = json.dumps({"datasets": [example], "spec": spec})
    answer = client.post("/v1/fits", content=body, headers={"Content-Type": "application/json"})
    assert (answer.status_code, answer.json()["field"]) == (422, field)
    assert len(client.get("/v1/fits").json()["items"]) == len(before)


@pytest.mark.parametrize(
    "query", ["male=1", "prices=-1", "prices=nan", "prices=a", "level=all", "covariate=male", "study=none"]
)
def test_a_question_that_is_not_understood_gets_no_answer(client, finished, query):
    assert client.get(f"{finished['result']}/curves?{query}").status_code == 422


def test_too_large_a_body_is_refused_before_it_is_sent(service):
    with socket.create_connection(("127.0.0.1", service.port), timeout=10) as connection:
        head = f"POST /v1/datasets HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {KEY}\r\n"
        head += f"Content-Length: {2**31}\r\nConnection: close"
        connection.sendall(f"{head}\r\n\r\n".encode())
        answer = connection.makefile("rb").read().decode()
    assert answer.startswith("HTTP/1.1 413")
    assert "application/problem+json" in answer


def test_unconverged_estimates_are_withheld(client, example):
    job = client.submit(example, wait=300, sampler={"max_draws": 50})
    assert job["status"] == "unconverged"
    for part in ("", "/curves", "/indices", "/draws"):
        refusal = client.get(job["result"] + part)
        assert (refusal.status_code, refusal.json()["diagnostics"]["converged"]) == (409, False)
        assert client.get(job["result"] + part, params={"allow_unconverged": True}).status_code == 200


def test_a_job_that_fails_says_why(client, example):
    job = client.submit(example, wait=300, **LONG_SPEC, deadline_seconds=1)
    assert job["status"] == "failed"
    assert job["error"]["detail"] in client.get(f"/v1/fits/{job['id']}").json()["detail"]
    assert "unexpected" not in job["error"]["detail"]


@pytest.mark.parametrize("how", ["cancel", "delete the fit", "delete the dataset"])
def test_stopping_a_running_fit_ends_its_chains(client, service, database, how):
    dataset = client.upload()
    job = client.submit(dataset, **LONG_SPEC)
    client.wait_until_sampling(job)
    assert 0 < client.job(job)["progress"]["percent"] < 100
    assert client.get(f"/v1/fits/{job['id']}").json()["type"].endswith("result-not-ready")
    eventually(lambda: chains(service.process))
    if how == "cancel":
        assert client.post(f"/v1/jobs/{job['id']}/cancel").json()["status"] == "cancelled"
    elif how == "delete the fit":
        assert client.delete(f"/v1/fits/{job['id']}").status_code == 204
        assert client.get(f"/v1/jobs/{job['id']}").status_code == 404
    else:
        assert client.delete(f"/v1/datasets/{dataset}").status_code == 204
        assert client.job(job)["status"] == "cancelled"
    eventually(lambda: not chains(service.process), seconds=10)
    assert not database.scalar(text("SELECT count(*) FROM jobs WHERE finished_at IS NULL OR parent_id IS NOT NULL"))


def test_deleting_a_dataset_removes_its_people_and_marks_its_fits(client, database):
    def people():
        return [
            database.scalar(text(f"SELECT count(*) FROM {table}")) for table in ("participants", "series", "exclusions")
        ]

    before = people()
    dataset = client.upload("".join(EXAMPLE.read_text().splitlines(keepends=True)[:301]))
    job = client.submit(dataset, wait=300)
    assert np.greater(people(), before).all()
    client.delete(f"/v1/datasets/{dataset}")
    assert people() == before
    assert client.job(job)["data_deleted"]
    assert client.post(f"/v1/jobs/{job['id']}/cancel").json()["status"] == "succeeded"
    assert curves(client, job, level="new_study")[0]["consumption"] is None
    assert client.post("/v1/fits", json={"datasets": [dataset]}).json()["field"] == "datasets.0"
