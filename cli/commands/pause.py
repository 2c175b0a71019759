"""`kettleon pause` and `kettleon resume`"""

from typing import Annotated

import typer

from ..options import ConfigOption, DatabaseOption, database_path

app = typer.Typer()


@app.command()
def pause(
    length: Annotated[str | None, typer.Option("--for", metavar="LENGTH", help="Such as 90m, 4h or 14d.")] = None,
    until: Annotated[str | None, typer.Option(metavar="TIME", help='A local time, such as "2027-08-21 18:00".')] = None,
    db: DatabaseOption = None,
    config: ConfigOption = None,
) -> None:
    """Stop recording and watching, for a time or until `kettleon resume`. No emergency is noticed meanwhile.

    Example: kettleon pause --for 4h --db home.db
    """
    from ..forgetting import start_pause

    print(start_pause(database_path(db, config), length, until))


@app.command()
def resume(db: DatabaseOption = None, config: ConfigOption = None) -> None:
    """End a pause.

    Example: kettleon resume --db home.db
    """
    from ..forgetting import end_pause

    print(end_pause(database_path(db, config)))
