"""`kettleon password`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ..options import ConfigOption, ForceOption

app = typer.Typer()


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
    from ...home.errors import InputError
    from ...web.access.passwords import PasswordHash
    from ..private_file import check_destination, write_private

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
