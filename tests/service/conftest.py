import pytest

from cli.private_servers import private_postgres, private_redis
from db.connection import connect
from tests.service.harness import KEY, Client, serving


@pytest.fixture(scope="package")
def addresses(tmp_path_factory):
    folder = tmp_path_factory.mktemp("servers")
    with private_postgres(folder) as database, private_redis(folder) as queue:
        yield {"DEMANDPOOL_DATABASE_URL": database, "DEMANDPOOL_REDIS_URL": queue}


@pytest.fixture(scope="package")
def service(tmp_path_factory, addresses):
    with serving(tmp_path_factory.mktemp("service") / "data", DEMANDPOOL_API_KEY=KEY, **addresses) as started:
        yield started


@pytest.fixture(scope="package")
def client(service):
    with Client(service.port) as opened:
        yield opened


@pytest.fixture(scope="package")
def database(addresses, service):
    engine = connect(addresses["DEMANDPOOL_DATABASE_URL"])
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        yield connection
    engine.dispose()


@pytest.fixture(scope="package")
def example(client):
    return client.upload()


@pytest.fixture(scope="package")
def finished(client, example):
    job = client.submit(example, wait=300, covariates=["male"])
    assert job["status"] == "succeeded", job
    return job
