"""`kettleon sql`"""

import sys
from enum import StrEnum
from typing import Annotated

import typer

from ..options import ConfigOption, DatabaseOption, database_path

app = typer.Typer()

MOST_TABLE_ROWS = 100_000  # a table must be held whole to be aligned; CSV and JSON are streamed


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
    import csv
    import json
    from itertools import islice

    from ...home.errors import InputError
    from ...home.spreadsheet import safe_cell
    from ...store.database import Store
    from ...store.query import run_query
    from ..terminal import table

    with Store(database_path(db, config), "read") as store, run_query(store, query) as (columns, rows):
        if as_json or output is Format.JSON:
            if len(set(columns)) < len(columns):
                raise InputError("two columns have the same name, which JSON cannot hold; rename one with AS")
            encode = json.JSONEncoder(default=bytes.hex).encode
            sys.stdout.write("[")
            for number, row in enumerate(rows):
                sys.stdout.write((",\n" if number else "") + encode(dict(zip(columns, row, strict=True))))
            sys.stdout.write("]\n")
        elif as_csv or output is Format.CSV:
            writer = csv.writer(sys.stdout, lineterminator="\n")
            writer.writerow(map(safe_cell, columns))
            writer.writerows(map(safe_cell, row) for row in rows)
        else:
            shown = list(islice(rows, MOST_TABLE_ROWS + 1))
            if len(shown) > MOST_TABLE_ROWS:
                raise InputError(f"the answer has over {MOST_TABLE_ROWS:,} rows; add a LIMIT, or use --csv or --json")
            print("\n".join(table(columns, shown)))
