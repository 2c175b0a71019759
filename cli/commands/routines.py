"""`kettleon routines`"""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ..options import ConfigOption, DatabaseOption, database_path

if TYPE_CHECKING:
    from sqlalchemy import Connection

app = typer.Typer()


@app.command()
def routines(
    key: Annotated[str | None, typer.Argument(help="The routine to name, from the list.")] = None,
    name: Annotated[str | None, typer.Argument(help="Renames its activity, each time it occurred.")] = None,
    resident: Annotated[str | None, typer.Option(help="Who does it. By default, whoever was recognised.")] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Take the routine's name and labels back.")] = False,
    method: Annotated[Literal["map", "mixture"], typer.Option(help="How to find them.")] = "map",
    db: DatabaseOption = None,
    config: ConfigOption = None,
) -> None:
    """Find the routines of the last four weeks, or name one.

    Example: kettleon routines --db home.db
    """
    import math

    from ...daemon.routines import refresh
    from ...home.errors import InputError
    from ...store.database import Store
    from ...store.description import read_home
    from ...store.routines import name_routine, unname_routine

    if (key is None) != (name is None and not undo) or (name and undo):
        raise InputError("give a routine's key with either a name or --undo; with neither, the routines are listed")
    with Store(database_path(db, config)) as store:
        if key is None:
            refresh(store, math.inf, method)
        with store.writing() as connection:
            if key and name:
                naming = name_routine(connection, read_home(connection), key, name, resident)
                lines = [f"Named, with {naming.labels:,} labels."]
            elif key:
                if not unname_routine(connection, key):
                    raise InputError("that routine has no name to take back")
                lines = ["Undone."]
            else:
                lines = _listing(connection)
    print("\n".join(lines))


def _listing(connection: "Connection") -> list[str]:
    from ...home.clock import MINUTE
    from ...store.routines import read_discovery, read_namings
    from ..terminal import table

    names = {naming.key: naming.activity for naming in read_namings(connection).values()}
    rows = [
        (each.key, names.get(each.key), each.days, len(each.occurrences), round(each.typical_seconds / MINUTE),
         f"{each.usual_hour:02}:00", " + ".join(each.sensors))
        for each in read_discovery(connection).routines
    ]  # fmt: skip
    header = ("key", "name", "days", "times", "minutes", "most at", "sensors")
    return list(table(header, rows)) if rows else ["Nothing has recurred on three days yet."]
