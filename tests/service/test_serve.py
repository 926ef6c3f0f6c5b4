"""`demandpool serve` from start to stop to start again."""

import json
import re
import signal
import subprocess

import psutil

from tests.service.harness import KEY, Client, environment, eventually, serving, still_running
from tests.support import command


def test_first_start_the_printed_example_ctrl_c_and_restart(tmp_path):
    (tmp_path / "db.py").write_text("raise SystemExit('the working folder shadowed our package')")
    with serving(tmp_path / "data") as service:
        printed = service.log.read_text()
        key = re.search(r"shown only this once: (\S+)", printed)[1]
        pasted = subprocess.run(
            ["sh", "-e"], input=printed[printed.index("AUTH=") :], capture_output=True, text=True, env=environment()
        )
        curves = json.loads(pasted.stdout)["curves"]
        assert curves[0]["prices"] == [0, 0.5, 1]

        listening = {
            link.laddr.ip
            for each in service.descendants()
            for link in each.net_connections()
            if link.status == psutil.CONN_LISTEN
        }
        assert listening == {"127.0.0.1"}
        second = command("serve", "--port", 0, "--data-dir", tmp_path / "data", env=environment())
        assert "Another demandpool is using" in second.stderr
        assert "Choose another with --port" in command("serve", "--port", service.port).stderr

        with Client(service.port, key) as client:
            (done,) = client.get("/v1/fits").json()["items"]
            interrupted = client.submit(done["datasets"][0], sampler={"draws": 1000})
            client.wait_until_sampling(interrupted)
        processes = service.descendants()
    assert service.process.returncode == 0
    assert not still_running(processes)

    with serving(tmp_path / "data") as service, Client(service.port, key) as client:
        assert key not in service.log.read_text()
        assert client.get(f"{done['result']}/curves?level=population&prices=0,0.5,1").json()["curves"] == curves
        assert client.job(interrupted, wait=300)["status"] == "succeeded"


def test_killed_outright_it_leaves_nothing_and_a_new_key_replaces_the_old(tmp_path):
    with serving(tmp_path / "data", DEMANDPOOL_API_KEY="old", TMPDIR=str(tmp_path)) as service:
        processes = service.descendants()
        service.process.send_signal(signal.SIGKILL)
        eventually(lambda: not still_running(processes))
    with serving(tmp_path / "data", DEMANDPOOL_API_KEY=KEY) as service:
        for key, status in {"old": 401, KEY: 200}.items():
            with Client(service.port, key) as client:
                assert client.get("/v1/datasets").status_code == status
