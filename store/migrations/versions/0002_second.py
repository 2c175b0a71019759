"""The second format."""

from pathlib import Path

from alembic import op

revision = "0002"
down_revision = "0001"

PARTS = (
    "alerts",
    "delivery",
    "gaps",
    "learning",
    "homes",
    "corrections",
    "measures",
    "patterns",
    "sensors",
    "hazards",
    "visits",
    "check_ins",
)


def upgrade() -> None:
    for part in PARTS:
        for statement in Path(__file__).with_name(f"0002_{part}.sql").read_text().split(";\n")[:-1]:
            op.get_bind().exec_driver_sql(statement)
