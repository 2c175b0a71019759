"""`kettleon run`"""

import typer

from ..options import ConfigOption, DatabaseOption

app = typer.Typer()


@app.command()
def run(config: ConfigOption = None, db: DatabaseOption = None) -> None:
    """Watch a home: listen to Home Assistant, send alerts and serve the page, until stopped.

    Example: kettleon run --config config.yaml
    """
    from ..running import run_service

    run_service(config, db)
