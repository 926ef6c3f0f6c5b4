"""A job that an earlier release left unfinished is run with the model that it was sent with."""

import subprocess
from pathlib import Path

from sqlalchemy import text

from db.connection import connect, migrate
from demandpool.cli.private_servers import private_postgres, server_programs
from demandpool.errors import validated
from demandpool.registry import any_spec

DUMP = Path(__file__).with_name("releases") / "0.2.0.dump"
QUEUE_AGAIN = """
    INSERT INTO jobs (id, lab_id, kind, spec, dataset_ids)
    SELECT gen_random_uuid(), lab_id, kind, spec, dataset_ids FROM jobs WHERE parent_id IS NULL
"""
REFITS = "kind IN ('demand', 'two_step') AND finished_at IS NULL"


def test_unfinished_jobs_of_0_2_keep_their_model(tmp_path):
    with private_postgres(tmp_path) as url:
        subprocess.run([server_programs() / "pg_restore", "--no-owner", f"--dbname={url}", DUMP], check=True)
        engine = connect(url)
        with engine.begin() as connection:
            connection.execute(text(QUEUE_AGAIN))
            before = dict(connection.execute(text("SELECT id, spec FROM jobs")).all())
        migrate(engine)
        with engine.connect() as connection:
            after = connection.execute(text(f"SELECT id, spec, {REFITS} FROM jobs")).all()
        engine.dispose()
    assert {spec["kind"] for _, spec, refit in after if refit} == {"demand", "two_step"}
    for job, spec, refit in after:
        assert spec == before[job] | ({"shape": 1, "robust": False} if refit else {})
        if refit:
            read = validated(any_spec(), spec)
            assert (read.shape, read.robust, read.after_first_zero) == (1, False, "drop_answers")
