"""The second format."""

from pathlib import Path

from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    for statement in Path(__file__).with_suffix(".sql").read_text().split(";\n")[:-1]:
        op.get_bind().exec_driver_sql(statement)
