"""Setting a home up: `init`, `doctor`, `install-service` and `password`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ..options import ConfigOption, DatabaseOption, ForceOption

app = typer.Typer()

Several = list[str] | None


@app.command()
def init(
    url: Annotated[str | None, typer.Option(help="Home Assistant's address.")] = None,
    token_file: Annotated[Path | None, typer.Option(metavar="FILE", help="Holds a long-lived access token.")] = None,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The config to write.")] = Path("config.yaml"),
    db: Annotated[Path | None, typer.Option(metavar="FILE", help="The database; by default beside the config.")] = None,
    resident: Annotated[Several, typer.Option(metavar="NAME", help="Someone who lives here. Repeat it.")] = None,
    pet: Annotated[Several, typer.Option(metavar="KIND", help="Such as cat. Repeat it.")] = None,
    exit_door: Annotated[Several, typer.Option("--exit", metavar="ENTITY", help="A door that leads outside.")] = None,
    owner: Annotated[Several, typer.Option(metavar="THING=NAME", help="Whose a sensor or a room is.")] = None,
    notify: Annotated[Several, typer.Option(metavar="NAME", help="Whom to tell: a notify service or entity.")] = None,
    check_in: Annotated[Several, typer.Option(metavar="ENTITY", help="A speaker or light to ask first on.")] = None,
    no_input: Annotated[bool, typer.Option("--no-input", help="Ask nothing: guess what no option says.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Start afresh, keeping a copy of the config.")] = False,
) -> None:
    """Write a config from Home Assistant's areas and sensors, asking only what it cannot know.

    Run again, it adds what is new and keeps the rest.

    Example: kettleon init --url http://homeassistant.local:8123
    """
    from ..setup.init import initialise
    from ..setup.interview import InitOptions

    given = InitOptions(
        resident or (), pet or (), exit_door or (), owner or (), notify or (), check_in or (), ask=not no_input
    )
    initialise(out, url, token_file, db, given, force)


@app.command()
def doctor(config: ConfigOption = None, db: DatabaseOption = None) -> None:
    """Check the whole set-up, and say how to mend what is wrong. It changes nothing and sends nothing.

    Example: kettleon doctor --config config.yaml
    """
    from ..setup.doctor import examine
    from ..terminal import printable

    failed = False
    for check in examine(config, db):
        print(f"{check.level:<8}{check.topic:<12}{printable(f'{check.text} {check.at_terminal}'.strip())}", flush=True)
        failed |= check.level == "FAILED"
    raise typer.Exit(int(failed))


@app.command()
def install_service(
    config: ConfigOption = None,
    name: Annotated[str | None, typer.Option(help="For one of several homes on this machine.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace an installed config that differs.")] = False,
    root: Annotated[Path | None, typer.Option(metavar="DIR", help="Only write the files, under this folder.")] = None,
    host: Annotated[str, typer.Option(help="Where set-up listens, if there is no config.")] = "0.0.0.0",
    port: Annotated[int, typer.Option(min=1, max=65535, help="The same. Each home needs its own.")] = 8099,
) -> None:
    """Install a home as a systemd service, with a user of its own, and start it.

    With no --config, it keeps the installed one, or shows a link at which to set the home up in a browser.

    Example: sudo /opt/kettleon/bin/kettleon install-service --config config.yaml
    """
    from ..setup.install_service import install

    install(config, name, force, root, host, port)


@app.command()
def password(
    file: Annotated[Path | None, typer.Argument(help="For the hash. By default, `web.password_file`.")] = None,
    config: ConfigOption = None,
    force: ForceOption = False,
) -> None:
    """Set the page's password. It is asked for, or read from a pipe, and only its hash is kept.

    Example: kettleon password /etc/kettleon/password
    """
    from ...adapters.config_file import load_config
    from ...adapters.private_file import check_destination, write_private
    from ...home.errors import InputError
    from ...web.access.passwords import PasswordHash

    file = file or (load_config(config).web.password_file if config else None)
    if file is None:
        raise InputError("name the file for the hash, or give --config a file that has a `web.password_file` key")
    check_destination(file, "password hash", force, inputs=[config])
    if sys.stdin.isatty():
        typed = typer.prompt("New password", hide_input=True, confirmation_prompt=True)
    else:
        typed = sys.stdin.readline().rstrip("\r\n")
    write_private(file, [PasswordHash.of(typed).line()])
    print(f"Wrote {file}. Name it in `web.password_file`; the user that runs Kettleon must be able to read it.")
