"""Alembic migrations. Each has a four-digit revision, and a released one is never edited."""

from pathlib import Path

from sqlalchemy import Connection

from ..database import FORMAT, VERSION_TABLE

_FOLDER = Path(__file__).parent


def upgrade(connection: Connection) -> None:
    """Runs inside the caller's transaction, so a failure midway leaves the old format whole."""
    if connection.dialect.has_table(connection, VERSION_TABLE):
        migrate(connection)
    else:
        _create(connection)


def migrate(connection: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_FOLDER).replace("%", "%%"))
    command.upgrade(config, "head")


def _create(connection: Connection) -> None:
    """A new database has no data to convert, so it needs only the scripts, and not Alembic, which is slow to load."""
    for script in sorted((_FOLDER / "versions").glob("*.sql")):
        for statement in script.read_text().split(";\n")[:-1]:
            connection.exec_driver_sql(statement)
    connection.exec_driver_sql(f"CREATE TABLE {VERSION_TABLE} (version_num VARCHAR(32) NOT NULL PRIMARY KEY)")
    connection.exec_driver_sql(f"INSERT INTO {VERSION_TABLE} VALUES (?)", (FORMAT,))
