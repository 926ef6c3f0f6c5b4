import gzip
import json
import subprocess
import tempfile
from importlib.metadata import version
from pathlib import Path

import polars as pl

from demandpool.cli.private_servers import private_postgres, server_programs
from tests.service.harness import KEY, Client, serving
from tests.support import EXAMPLE, ROOT

HERE, RELEASE = Path(__file__).parent, version("demandpool")
DATA = pl.read_csv(EXAMPLE).filter(pl.col("study").is_in(["clinic", "online"]), pl.col("id") <= 15)
SHORT = {"knots": [], "sampler": {"chains": 2, "draws": 50, "max_draws": 50}}
OF_DEMAND = [
    "",
    "/curves",
    "/curves?prices=0.3&covariate=male:1",
    "/indices",
    "/participants/left-out",
    "/participants",
]


def fill(client):
    """Store one of everything, and give the addresses at which it is read."""
    dataset, table = (
        client.upload(DATA.write_csv().encode()),
        client.upload(ROOT / "examples/seizures.csv", kind="table"),
    )
    client.put("/v1/mappings/usual", json={"missing": [-99]})
    combined = {"kind": "combined", "family": "poisson", "outcome": "seizures", "fixed": ["week"]}
    jobs = [
        (client.submit(dataset, 300, covariates=["male"], **SHORT), OF_DEMAND),
        (client.submit(dataset, 300, kind="two_step", **SHORT), [""]),
        (client.submit(dataset, 300, kind="classic"), ["", "/participants"]),
        (client.submit(table, 300, where={"week": {"at_most": 4}}, **combined), ["", "/participants?limit=5"]),
    ]
    addresses = ["/v1/datasets", f"/v1/datasets/{dataset}/participants", "/v1/mappings", "/v1/fits"]
    return addresses + [job["result"] + route for job, routes in jobs for route in routes]


with tempfile.TemporaryDirectory() as folder, private_postgres(Path(folder)) as url:
    with serving(Path(folder, "data"), DEMANDPOOL_API_KEY=KEY, DEMANDPOOL_DATABASE_URL=url) as service:
        client = Client(service.port)
        served = {address: client.read(address) for address in fill(client)}
    (HERE / f"{RELEASE}.json.gz").write_bytes(gzip.compress(json.dumps(served).encode(), mtime=0))
    dump = [server_programs() / "pg_dump", "--format=custom", f"--file={HERE / RELEASE}.dump", url]
    subprocess.run(dump, check=True)
