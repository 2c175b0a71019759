"""`kettleon backup`"""

from pathlib import Path
from typing import Annotated

import typer

from ..options import ConfigOption, DatabaseOption, database_path

app = typer.Typer()


@app.command()
def backup(
    target: Annotated[Path, typer.Argument(metavar="FILE", help="Where to write the copy.")],
    db: DatabaseOption = None,
    config: ConfigOption = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
) -> None:
    """Copy the database, safely, even while the service runs.

    Example: kettleon backup /media/usb/home-copy.db --db home.db
    """
    from ...home.errors import InputError
    from ...store.backup import back_up
    from ...store.database import Store

    if target.is_dir() or (target.exists() and not force):
        raise InputError(f"{target} exists; name a new file{'' if target.is_dir() else ', or add --force'}")
    with Store(database_path(db, config), "read") as store:
        back_up(store, target)
    print(f"Copied the database to {target} ({target.stat().st_size / 1e6:.1f} MB).")
