"""`kettleon report`"""

from pathlib import Path
from typing import Annotated

import typer

from ..options import ConfigOption, DatabaseOption, ForceOption, database_path

app = typer.Typer()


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
    from ...store.database import Store
    from ...web.report import render_report
    from ..private_file import check_destination, write_private

    database = database_path(db, config)
    check_destination(out, "report", force, inputs=(database, config))
    with Store(database, "read") as store:
        write_private(out, [render_report(store, days, resident)])
    print(f"Wrote {out}")
