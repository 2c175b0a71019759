"""`kettleon label`"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from ..options import ConfigOption, DatabaseOption, database_path

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from ...home.config import Home

app = typer.Typer()

MOST_LISTED = 20


@app.command()
def label(
    resident: Annotated[str | None, typer.Argument(help="Who it was.")] = None,
    activity: Annotated[str | None, typer.Argument(help="What they did, such as cooking, or a new name.")] = None,
    start: Annotated[str | None, typer.Argument(help="In the home's time, unless it gives a zone.")] = None,
    end: Annotated[str | None, typer.Argument()] = None,
    instead_of: Annotated[str | None, typer.Option(metavar="RESIDENT", help="Who was taken for them.")] = None,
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
    from ...store.corrections import correct
    from ...store.database import Store
    from ...store.description import read_home
    from ...store.labels import withdraw_corrections

    with Store(database_path(db, config)) as store, store.writing() as connection:
        home = read_home(connection)
        if resident and activity and start and end and not undo:
            correction = Label(resident, activity, parse_time(start, home.zone), parse_time(end, home.zone))
            numbers = correct(connection, home, correction, instead_of)
            lines = ["Saved. To take it back:" + "".join(f" --undo {number}" for number in numbers)]
        elif resident is not None or instead_of:
            raise InputError("give a resident, an activity, a start and an end; or give --undo alone")
        elif undo:
            if withdraw_corrections(connection, undo) < len(set(undo)):
                raise InputError("that is not a standing correction; `kettleon label` lists them")
            lines = ["Undone."]
        else:
            lines = list(_listing(connection, home))
    print("\n".join(lines))


def _listing(connection: "Connection", home: "Home") -> Iterator[str]:
    from ...home.clock import local
    from ...store.corrections import recent_corrections
    from ...store.progress import read_progress
    from ...store.questions import open_questions
    from ..terminal import table

    def times(*moments: float) -> list[str]:
        return [f"{local(moment, home.zone):%Y-%m-%d %H:%M}" for moment in moments]

    corrections = [
        (number, *each[:2], *times(*each[2:])) for number, each in recent_corrections(connection, MOST_LISTED)
    ]
    yield from (
        table(("number", "resident", "activity", "start", "end"), corrections) if corrections else ["No corrections."]
    )
    if questions := open_questions(connection, read_progress(connection).clock or 0):
        yield "\nIt would help most to know whether these guesses are right:"
        yield from table(
            ("resident", "activity", "start", "end"), [(*each[:2], *times(*each[2:])) for each in questions]
        )
