"""Unfinished jobs keep the model that they were sent with, now that `shape` and `robust` have other defaults."""

from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.execute("""
        UPDATE jobs SET spec = (spec::jsonb || '{"shape": 1, "robust": false}')::json
        WHERE finished_at IS NULL AND kind IN ('demand', 'two_step', 'sensitivity')
    """)
    for design in ("truth", "calibrate"):
        op.execute(f"""
            UPDATE jobs SET spec = (jsonb_set(spec::jsonb, '{{{design},shape}}', '1') || '{{"robust": false}}')::json
            WHERE finished_at IS NULL AND kind = 'simulation' AND json_typeof(spec -> '{design}') = 'object'
        """)
