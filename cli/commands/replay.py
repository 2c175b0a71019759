"""`kettleon replay`"""

from pathlib import Path
from typing import Annotated

import typer

from ..options import ConfigOption, DatabaseOption, DateOrderOption, EncodingOption, database_path

app = typer.Typer()


@app.command()
def replay(
    logs: Annotated[list[Path], typer.Argument(metavar="LOG...", help="CASAS logs, plain or gzipped.")],
    db: DatabaseOption = None,
    config: ConfigOption = None,
    labels: Annotated[Path | None, typer.Option(metavar="FILE", help="A CSV of resident,activity,start,end.")] = None,
    until: Annotated[str | None, typer.Option(metavar="TIME", help="Run the clock to this time.")] = None,
    ignore_labels: Annotated[bool, typer.Option("--ignore-labels", help="Learn nothing from the logs' marks.")] = False,
    withdraw_labels: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Take back the labels that this file gave before.")
    ] = None,
    same_home: Annotated[
        bool, typer.Option("--same-home", help="Go on, though the database seems to hold another home.")
    ] = False,
    strict: Annotated[bool, typer.Option("--strict", help="Stop at the first line that needs repair.")] = False,
    date_order: DateOrderOption = None,
    encoding: EncodingOption = "utf-8",
) -> None:
    """Run recorded logs through the pipeline, on their own clock. Sends nothing.

    Example: kettleon replay events.txt --config home.yaml --db home.db
    """
    from ...adapters.dialect import Dialect
    from ..admitting import admit
    from ..known_home import known_home
    from ..recording import clock_end, read_recording
    from ..replaying import replay_and_summarise
    from ..terminal import printable

    database = database_path(db, config)
    known, dialect = known_home(config, database), Dialect(date_order, encoding)
    recording = read_recording(logs, labels, known, dialect, strict, ignore_labels)
    end = None if until is None else clock_end(until, recording)
    changes = admit(database, known, recording, same_home, withdraw_labels, dialect)
    print("\n".join(map(printable, [*recording.notes, *changes])))
    replay_and_summarise(database, recording.home, recording.events, recording.labels, end)
