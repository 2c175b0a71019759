"""Watching a home: `run`, `serve` and `status`."""

import os
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ..options import ConfigOption, DatabaseOption, database_path, service_database

app = typer.Typer()


class BackupStep(StrEnum):
    BEGIN = "begin"
    END = "end"


@app.command()
def run(
    config: ConfigOption = None,
    db: DatabaseOption = None,
    host: Annotated[
        str | None, typer.Option(envvar="KETTLEON_HOST", help="For a new config: 0.0.0.0 lets phones reach the page.")
    ] = None,
    port: Annotated[
        int | None, typer.Option(envvar="KETTLEON_PORT", min=0, max=65535, help="For a new config: by default 8099.")
    ] = None,
) -> None:
    """Watch a home: listen to Home Assistant, send alerts and serve the page, until stopped.

    If the config does not exist yet, it prints a link at which to set the home up in a browser.

    Example: kettleon run --config config.yaml
    """
    from ...daemon.memory import return_large_blocks_at_once
    from ..service import run_service

    return_large_blocks_at_once()
    if supervisor := os.environ.get("KETTLEON_SUPERVISOR"):
        from ..home_assistant_app import prepare_app

        prepare_app(supervisor, config, db)
    run_service(config, db, {key: value for key, value in {"host": host, "port": port}.items() if value is not None})


@app.command()
def serve(
    db: DatabaseOption = None,
    config: ConfigOption = None,
    host: Annotated[str | None, typer.Option(help="By default, only this computer can reach the page.")] = None,
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="By default 8099; 0 takes any free one.")] = None,
    password_file: Annotated[Path | None, typer.Option(metavar="FILE", help="From `kettleon password`.")] = None,
) -> None:
    """Show the family's page for a database, without watching the home.

    Example: kettleon serve --db home.db
    """
    from ...adapters.config_file import load_config
    from ...home.config import Config
    from ..serve import show

    loaded = load_config(config) if config else Config()
    given = {"host": host, "port": port, "password_file": password_file}
    settings = loaded.web.model_copy(update={k: v for k, v in given.items() if v is not None})
    show(database_path(db, config), settings, loaded.contact)


@app.command()
def status(
    db: DatabaseOption = None,
    config: ConfigOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="As one JSON object.")] = False,
    check: Annotated[bool, typer.Option("--check", help="Exit with status 1 unless all is fine.")] = False,
) -> None:
    """Show the present: whether Kettleon is watching, what each resident is doing, and the open alerts.

    Example: kettleon status --db home.db
    """
    from ..status import show_status

    if show_status(service_database(db, config), as_json) != "fine" and check:
        raise typer.Exit(1)


@app.command(hidden=True)
def app_backup(step: BackupStep, config: ConfigOption = None) -> None:
    """What Home Assistant runs before and after it backs the app up.

    Example: kettleon app-backup begin
    """
    from ...store.snapshot import drop_snapshot, take_snapshot
    from ..home_assistant_app import app_database

    (take_snapshot if step is BackupStep.BEGIN else drop_snapshot)(app_database(config))
