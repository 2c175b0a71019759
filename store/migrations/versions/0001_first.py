"""The first format."""

from pathlib import Path

from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    for script in ("0001_tables.sql", "0001_views.sql"):
        # One at a time: the driver's `executescript` would commit the surrounding transaction.
        for statement in Path(__file__).with_name(script).read_text().split(";\n")[:-1]:
            op.get_bind().exec_driver_sql(statement)
