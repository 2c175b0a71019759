"""`kettleon import`"""

from pathlib import Path
from typing import Annotated

import typer

from ..options import ConfigOption, DatabaseOption, DateOrderOption, EncodingOption, database_path

app = typer.Typer()


@app.command("import")
def import_history(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A history.csv, or a home-assistant_v2.db.")],
    db: DatabaseOption = None,
    config: ConfigOption = None,
    timezone: Annotated[
        str | None, typer.Option(metavar="ZONE", help="The home's, such as Europe/London, if no config gives it.")
    ] = None,
    same_home: Annotated[
        bool, typer.Option("--same-home", help="Go on, though the database seems to hold another home.")
    ] = False,
    date_order: DateOrderOption = None,
    encoding: EncodingOption = "utf-8",
) -> None:
    """Take in Home Assistant's history, from a CSV export or a recorder database. Sends nothing.

    Example: kettleon import history.csv --config kettleon.yaml
    """
    from ...adapters.dialect import Dialect
    from ..home_zone import import_zone
    from ..importing import import_and_summarise

    database = database_path(db, config)
    zone = import_zone(config, database, timezone)
    import_and_summarise(file, database, config, Dialect(date_order, encoding), zone, same_home)
