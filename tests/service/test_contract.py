"""The published API document, the schema, and who may call what."""

import hashlib
import re

import pytest
import yaml
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import insert

from api.app import create_app
from db.tables import api_keys, labs, metadata
from tests.service.harness import Client
from tests.support import ROOT

DOCUMENT = (ROOT / "openapi.yaml").read_text()
ROUTES = [
    (method, path) for path, item in yaml.safe_load(DOCUMENT)["paths"].items() for method in item if path != "/health"
]


def test_openapi_yaml_is_the_apps():
    document = create_app().openapi()
    assert yaml.safe_load(DOCUMENT) == document, "run `make openapi`"
    assert set(re.findall(r"#/components/schemas/([\w-]+)", DOCUMENT)) <= document["components"]["schemas"].keys()


def test_migrations_give_the_declared_schema(database):
    assert compare_metadata(MigrationContext.configure(database), metadata) == []
    assert [table.name for table in metadata.sorted_tables if "lab_id" not in table.c] == ["labs"]


@pytest.fixture(scope="module")
def other_lab(service, database):
    lab = database.scalar(insert(labs).values(name="other").returning(labs.c.id))
    digest = hashlib.sha256(b"other").hexdigest()
    database.execute(insert(api_keys).values(lab_id=lab, digest=digest, from_environment=False))
    with Client(service.port, "other") as opened:
        yield opened


@pytest.mark.parametrize(("method", "path"), ROUTES)
def test_every_route_wants_a_key_and_shows_only_that_labs_own(method, path, client, other_lab, example, finished):
    address = path.format(dataset_id=example, fit_id=finished["id"], job_id=finished["id"], name="absent")
    for header in ("", "Bearer wrong"):
        assert client.request(method, address, headers={"Authorization": header}).status_code == 401
    answer = other_lab.request(method, address, json={"datasets": [example]} if path == "/v1/fits" else None)
    if answer.is_success:
        assert answer.json()["items"] == []
    else:
        assert answer.status_code == (404 if "{" in path and method != "put" else 422)
