"""Watching many homes: `overview`."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def overview(config: Annotated[Path, typer.Option(metavar="FILE", help="The overview's own config.")]) -> None:
    """Show the homes that share through an MQTT broker on one page, and tell of any that goes offline.

    Example: kettleon overview --config overview.yaml
    """
    from ..overview import run_overview

    run_overview(config)
