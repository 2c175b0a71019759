"""Alembic runs this file by its path, so its imports are absolute."""

from importlib import import_module

from alembic import context

context.configure(
    connection=context.config.attributes["connection"],
    version_table=import_module("kettleon.store.database").VERSION_TABLE,
)
context.run_migrations()
