"""Schemathesis: no request made from the API's document gets a 5xx, or a reply that is off it."""

import json
import os
import subprocess
import sys
from pathlib import Path

from tests.service.harness import Client, environment
from tests.support import ROOT, command

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


def test_no_server_error_and_no_reply_off_the_schema(service, addresses, tmp_path):
    key = command("labs", "--add", "fuzzed", env=environment(**addresses), check=True).stdout.strip()
    with Client(service.port, key) as lab:
        dataset = lab.upload()
        fit = lab.submit(dataset, wait=300, covariates=["male"])["id"]
        # With real ids, requests get past 404. What would take those things away gets made-up ones.
        names = {"fit_id": fit, "job_id": fit, "dataset_id": dataset, "figure": "consumption", "table": "indices"}
        real = "".join(f'"path.{name}" = {json.dumps(value)}\n' for name, value in names.items())
        (tmp_path / "schemathesis.toml").write_text(
            f'[[operations]]\ninclude-method = ["GET", "POST", "PUT"]\n[operations.parameters]\n{real}'
        )
        arguments = [ROOT / "openapi.yaml", "--url", f"http://127.0.0.1:{service.port}", "--checks", CHECKS, "--seed=1"]
        arguments += ["-H", f"Authorization: Bearer {key}", "-H", "Prefer: wait=0", "--phases=examples,fuzzing"]
        arguments += ["--max-examples", os.environ.get("SCHEMATHESIS_EXAMPLES", "15"), "--suppress-health-check=all"]
        arguments += [
            "--exclude-operation-id=revoke_key",
            "--exclude-operation-id=delete_fit",
            "--exclude-operation-id=delete_dataset",
        ]
        done = subprocess.run(
            [Path(sys.executable).with_name("schemathesis"), "run", *arguments],
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
        assert 'route="/v1/fits/{fit_id}/curves",status="200"' in lab.get("/metrics").text
        for job in lab.get("/v1/fits?limit=1000").json()["items"]:
            lab.delete(f"/v1/fits/{job['id']}")
    print(done.stdout[-6000:])
    assert done.returncode == 0
