"""The third format."""

from pathlib import Path

from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    for statement in Path(__file__).with_suffix(".sql").read_text().split(";\n")[:-1]:
        op.get_bind().exec_driver_sql(statement)
