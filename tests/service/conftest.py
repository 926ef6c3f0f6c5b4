import pytest

from db.connection import connect
from demandpool.cli.private_servers import private_postgres, private_redis
from tests.service.harness import KEY, Client, environment, serving
from tests.support import command


@pytest.fixture(scope="package")
def addresses(tmp_path_factory):
    folder = tmp_path_factory.mktemp("servers")
    with private_postgres(folder) as database, private_redis(folder) as queue:
        yield {"DEMANDPOOL_DATABASE_URL": database, "DEMANDPOOL_REDIS_URL": queue}


@pytest.fixture(scope="package")
def service(tmp_path_factory, addresses):
    settings = {"DEMANDPOOL_API_KEY": KEY, "DEMANDPOOL_LOG_LEVEL": "INFO", "DEMANDPOOL_WRITES_PER_MINUTE": "100000"}
    with serving(tmp_path_factory.mktemp("service") / "data", **settings, **addresses) as started:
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


@pytest.fixture(scope="package")
def other_lab(service, addresses):
    with Client(service.port, command("labs", "--add", "other", env=environment(**addresses)).stdout.strip()) as opened:
        yield opened


@pytest.fixture(scope="package")
def dashboard(service, client):
    with Client(service.port, client.key("dashboard")["key"]) as opened:
        yield opened
