"""What Kettleon must not know: `pause`, `resume` and `erase`."""

from typing import Annotated

import typer

from ..options import ConfigOption, DatabaseOption, database_path

app = typer.Typer()


@app.command()
def pause(
    length: Annotated[str | None, typer.Option("--for", metavar="LENGTH", help="Such as 90m, 4h or 14d.")] = None,
    until: Annotated[str | None, typer.Option(metavar="TIME", help='A local time, such as "2027-08-21 18:00".')] = None,
    db: DatabaseOption = None,
    config: ConfigOption = None,
) -> None:
    """Stop recording and watching, for a time or until `kettleon resume`. No emergency is noticed meanwhile.

    Example: kettleon pause --for 4h --db home.db
    """
    from ..privacy import start_pause

    print(start_pause(database_path(db, config), length, until))


@app.command()
def resume(db: DatabaseOption = None, config: ConfigOption = None) -> None:
    """End a pause.

    Example: kettleon resume --db home.db
    """
    from ..privacy import end_pause

    print(end_pause(database_path(db, config)))


@app.command()
def erase(
    since: Annotated[str | None, typer.Option(metavar="TIME", help="From this local time on.")] = None,
    until: Annotated[str | None, typer.Option(metavar="TIME", help="Up to this local time.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="All that was ever recorded.")] = False,
    future: Annotated[bool, typer.Option("--future", help="What a wrong clock dated after the present.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    db: DatabaseOption = None,
    config: ConfigOption = None,
) -> None:
    """Erase a stretch of time, and all that was learned from it, for good. The service may be running.

    Example: kettleon erase --since "2027-03-01 18:00" --until "2027-03-01 23:00" --config config.yaml
    """
    from ...adapters.config_file import load_config
    from ...home.errors import InputError
    from ..privacy import erase_future_results, erase_stretch

    if bool(since or until) + everything + future != 1:
        raise InputError("say what to erase: --since and --until (or one of them), or --all, or --future")

    def confirm(question: str) -> None:
        if not yes:
            typer.confirm(question, abort=True)

    if future:
        print(erase_future_results(database_path(db, config), confirm))
    else:
        folder = load_config(config).storage.backup_folder if config else None
        print(erase_stretch(database_path(db, config), since, until, folder, confirm))
