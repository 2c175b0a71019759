"""`kettleon init`"""

from pathlib import Path
from typing import Annotated

import typer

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
    no_input: Annotated[bool, typer.Option("--no-input", help="Ask nothing: guess what no option says.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace the config if it exists.")] = False,
) -> None:
    """Write a config from Home Assistant's areas and sensors, asking only what it cannot know.

    Example: kettleon init --url http://homeassistant.local:8123
    """
    from ..setup.initialising import initialise
    from ..setup.interview import InitOptions

    given = InitOptions(resident or (), pet or (), exit_door or (), owner or (), notify or (), ask=not no_input)
    initialise(out, url, token_file, db, given, force)
