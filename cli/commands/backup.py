"""`kettleon backup`"""

from pathlib import Path
from typing import Annotated

import typer

from ..options import ConfigOption, DatabaseOption, ForceOption, database_path

app = typer.Typer()


@app.command()
def backup(
    target: Annotated[Path, typer.Argument(metavar="FILE", help="Where to write the copy.")],
    db: DatabaseOption = None,
    config: ConfigOption = None,
    force: ForceOption = False,
) -> None:
    """Copy the database, safely, even while the service runs.

    Example: kettleon backup /media/usb/home-copy.db --db home.db
    """
    from ...store.backup import back_up
    from ...store.database import Store
    from ..private_file import check_destination

    database = database_path(db, config)
    check_destination(target, "backup", force, inputs=(database, config))
    with Store(database, "read") as store:
        back_up(store, target)
    print(f"Copied the database to {target} ({target.stat().st_size / 1e6:.1f} MB).")
