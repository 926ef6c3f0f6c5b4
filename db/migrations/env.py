"""Alembic's entry point. `db.connection.migrate` supplies the connection and its transaction."""

from alembic import context

from db.tables import metadata

context.configure(connection=context.config.attributes["connection"], target_metadata=metadata)
context.run_migrations()
