"""`kettleon status`"""

from typing import Annotated

import typer

from ..options import ConfigOption, DatabaseOption, database_path

app = typer.Typer()


@app.command()
def status(
    db: DatabaseOption = None,
    config: ConfigOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="As one JSON object.")] = False,
    check: Annotated[bool, typer.Option("--check", help="Exit with status 1 unless all is fine.")] = False,
) -> None:
    """Show the present: whether Kettleon is watching, what each resident is doing, and the open alerts.

    Example: kettleon status --db home.db
    """
    from ..present import show_status

    if show_status(database_path(db, config), as_json) != "fine" and check:
        raise typer.Exit(1)
