"""`kettleon sql`"""

from enum import StrEnum
from typing import Annotated

import typer

from ..options import ConfigOption, DatabaseOption, database_path

app = typer.Typer()


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


@app.command()
def sql(
    query: Annotated[str, typer.Argument(help="One SELECT over the views, such as events, activities and alerts.")],
    db: DatabaseOption = None,
    config: ConfigOption = None,
    output: Annotated[Format, typer.Option("--format", case_sensitive=False)] = Format.TABLE,
    as_csv: Annotated[bool, typer.Option("--csv", help="Short for --format csv.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Short for --format json.")] = False,
) -> None:
    """Ask the database a question. It only reads.

    Example: kettleon sql "SELECT local_time, message FROM alerts" --db home.db
    """
    from ..querying import print_answer

    print_answer(database_path(db, config), query, Format.JSON if as_json else Format.CSV if as_csv else output)
