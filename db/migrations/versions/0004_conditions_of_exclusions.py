"""A row of the ledger is of one task. Earlier rows are of whole people, and have null in both columns."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("exclusions", sa.Column("condition", sa.JSON()))
    op.add_column("exclusions", sa.Column("task_left_out", sa.Boolean()))
