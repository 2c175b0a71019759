"""What all tables share. Each is defined in the module that reads and writes it; users see only the views."""

from typing import Any

from sqlalchemy import Column, MetaData, PrimaryKeyConstraint, Table

metadata = MetaData()


def clustered(name: str, key: tuple[str, ...], *columns: Column[Any]) -> Table:
    """A table stored in the order of its key, which therefore needs no second index."""
    return Table(name, metadata, *columns, PrimaryKeyConstraint(*key), sqlite_with_rowid=False)
