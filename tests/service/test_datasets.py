import json
from uuid import UUID

import pytest
from polars.testing import assert_frame_equal
from sqlalchemy import text

from db import datasets
from tests.intake.test_lab_files import FILES, READ
from tests.intake.test_layouts import QUALTRICS, WIDE, as_text, as_xlsx
from tests.support import dataset

ROWS = [{"id": "007", "price": price, "quantity": 9 - price} for price in (0, 1, 2)]
CSV = "id,price,quantity\n007,0,9\n007,1,8\n007,2,7\n"


def test_json_body_and_form_give_the_same_dataset(client):
    answers = [
        client.post("/v1/datasets", json={"name": "pilot", "rows": ROWS}),
        client.post(
            "/v1/datasets?name=pilot", content=CSV, headers={"Content-Type": "application/x-www-form-urlencoded"}
        ),
        client.post("/v1/datasets", files={"file": ("pilot.csv", CSV)}),
    ]
    assert [answer.status_code for answer in answers] == [201] * 3
    assert len({client.get(answer.headers["Location"]).json()["digest"] for answer in answers}) == 1
    assert "007" not in json.dumps(answers[0].json()["report"])
    (person,) = client.get(f"{answers[0].headers['Location']}/participants").json()["items"]
    assert (person["study"], person["id"], person["omax"]) == ("pilot", "007", 14)


def test_a_stored_dataset_loads_whole(client, database):
    content = 'id,visit,"a ""b"" \\ c",*,0,0.1,1e-7\n\\N,1,"x\ty",1e-3,3,,0.30000000000000004\n'
    content += "\\N,2,é,,4,1,0\nb,1,,5,1e11,2,1\n"
    stored = client.upload(content)
    (loaded,) = datasets.load(database, 1, [database.scalar(text("SELECT CAST(:id AS uuid)"), {"id": stored})])
    original = dataset(content)
    assert_frame_equal(loaded.series, original.series, check_exact=True)
    assert (loaded.digest(), loaded.conditions) == (original.digest(), ["visit"])


def test_dry_run_stores_nothing(client):
    before = client.get("/v1/datasets").json()
    answer = client.post("/v1/datasets?dry_run=true", content=as_xlsx(Data=WIDE))
    assert (answer.status_code, answer.json()["id"], answer.json()["report"]["read"]["layout"]) == (200, None, "wide")
    assert client.get("/v1/datasets").json() == before


def test_identifiers_never_reach_the_database(client, database):
    client.upload(as_text(QUALTRICS))
    stored = " ".join(database.scalars(text("SELECT d::text FROM datasets d UNION ALL SELECT s::text FROM series s")))
    assert "R_1" in stored
    assert not [secret for secret in ("192.0.2", "example.org", "Ann", "44.97", "friends", "A1B2") if secret in stored]


def test_saved_mappings(client):
    content = "who,q1,q2\na,5,-9\n"
    assert client.put("/v1/mappings/mine", json={"id": "who", "prices": [0, 1]}).status_code == 200
    assert [each["name"] for each in client.get("/v1/mappings").json()["items"]] == ["mine"]
    form = client.post(
        "/v1/datasets?saved_mapping=mine", files={"file": content}, data={"mapping": '{"missing": [-9]}'}
    )
    assert form.json()["report"]["studies"][0]["blanks"] == 1
    assert client.delete("/v1/mappings/mine").status_code == 204
    assert client.get("/v1/mappings/mine").status_code == 404
    assert client.post("/v1/datasets?saved_mapping=mine", content=content).json()["field"] == "saved_mapping"


def test_pages_cover_everything_once(client, example):
    seen, params = [], {"limit": 128}
    while True:
        page = client.get(f"/v1/datasets/{example}/participants", params=params).json()
        seen += [(person["study"], person["id"]) for person in page["items"]]
        if page["next"] is None:
            break
        params["after"] = page["next"]
    assert len(seen) == len(set(seen)) == 300
    older, newer = client.upload(CSV), client.upload(CSV)
    first = client.get("/v1/datasets?limit=1").json()
    client.delete(f"/v1/datasets/{newer}")
    second = client.get("/v1/datasets", params={"limit": 1, "after": first["next"]}).json()
    assert [page["items"][0]["id"] for page in (first, second)] == [newer, older]


@pytest.mark.parametrize(
    ("request_parts", "status", "place"),
    [
        ({"content": CSV.replace(",8", ",ten")}, 422, {"row": 3, "column": "quantity"}),
        ({"json": {"rows": [*ROWS, {"id": 1, "price": 0, "quantity": -1}]}}, 422, {"row": 4, "column": "quantity"}),
        ({"content": CSV, "params": {"mapping": '{"prize": "x"}'}}, 422, {"field": "mapping.prize"}),
        ({"content": CSV, "params": {"dryrun": "true"}}, 422, {"field": "dryrun"}),
        ({"content": CSV, "params": {"name": "a\0"}}, 422, {"field": "name"}),
        ({"files": {"upload": CSV}}, 422, {"field": "file"}),
        ({"content": "id," + "x," * 3000}, 413, {}),
    ],
)
def test_errors_are_problems_that_name_the_place(client, request_parts, status, place):
    answer = client.post("/v1/datasets", **request_parts)
    assert (answer.status_code, answer.headers["Content-Type"]) == (status, "application/problem+json")
    assert {name: value for name, value in answer.json().items() if name in ("row", "column", "field")} == place


def send(client, name, mapping):
    return client.post(
        "/v1/datasets", params={"mapping": json.dumps(mapping)}, files={"file": (name, (FILES / name).read_bytes())}
    )


@pytest.mark.parametrize(("name", "mapping"), [case[:2] for case in READ])
def test_labs_files_are_stored_as_the_library_reads_them(client, database, name, mapping):
    (loaded,) = datasets.load(database, 1, [UUID(send(client, name, mapping).json()["id"])])
    original = dataset(FILES / name, name.removesuffix(".csv"), **mapping)
    assert (loaded.digest(), loaded.set_aside) == (original.digest(), original.set_aside)


def test_the_same_file_sent_twice_is_pointed_out(client):
    content = "id,0,1\na,71,3\n"
    first = client.post("/v1/datasets?name=one", content=content).json()
    assert first["report"]["warnings"] == []
    assert first["id"] in client.post("/v1/datasets?name=two", content=content).json()["report"]["warnings"][0]
    assert client.post("/v1/datasets", content=content.replace("71", "72")).json()["report"]["warnings"] == []


def test_a_borrower_sees_no_covariates_values(client, other_lab):
    lent = client.upload("id,age,0,1\n" + "".join(f"p{n},{20 + n},9,{n % 5}\n" for n in range(12)))
    client.put(f"/v1/datasets/{lent}/shares/other").raise_for_status()
    assert client.read(f"/v1/datasets/{lent}")["report"]["covariates"][0]["highest"] == 31
    assert other_lab.read(f"/v1/datasets/{lent}")["report"]["covariates"] == []
    client.delete(f"/v1/datasets/{lent}")
