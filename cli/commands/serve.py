"""`kettleon serve`"""

from pathlib import Path
from typing import Annotated

import typer

from ..options import ConfigOption, DatabaseOption, database_path

app = typer.Typer()


@app.command()
def serve(
    db: DatabaseOption = None,
    config: ConfigOption = None,
    host: Annotated[str | None, typer.Option(help="By default, only this computer can reach the page.")] = None,
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="By default 8099; 0 takes any free one.")] = None,
    password_file: Annotated[Path | None, typer.Option(metavar="FILE", help="From `kettleon password`.")] = None,
) -> None:
    """Show the family's page for a database, without watching the home.

    Example: kettleon serve --db home.db
    """
    from ...adapters.config_file import load_config
    from ...home.web_settings import WebSettings
    from ..showing import show

    settings = load_config(config).web if config else WebSettings()
    given = {"host": host, "port": port, "password_file": password_file}
    show(database_path(db, config), settings.model_copy(update={k: v for k, v in given.items() if v is not None}))
