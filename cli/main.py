"""The entry point: gathers the commands, and turns errors that a user can mend into one line."""

import io
import os
import pkgutil
import sys
from importlib import import_module

import typer

from ..home.errors import KettleonError
from . import commands


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="Who is doing what in a shared home, and a word when something changes. Not a medical device.",
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,  # they would print local variables, tokens among them
    )
    for module in pkgutil.iter_modules(commands.__path__):
        app.add_typer(import_module(f"{commands.__name__}.{module.name}").app)
    return app


def main() -> None:
    # The matrices are small: more BLAS threads only burn a Raspberry Pi's other cores.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name that the terminal cannot show is no reason to stop
    try:
        build_app()(prog_name="kettleon")
    except KettleonError as error:
        sys.exit(f"kettleon: {error}")
