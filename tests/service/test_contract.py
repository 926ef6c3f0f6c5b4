"""The published API document, the schema, and who may call what."""

import re

import pytest
import yaml
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from api.app import create_app
from db.tables import metadata
from tests.service.harness import Client
from tests.support import ROOT

DOCUMENT = (ROOT / "openapi.yaml").read_text()
PATHS = yaml.safe_load(DOCUMENT)["paths"]
ROUTES = [(method, path) for path, item in PATHS.items() for method in item if path not in ("/health", "/health/live")]


def test_openapi_yaml_is_the_apps():
    document = create_app().openapi()
    assert yaml.safe_load(DOCUMENT) == document, "run `make openapi`"
    assert set(re.findall(r"#/components/schemas/([\w-]+)", DOCUMENT)) <= document["components"]["schemas"].keys()


def test_migrations_give_the_declared_schema(database):
    assert compare_metadata(MigrationContext.configure(database), metadata) == []
    assert [table.name for table in metadata.sorted_tables if "lab_id" not in table.c] == ["labs"]


@pytest.fixture(scope="module")
def call(client, example, finished):
    """Make a route's request so that, with the right key, it would reach this lab's things."""
    spare, fit = client.key("full"), finished["id"]
    client.put("/v1/mappings/saved", json={}).raise_for_status()
    names = {"dataset_id": example, "fit_id": fit, "job_id": fit, "key_id": spare["id"], "name": "saved"}
    names |= {"lab_name": "other", "figure": "consumption", "table": "indices"}
    person = {"prices": [0, 1], "quantities": [5, 0], "covariates": {"male": 1}}
    requests = {
        "create_fit": {"json": {"datasets": [example]}},
        "compare_fits": {"params": {"fit": [fit, fit]}},
        "delete_participant": {"params": {"id": "1", "study": "campus"}},
        "read_forest": {"params": {"name": "omax"}},
        "read_contrast": {"params": {"name": "omax", "versus_study": "campus"}},
        "read_groups": {"params": {"by": "male"}},
        "read_scenarios": {"params": {"from_price": 0, "to_price": 1}},
        "score": {"json": {"people": [person]}},
    }

    def call(caller, method, path):
        return caller.request(method, path.format(**names), **requests.get(PATHS[path][method]["operationId"], {}))

    yield call
    client.delete("/v1/mappings/saved")


@pytest.fixture(scope="module")
def revoked(service, client):
    key = client.key("full")
    with Client(service.port, key["key"]) as opened:
        assert opened.get("/v1/fits").is_success
        client.delete(f"/v1/keys/{key['id']}").raise_for_status()
        yield opened


@pytest.mark.parametrize(("method", "path"), ROUTES)
def test_every_route_with_every_kind_of_key(
    method, path, call, service, revoked, dashboard, other_lab, example, finished
):
    with Client(service.port) as nobody:
        del nobody.headers["Authorization"]
        assert (call(nobody, method, path).status_code, call(revoked, method, path).status_code) == (401, 401)

    aggregate = method == "get" and not re.search("participants|keys|mappings", path)
    assert call(dashboard, method, path).status_code == (200 if aggregate or path.endswith("scores") else 403)

    answer = call(other_lab, method, path)
    assert example not in answer.text or answer.status_code == 422
    assert finished["id"] not in answer.text
    if method == "get" and "{" not in path and path != "/v1/comparisons":
        assert (answer.status_code, "default" in answer.text) == (200, False)
    else:
        assert answer.status_code == (
            404 if method == "get" or ("{" in path and path != "/v1/mappings/{name}") or method == "delete" else 422
        )
