"""Running the past through the pipeline: `demo`, `replay` and `import`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ..options import ConfigOption, DatabaseOption, DateOrderOption, EncodingOption, database_path

app = typer.Typer()

SameHomeOption = Annotated[
    bool, typer.Option("--same-home", help="Go on, though the database seems to hold another home.")
]


@app.command()
def demo(
    db: Annotated[Path, typer.Option(metavar="FILE", help="Where to keep the results.")] = Path("demo.db"),
    serve: Annotated[
        bool | None, typer.Option(help="Then serve the family's page, until Ctrl-C. By default, on a terminal only.")
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="For the page; 0 takes any free one.")] = 0,
    seed: int = 0,
) -> None:
    """Simulate a two-resident home, replay it with no labels, and show the result.

    Example: kettleon demo
    """
    import shlex

    from ...evaluation.demo import STORY, discard_earlier_demo, simulate_demo
    from ...home.people import Contact
    from ...home.settings import WebSettings
    from ..replay import replay_and_summarise
    from ..serve import show

    simulation = simulate_demo(seed)
    discard_earlier_demo(db, simulation)
    print(STORY, end="\n\n", flush=True)
    replay_and_summarise(db, simulation.home, simulation.events)
    where = f"--db {shlex.quote(str(db))}"
    print(f'\nAsk it something: kettleon sql "SELECT resident, activity, local_since FROM residents" {where}')
    if serve or (serve is None and sys.stdin.isatty() and sys.stdout.isatty()):
        show(db, WebSettings(port=port), Contact())
    else:
        print(f"See the family's page: kettleon serve {where}")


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
    same_home: SameHomeOption = False,
    strict: Annotated[bool, typer.Option("--strict", help="Stop at the first line that needs repair.")] = False,
    date_order: DateOrderOption = None,
    encoding: EncodingOption = "utf-8",
) -> None:
    """Run recorded logs through the pipeline, on their own clock. Sends nothing.

    Example: kettleon replay events.txt --config home.yaml --db home.db
    """
    from ...daemon.memory import long_lived

    with long_lived():
        from ...adapters.dialect import Dialect
        from ...daemon.recording import read_recording
        from ..known_home import known_home
        from ..recording import admit, clock_end
        from ..replay import progress_bar, replay_and_summarise
        from ..terminal import printable

    database = database_path(db, config)
    known, dialect = known_home(config, database), Dialect(date_order, encoding)
    with progress_bar("Reading") as on_progress:
        recording = read_recording(logs, labels, known, dialect, strict, ignore_labels, on_progress)
    end = None if until is None else clock_end(until, recording)
    changes = admit(database, known, recording, same_home, withdraw_labels, dialect)
    print("\n".join(map(printable, [*recording.notes, *changes])))
    replay_and_summarise(database, recording.home, recording.events, recording.labels, end)


@app.command("import")
def import_history(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A history.csv, or a home-assistant_v2.db.")],
    db: DatabaseOption = None,
    config: ConfigOption = None,
    timezone: Annotated[
        str | None, typer.Option(metavar="ZONE", help="The home's, such as Europe/London, if no config gives it.")
    ] = None,
    same_home: SameHomeOption = False,
    date_order: DateOrderOption = None,
    encoding: EncodingOption = "utf-8",
) -> None:
    """Take in Home Assistant's history, from a CSV export or a recorder database. Sends nothing.

    Example: kettleon import history.csv --config kettleon.yaml
    """
    from ...adapters.dialect import Dialect
    from ..history_import import import_and_summarise
    from ..home_zone import import_zone

    database = database_path(db, config)
    zone = import_zone(config, database, timezone)
    import_and_summarise(file, database, config, Dialect(date_order, encoding), zone, same_home)
