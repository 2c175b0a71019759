"""`kettleon people`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...home.people import Role
from ..options import ConfigOption, DatabaseOption

if TYPE_CHECKING:
    from ..people import People

app, people = typer.Typer(), typer.Typer()
app.add_typer(people, name="people")

Name = Annotated[str, typer.Argument(help="As the others know them.")]
Homes = Annotated[
    list[str] | None, typer.Option("--home", metavar="ID", help="In an overview, only this home. It may be repeated.")
]
Url = Annotated[str | None, typer.Option(metavar="ADDRESS", help="The page's address, as they will open it.")]
Yes = Annotated[bool, typer.Option("--yes", help="Even if nobody is left who can manage.")]


def _people(context: typer.Context, db: Path | None, config: Path | None) -> "People":
    """The options may come before the subcommand or after it."""
    from ..people import People

    return People(db or context.obj["db"], config or context.obj["config"])


@people.callback(invoke_without_command=True)
def overview(context: typer.Context, db: DatabaseOption = None, config: ConfigOption = None) -> None:
    """List the page's logins, invite someone, or withdraw a login.

    Example: kettleon people --config config.yaml
    """
    context.obj = {"db": db, "config": config}
    if context.invoked_subcommand is None:
        print("\n".join(_people(context, db, config).listing()))


@people.command()
def invite(
    context: typer.Context,
    name: Name,
    role: Annotated[Role, typer.Option(help="Each may do all that those before it may.")] = "answer",
    homes: Homes = None,
    url: Url = None,
    db: DatabaseOption = None,
    config: ConfigOption = None,
) -> None:
    """Make a login, and print its one-time link.

    Example: kettleon people invite Anna --role manage --config config.yaml
    """
    print(_people(context, db, config).invite(name, role, homes, url))


@people.command()
def link(
    context: typer.Context, name: Name, url: Url = None, db: DatabaseOption = None, config: ConfigOption = None
) -> None:
    """Print a new link for someone's further device. Their earlier link stops working.

    Example: kettleon people link Anna --config config.yaml
    """
    print(_people(context, db, config).new_link(name, url))


@people.command("role")
def change_role(
    context: typer.Context,
    name: Name,
    role: Role,
    homes: Homes = None,
    all_homes: Annotated[bool, typer.Option("--all-homes", help="In an overview, every home.")] = False,
    yes: Yes = False,
    db: DatabaseOption = None,
    config: ConfigOption = None,
) -> None:
    """Change what someone may do.

    Example: kettleon people role Tom view --config config.yaml
    """
    print(_people(context, db, config).change(name, role, homes, all_homes, yes))


@people.command()
def withdraw(
    context: typer.Context, name: Name, yes: Yes = False, db: DatabaseOption = None, config: ConfigOption = None
) -> None:
    """End someone's login at once, on every device.

    Example: kettleon people withdraw Tom --config config.yaml
    """
    print(_people(context, db, config).withdraw(name, yes))
