"""The promise: every accepted job ends once and publishes at most once, whatever dies."""

import os
import signal
import subprocess

from tests.service.faults import FAULTS, fault_run
from tests.service.harness import LONG_SPEC, chains, eventually, still_running
from tests.support import DEMANDPOOL, EXAMPLE


def test_a_short_fault_run(tmp_path):
    counts, inflicted = fault_run(tmp_path, 2 * len(FAULTS), jobs_between_faults=2, pause=1)
    statuses = counts.pop("statuses")
    assert counts.pop("taken up again"), "no kill met a running job"
    assert not any(counts.values()), counts
    assert inflicted.keys() == set(FAULTS)
    assert statuses["succeeded"] + statuses["unconverged"] >= 2 * len(FAULTS) - 3


def test_chains_and_files_go_with_a_parent_that_is_killed_outright(tmp_path):
    spec = str(LONG_SPEC).replace("'", '"')
    process = subprocess.Popen(
        [*DEMANDPOOL, "fit", EXAMPLE, "--spec", spec], env=os.environ | {"TMPDIR": str(tmp_path)}
    )
    try:
        orphans = eventually(lambda: [each for each in chains(process) if "num_samples=10000" in each.cmdline()], 600)
        for each in orphans:  # a stopped chain writes nothing, so no closed pipe can end it
            each.send_signal(signal.SIGSTOP)
    finally:
        process.kill()
        process.wait()
    eventually(lambda: not still_running(orphans) and not [*tmp_path.glob("demandpool*")], seconds=20)
