"""`kettleon export`"""

import io
import sys
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

import typer

from ..options import ConfigOption, DatabaseOption, ForceOption, database_path

app = typer.Typer()

_DAY = ["%Y-%m-%d"]


@app.command()
def export(
    view: Annotated[Literal["activities", "daily_measures", "alerts", "events", "gaps", "labels"], typer.Argument()],
    db: DatabaseOption = None,
    config: ConfigOption = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="By default, standard output.")] = None,
    first: Annotated[
        datetime | None, typer.Option("--from", formats=_DAY, metavar="DAY", help="The first day.")
    ] = None,
    last: Annotated[datetime | None, typer.Option("--to", formats=_DAY, metavar="DAY", help="The last day.")] = None,
    resident: Annotated[str | None, typer.Option(help="Leave the other residents out.")] = None,
    force: ForceOption = False,
) -> None:
    """Write a view as CSV that is safe to open in a spreadsheet.

    Example: kettleon export daily_measures --db home.db --from 2024-01-01 --out measures.csv
    """
    from ...store.database import Store
    from ...store.export import export_csv
    from ..private_file import check_destination, write_private

    database = database_path(db, config)
    if out:
        check_destination(out, "export", force, inputs=(database, config))
    with Store(database, "read") as store:
        chunks = export_csv(store, view, first and first.date(), last and last.date(), resident)
        if out is None:
            if isinstance(sys.stdout, io.TextIOWrapper):
                sys.stdout.reconfigure(encoding="utf-8")  # as its byte-order mark says, whatever the locale
            sys.stdout.writelines(chunks)
        else:
            write_private(out, chunks)
            print(f"Wrote {out}")
