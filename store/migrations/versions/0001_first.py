"""The first format."""

import pkgutil
from importlib import import_module
from pathlib import Path

from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    store = import_module("kettleon.store")
    for module in pkgutil.iter_modules(store.__path__):
        import_module(f"kettleon.store.{module.name}")
    import_module("kettleon.store.tables").metadata.create_all(op.get_bind())
    for statement in (Path(__file__).parent / "0001_views.sql").read_text().split(";\n")[:-1]:
        op.get_bind().exec_driver_sql(statement)
    op.execute("INSERT INTO progress (id, failures) VALUES (1, '{}')")
