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
    date_order: DateOrderOption = None,
    encoding: EncodingOption = "utf-8",
) -> None:
    """Take in Home Assistant's history, from a CSV export or a recorder database. Sends nothing.

    Example: kettleon import history.csv --config kettleon.yaml
    """
    from ...adapters.dialect import Dialect
    from ..importing import import_and_summarise

    import_and_summarise(file, database_path(db, config), config, Dialect(date_order, encoding))
