"""`kettleon alerts`"""

from pathlib import Path
from typing import Annotated

import typer

from ..options import ConfigOption, DatabaseOption, service_database

app, alerts = typer.Typer(), typer.Typer()
app.add_typer(alerts, name="alerts")

Number = Annotated[int, typer.Argument(min=1, max=2**53, help="The alert's number in the list.")]
For = Annotated[str | None, typer.Option("--for", metavar="LENGTH", help="For this long, such as 90m, 4h or 14d.")]
Until = Annotated[str | None, typer.Option(metavar="TIME", help='Until this local time, such as "2027-08-21 18:00".')]
By = Annotated[str | None, typer.Option(metavar="NAME", help="Who is answering.")]
Note = Annotated[str | None, typer.Option(metavar="TEXT", help="For the others who were called.")]
Off = Annotated[bool, typer.Option("--off", help="End it now.")]


def _database(context: typer.Context, db: Path | None, config: Path | None) -> Path:
    """The options may come before the subcommand or after it."""
    return service_database(db or context.obj["db"], config or context.obj["config"])


@alerts.callback(invoke_without_command=True)
def overview(context: typer.Context, db: DatabaseOption = None, config: ConfigOption = None) -> None:
    """List alerts, answer them, say that the home is empty or has guests, or send a test.

    Example: kettleon alerts acknowledge 12 --config config.yaml
    """
    context.obj = {"db": db, "config": config}
    if context.invoked_subcommand is None:
        list_alerts(context)


@alerts.command("list")
def list_alerts(
    context: typer.Context,
    db: DatabaseOption = None,
    config: ConfigOption = None,
    days: Annotated[int, typer.Option(min=0, max=10_000, help="Also those that ended in so many days.")] = 7,
) -> None:
    """Show the open alerts and the latest, and who was told.

    Example: kettleon alerts list --days 30 --db home.db
    """
    from ..alerts import listing

    print("\n".join(listing(_database(context, db, config), days)))


@alerts.command()
def acknowledge(
    context: typer.Context,
    number: Number,
    by: By = None,
    note: Note = None,
    db: DatabaseOption = None,
    config: ConfigOption = None,
) -> None:
    """Say that someone has seen an alert, so that nobody else is called.

    Example: kettleon alerts acknowledge 12 --by Anna --note "Rang her, she is fine" --db home.db
    """
    from ..alerts import answer

    print(answer(_database(context, db, config), number, "acknowledge", by=by, note=note))


@alerts.command()
def snooze(
    context: typer.Context,
    number: Number,
    length: For = None,
    until: Until = None,
    by: By = None,
    note: Note = None,
    db: DatabaseOption = None,
    config: ConfigOption = None,
) -> None:
    """Put an alert aside. It is sent again if it still holds by then.

    Example: kettleon alerts snooze 12 --for 2h --db home.db
    """
    from ..alerts import answer

    print(answer(_database(context, db, config), number, "snooze", length, until, by, note))


@alerts.command()
def expected(
    context: typer.Context,
    number: Number,
    length: For = None,
    until: Until = None,
    by: By = None,
    note: Note = None,
    db: DatabaseOption = None,
    config: ConfigOption = None,
) -> None:
    """Close an alert, because there is a known reason and it should pass.

    Example: kettleon alerts expected 12 --for 10d --db home.db
    """
    from ..alerts import answer

    print(answer(_database(context, db, config), number, "expected", length, until, by, note))


@alerts.command()
def new_normal(
    context: typer.Context,
    number: Number,
    by: By = None,
    note: Note = None,
    db: DatabaseOption = None,
    config: ConfigOption = None,
) -> None:
    """Close an alert, because the change is here to stay and should become what is usual.

    Example: kettleon alerts new-normal 12 --db home.db
    """
    from ..alerts import answer

    print(answer(_database(context, db, config), number, "new_normal", by=by, note=note))


@alerts.command()
def reopen(context: typer.Context, number: Number, db: DatabaseOption = None, config: ConfigOption = None) -> None:
    """Undo "expected" or "new-normal", within 12 hours.

    Example: kettleon alerts reopen 12 --db home.db
    """
    from ..alerts import reopen

    print(reopen(_database(context, db, config), number))


@alerts.command()
def away(
    context: typer.Context,
    length: For = None,
    until: Until = None,
    off: Off = False,
    resident: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this one is away. With no end, until they are back.")
    ] = None,
    db: DatabaseOption = None,
    config: ConfigOption = None,
) -> None:
    """Say that nobody is home, until a time; or that one resident is away.

    Example: kettleon alerts away --for 14d --db home.db
    """
    from ..alerts import mark_resident_away, switch_mode

    if resident is None:
        print(switch_mode(_database(context, db, config), "away", length, until, off))
    else:
        print(mark_resident_away(_database(context, db, config), resident, length, until, off))


@alerts.command()
def visitors(
    context: typer.Context,
    length: For = None,
    until: Until = None,
    off: Off = False,
    db: DatabaseOption = None,
    config: ConfigOption = None,
) -> None:
    """Say that there are guests, until a time. Those days are not learned from.

    Example: kettleon alerts visitors --until "2027-12-27 12:00" --db home.db
    """
    from ..alerts import switch_mode

    print(switch_mode(_database(context, db, config), "visitors", length, until, off))


@alerts.command("test")
def try_channels(
    context: typer.Context,
    config: ConfigOption = None,
    urgent: Annotated[bool, typer.Option("--urgent", help="As an urgent alert, which rings a silenced phone.")] = False,
    to: Annotated[str | None, typer.Option(metavar="CAREGIVER", help="To this caregiver only.")] = None,
) -> None:
    """Send a test message on every caregiver's every channel.

    Example: kettleon alerts test --urgent --to daughter --config config.yaml
    """
    from ..channel_tests import send_tests

    send_tests(config or context.obj["config"], urgent, to, context.obj["db"])


@alerts.command("test-check-in")
def try_check_in(context: typer.Context, config: ConfigOption = None) -> None:
    """Play a test check-in on the home's speakers and lights.

    Example: kettleon alerts test-check-in --config config.yaml
    """
    from ..channel_tests import play_test

    play_test(config or context.obj["config"])
