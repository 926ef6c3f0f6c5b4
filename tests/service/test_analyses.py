"""Questions, people and the other kinds of fit, over HTTP and from the command line alike."""

import io
import json

import polars as pl
import pytest

from tests.support import EXAMPLE, ROOT, command, find

SEIZURES = ROOT / "examples" / "seizures.csv"
PERSON = {"id": "new", "prices": [0, 0.1, 1, 2], "quantities": [20, 18, 6, 0], "covariates": {"male": 1}}
QUESTIONS = {
    "curves": {"study": "clinic", "prices": "0,1"},
    "indices": {"level": "population", "covariate": "male:1"},
    "forest": {"name": "omax"},
    "contrast": {"name": "stopped", "prices": "0.5,1", "covariate": "male:1", "versus_covariate": "male:0"},
    "scenarios": {"from_price": 0.5, "to_price": 1, "cut": 0.5, "by": "male"},
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    out = tmp_path_factory.mktemp("fit")
    shown = command("fit", EXAMPLE, "--spec", '{"covariates": ["male"]}', "--out", out, check=True).stdout
    assert all(words in shown for words in ("Heterogeneity", "agree with the model", "log predictive density"))
    return out


@pytest.mark.parametrize("question", QUESTIONS)
def test_both_interfaces_give_one_answer(client, finished, folder, question):
    fields = [f"{name}={value}" for name, value in QUESTIONS[question].items()]
    served = client.get(f"{finished['result']}/{question}", params=QUESTIONS[question]).raise_for_status().json()
    assert json.loads(command("ask", folder, question, *fields, "--json").stdout) == served
    assert " to " in command("ask", folder, question, *fields, check=True).stdout


def test_comparing(client, example, finished, folder):
    plain = client.submit(example, wait=300)
    ranking = client.get("/v1/comparisons", params={"fit": [plain["id"], finished["id"]]}).json()
    assert [each["covariates"] for each in ranking["fits"]] == [["male"], []]
    printed = json.loads(command("compare", folder, folder, "--json").stdout)
    assert (printed["fits"][0]["loo"], printed["fits"][1]["se_difference"]) == (ranking["fits"][0]["loo"], 0)
    assert "do not clearly tell" in command("compare", folder, folder).stdout


def test_participants_and_scores(client, dashboard, finished, folder, tmp_path):
    route = f"{finished['result']}/participants"
    first = client.get(route, params={"limit": 200}).json()
    everyone = first["items"] + client.get(route, params={"limit": 200, "after": first["next"]}).json()["items"]
    csv = client.get(route, params={"format": "csv"}).content
    assert csv == (folder / "participants.csv").read_bytes()
    assert pl.read_csv(io.BytesIO(csv))["omax_median"].to_list() == [each["omax"]["median"] for each in everyone]
    (one,) = client.get(route, params={"study": "clinic", "id": "7", "prices": "0,1"}).json()["items"]
    assert one["curves"]["consumption"]["median"][0] == pytest.approx(one["intensity"]["median"], rel=1e-3)

    (scored,) = dashboard.post(f"{finished['result']}/scores", json={"people": [PERSON]}).json()["scores"]
    assert scored["study"] is None
    assert 1 < scored["breakpoint"]["lower"] < scored["breakpoint"]["upper"] < 2
    (tmp_path / "new.csv").write_text("id,male,0,0.1,1,2\nnew,1,20,18,6,0\n")
    printed = json.loads(command("score", folder, tmp_path / "new.csv", "--json").stdout)["scores"][0]
    assert {name: printed[name] for name in scored} == scored
    assert "new study" in command("score", folder, tmp_path / "new.csv").stdout


def test_classic_fits_keep_people_out_of_the_result_and_text_as_text(client, tmp_path):
    file = tmp_path / "few.csv"
    file.write_text("id,0,1,2,4,8\n=1+1,10,8,5,2,1\nb,6,5,5,1,0\nc,4,4,4,4,4\n")
    job = client.submit(client.upload(file, name="few"), wait=60, kind="classic")
    assert "=1+1" not in client.get(job["result"]).text
    people = client.get(f"{job['result']}/participants").json()["items"]
    assert people == json.loads(command("fit", file, "--spec", '{"kind": "classic"}', "--json").stdout)["participants"]
    assert '"\'=1+1"' in client.get(f"{job['result']}/participants?format=csv").text
    assert "flat or rises" in command("fit", file, "--spec", '{"kind": "classic"}').stdout
    assert client.get(f"{job['result']}/curves").status_code == 404


@pytest.mark.parametrize(("kind", "words"), [("two_step", "Shrinkage"), ("sensitivity", "Without study 'clinic'")])
def test_refits_fan_out(client, example, kind, words):
    spec = {"kind": kind, "where": {"study": ["clinic", "online"]}, "knots": []}
    result = client.get(client.submit(example, wait=300, **spec)["result"]).raise_for_status().json()
    assert find(result["parameters"], name="log_q0", study=None)["median"] == pytest.approx(3, abs=0.3)
    assert words in command("fit", EXAMPLE, "--spec", json.dumps(spec), check=True).stdout


def test_the_combined_model_from_table_to_prediction_and_withdrawal(client, dashboard, example, tmp_path):
    spec = {"kind": "combined", "family": "poisson", "outcome": "seizures", "fixed": ["week"]}
    assert client.post("/v1/fits", json={"datasets": [example], "spec": spec}).status_code == 422
    table = client.upload(SEIZURES, kind="table", name="seizures")
    assert client.post("/v1/fits", json={"datasets": [table]}).status_code == 422
    job = client.submit(table, wait=120, **spec)
    printed = json.loads(command("fit", SEIZURES, "--spec", json.dumps(spec), "--json", "--out", tmp_path).stdout)
    subjects = client.get(f"{job['result']}/participants?limit=1000").json()["items"]
    assert printed.pop("participants") == subjects
    assert printed == client.get(job["result"]).json()
    assert "week" in command("fit", SEIZURES, "--spec", json.dumps(spec), check=True).stdout
    assert "(intercept)" in command("score", tmp_path, SEIZURES, check=True).stdout.lower()

    who, column = subjects[0]["id"], printed["spec"]["subject"]
    asked = {"future": [{column: who, "week": 20}]}

    def rows_observed():
        return client.post(f"{job['result']}/scores", json=asked).json()["predictions"][0]["rows_observed"]

    assert rows_observed() == len(subjects[0]["observations"])
    assert dashboard.post(f"{job['result']}/scores", json=asked).status_code == 403
    client.delete(f"/v1/datasets/{table}/participants", params={"id": who}).raise_for_status()
    assert rows_observed() == 0
    assert client.get(f"{job['result']}/participants?limit=1000").json()["items"] == subjects[1:]
    assert client.get(f"/v1/datasets/{table}").json()["report"]["participants"] == len(subjects) - 1
