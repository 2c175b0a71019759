"""`kettleon install-service`"""

from pathlib import Path
from typing import Annotated

import typer

from ..options import ConfigOption

app = typer.Typer()


@app.command()
def install_service(
    config: ConfigOption = None,
    name: Annotated[str | None, typer.Option(help="For one of several homes on this machine.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace an installed config that differs.")] = False,
    root: Annotated[Path | None, typer.Option(metavar="DIR", help="Only write the files, under this folder.")] = None,
) -> None:
    """Install a home as a systemd service, with a user of its own, and start it.

    Example: sudo /opt/kettleon/bin/kettleon install-service --config config.yaml
    """
    from ..setup.installing import install

    install(config, name, force, root)
