"""Naming what happened: `label` and `routines`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ..options import ConfigOption, DatabaseOption, database_path

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from ...home.activities import Label, Question
    from ...home.config import Home
    from ...store.corrections import SavedCorrection

app = typer.Typer()

MOST_LISTED = 20

if TYPE_CHECKING:
    from sqlalchemy import Connection


@app.command()
def label(
    resident: Annotated[str | None, typer.Argument(help="Who it was.")] = None,
    activity: Annotated[str | None, typer.Argument(help="What they did, such as cooking, or a new name.")] = None,
    start: Annotated[str | None, typer.Argument(help="In the home's time, unless it gives a zone.")] = None,
    end: Annotated[str | None, typer.Argument()] = None,
    instead_of: Annotated[str | None, typer.Option(metavar="RESIDENT", help="Who was taken for them.")] = None,
    only: Annotated[
        bool, typer.Option("--only", help="It lasted only this long: the rest of that span becomes unknown.")
    ] = False,
    learn: Annotated[bool, typer.Option("--learn", help="Learn to recognise a new name from now on.")] = False,
    undo: Annotated[list[int] | None, typer.Option(metavar="NUMBER", min=1, max=2**62, help="Withdraw one.")] = None,
    db: DatabaseOption = None,
    config: ConfigOption = None,
) -> None:
    """Correct an activity or a person. With no arguments, list the latest corrections and the open questions.

    Example: kettleon label dad cooking "2024-01-20 12:30" "2024-01-20 13:00" --instead-of mum --db home.db
    """
    from ...adapters.timestamps import parse_time
    from ...home.activities import Label
    from ...home.errors import InputError
    from ...store.corrections import correct, extent, resolve_name
    from ...store.database import Store
    from ...store.description import read_home
    from ...store.labels import withdraw_corrections

    notes: list[str] = []
    with Store(database_path(db, config)) as store, store.writing() as connection:
        home = read_home(connection)
        if resident and activity and start and end and not undo:
            correction = Label(resident, activity, parse_time(start, home.zone), parse_time(end, home.zone))
            shown = correction._replace(
                resident=home.find_resident(instead_of or resident), activity=resolve_name(connection, activity)[0]
            )
            was = extent(connection, shown) if only else None
            saved = correct(connection, home, correction, instead_of, was=was, learn=learn)
            lines = [f"Saved. To take it back: --undo {saved.number}"]
            notes = list(_notes(connection, home, saved))
        elif resident is not None or instead_of or only or learn:
            raise InputError("give a resident, an activity, a start and an end; or give --undo alone")
        elif undo:
            if withdraw_corrections(connection, undo) < len(set(undo)):
                raise InputError("that is not a standing correction; `kettleon label` lists them")
            lines = ["Undone."]
        else:
            lines = list(_list_corrections(connection, home))
    print("\n".join(lines), flush=True)
    for note in notes:
        typer.echo(note, err=True)


def _notes(connection: "Connection", home: "Home", saved: "SavedCorrection") -> Iterator[str]:
    """What somebody might take to have changed, and has not."""
    from ...home.activities import Category
    from ...store.corrections import extent

    start, end = extent(connection, saved.label)
    if start < saved.label.start or end > saved.label.end:
        yield f"The whole span runs from {_time(start, home)} to {_time(end, home)}. To shorten it, add --only."
    if not saved.teaches and saved.label.activity != Category.UNKNOWN:
        yield "The name is for this once. To have it recognised from now on, add --learn."


def _time(moment: float, home: "Home") -> str:
    """As it can be typed back: with its offset, if the clocks showed it twice."""
    from ...home.clock import is_repeated, local

    time = local(moment, home.zone)
    return (time if is_repeated(moment, home.zone) else time.replace(tzinfo=None)).isoformat(" ", "minutes")


def _list_corrections(connection: "Connection", home: "Home") -> Iterator[str]:
    from ...store.corrections import open_questions, recent_corrections
    from ...store.progress import read_progress
    from ..terminal import table

    def row(each: "Label | Question") -> tuple[str | None, ...]:
        return each.resident, each.activity, _time(each.start, home), _time(each.end, home)

    header = ("resident", "activity", "start", "end")
    corrections = [
        (number, *row(each), kind.value) for number, each, kind in recent_corrections(connection, MOST_LISTED)
    ]
    yield from table(("number", *header, "kind"), corrections) if corrections else ["No corrections."]
    if questions := open_questions(connection, read_progress(connection).clock or 0):
        yield "\nIt would help most to know whether these guesses are right:"
        yield from table(header, [row(each) for each in questions])


@app.command()
def routines(
    key: Annotated[str | None, typer.Argument(help="The routine to name, from the list.")] = None,
    name: Annotated[str | None, typer.Argument(help="Renames its activity, each time it occurred.")] = None,
    resident: Annotated[str | None, typer.Option(help="Who does it. By default, whoever was recognised.")] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Take the routine's name and labels back.")] = False,
    method: Annotated[Literal["map", "mixture", "topics"], typer.Option(help="How to find them.")] = "map",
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
                lines = _list_routines(connection)
    print("\n".join(lines))


def _list_routines(connection: "Connection") -> list[str]:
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
