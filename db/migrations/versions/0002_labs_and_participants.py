"""Roles, sharing, receipts, plain tables, each participant's estimates, and triggers that guard a job's end."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

TRIGGERS = """
CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE check_violation USING MESSAGE = TG_ARGV[0];
END $$;

CREATE TRIGGER ends_once BEFORE UPDATE ON jobs FOR EACH ROW
WHEN (OLD.finished_at IS NOT NULL AND (NEW.status, NEW.finished_at) IS DISTINCT FROM (OLD.status, OLD.finished_at)
      OR OLD.status = 'running' AND NEW.status = 'queued')
EXECUTE FUNCTION refuse_change('A job cannot go back, or end twice');

CREATE FUNCTION check_publication() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE job uuid;
BEGIN
    IF TG_TABLE_NAME = 'jobs' THEN job := NEW.id; ELSIF TG_OP = 'DELETE' THEN job := OLD.job_id; ELSE job := NEW.job_id;
    END IF;
    IF EXISTS (SELECT FROM jobs WHERE id = job AND (parent_id IS NULL AND status IN ('succeeded', 'unconverged'))
                                                   <> EXISTS (SELECT FROM results WHERE job_id = job)) THEN
        RAISE check_violation USING MESSAGE = 'A job has a result exactly when it has succeeded or ended unconverged';
    END IF;
    RETURN NULL;
END $$;

CREATE CONSTRAINT TRIGGER publishes_with_its_end AFTER UPDATE OF status ON jobs INITIALLY DEFERRED FOR EACH ROW
WHEN (NEW.finished_at IS NOT NULL) EXECUTE FUNCTION check_publication();

CREATE CONSTRAINT TRIGGER belongs_to_an_ended_job AFTER INSERT OR DELETE ON results INITIALLY DEFERRED FOR EACH ROW
EXECUTE FUNCTION check_publication();
"""


def upgrade() -> None:
    op.add_column("api_keys", sa.Column("name", sa.Text(), server_default="first key", nullable=False))
    op.add_column("api_keys", sa.Column("role", sa.Text(), server_default="full", nullable=False))
    op.add_column("api_keys", sa.Column("revoked_at", sa.DateTime(timezone=True)))
    op.create_check_constraint("known_role", "api_keys", "role IN ('full', 'dashboard')")
    op.add_column("datasets", sa.Column("kind", sa.Text(), server_default="purchase_task", nullable=False))
    op.add_column("jobs", sa.Column("fingerprint", sa.Text(), index=True))
    op.create_index("jobs_by_start", "jobs", ["lab_id", "started_at"])
    op.create_table(
        "receipts",
        sa.Column("lab_id", sa.Integer(), sa.ForeignKey("labs.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("key", sa.Text(), primary_key=True),
        sa.Column("request_digest", sa.Text(), nullable=False),
        sa.Column("resource_id", sa.Uuid(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.func.now(), nullable=False, index=True),
    )
    op.create_table(
        "shares",
        sa.Column("dataset_id", sa.Uuid(), sa.ForeignKey("datasets.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("lab_id", sa.Integer(), sa.ForeignKey("labs.id", ondelete="CASCADE"), primary_key=True),
    )
    result, person = (sa.ForeignKey(target, ondelete="CASCADE") for target in ("results.job_id", "participants.id"))
    op.create_table(
        "participant_estimates",
        sa.Column("number", sa.BigInteger(), sa.Identity(), primary_key=True),
        sa.Column("job_id", sa.Uuid(), result, nullable=False, index=True),
        sa.Column("lab_id", sa.Integer(), nullable=False),
        sa.Column("study", sa.Text()),
        sa.Column("participant_id", sa.BigInteger(), person, nullable=False, index=True),
        sa.Column("own_id", sa.Text()),
        sa.Column("outlying", sa.Boolean(), nullable=False),
        sa.Column("elpd", sa.Double()),
        sa.Column("document", sa.JSON(), nullable=False),
    )
    op.execute(TRIGGERS)
