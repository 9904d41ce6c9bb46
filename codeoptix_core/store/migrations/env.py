"""Alembic runs this with the connection that `open_store` hands it."""

from alembic import context

context.configure(connection=context.config.attributes["connection"])
context.run_migrations()
