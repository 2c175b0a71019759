"""Getting data out: `sql`, `export`, `report` and `backup`."""

import io
import sys
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ..options import ConfigOption, DatabaseOption, ForceOption, database_path

app = typer.Typer()

_DAY = ["%Y-%m-%d"]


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
    from ..sql import print_answer

    print_answer(database_path(db, config), query, Format.JSON if as_json else Format.CSV if as_csv else output)


@app.command()
def export(
    view: Annotated[str, typer.Argument(help="Any view of docs/sql.md, such as activities, alerts or events.")],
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
    from ...adapters.private_file import check_destination, write_private
    from ...store.database import Store
    from ...store.export import export_csv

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


@app.command()
def report(
    out: Annotated[Path, typer.Option(metavar="FILE", help="The HTML file to write.")],
    db: DatabaseOption = None,
    config: ConfigOption = None,
    days: Annotated[int, typer.Option(help="How many of the last days it covers.")] = 28,
    resident: Annotated[str | None, typer.Option(help="Leave the other residents out.")] = None,
    force: ForceOption = False,
) -> None:
    """Write one printable, self-contained page for a doctor's visit.

    Example: kettleon report --db home.db --resident dad --out dad.html
    """
    from ...adapters.private_file import check_destination, write_private
    from ...store.database import Store
    from ...web.report import render_report

    database = database_path(db, config)
    check_destination(out, "report", force, inputs=(database, config))
    with Store(database, "read") as store:
        write_private(out, [render_report(store, days, resident)])
    print(f"Wrote {out}")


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
    from ...adapters.private_file import check_destination
    from ...store.backup import back_up
    from ...store.database import Store

    database = database_path(db, config)
    check_destination(target, "backup", force, inputs=(database, config))
    with Store(database, "copy") as store:
        back_up(store, target)
    print(f"Copied the database to {target} ({target.stat().st_size / 1e6:.1f} MB).")
