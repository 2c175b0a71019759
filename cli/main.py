"""The entry point: gathers the commands, and turns errors that a user can mend into one line."""

import atexit
import errno
import gc
import io
import os
import pkgutil
import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer
from typer.core import TyperGroup

from ..home.errors import KettleonError
from . import commands

_WRITE_ERRORS = (errno.EPIPE, errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EBADF)


class _Alphabetical(TyperGroup):
    def list_commands(self, ctx: object) -> list[str]:
        return sorted(self.commands)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"kettleon {version('kettleon')}")
        raise typer.Exit


def _common_options(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    pass


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="Who is doing what in a shared home, and a word when something changes. Not a medical device.",
        cls=_Alphabetical,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,  # they would print local variables, tokens among them
    )
    app.callback()(_common_options)
    for module in pkgutil.iter_modules(commands.__path__):
        app.add_typer(import_module(f"{commands.__name__}.{module.name}").app)
    return app


def main() -> None:
    # The matrices are small: more BLAS threads only burn a Raspberry Pi's other cores.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    # At exit Python would search all that was imported for garbage, which takes a fifth of a quick command's time.
    atexit.register(gc.freeze)
    gc.set_threshold(10_000)  # by default, it would also search all of that again and again while importing
    sys.stdout = sys.stdout or Path(os.devnull).open("w")  # noqa: SIM115 - it is None if the shell closed it
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name that the terminal cannot show is no reason to stop
    try:
        try:
            build_app()(prog_name="kettleon")
        finally:
            sys.stdout.flush()  # at exit, it would be too late to say in one line that this failed
    except KettleonError as error:
        sys.exit("; ".join(filter(None, (f"kettleon: {error}", error.at_terminal))))
    except MemoryError:
        sys.exit("kettleon: this machine has too little memory for that; give it less at a time")
    except OSError as error:
        if error.errno not in _WRITE_ERRORS or error.filename:
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # for what is still in the buffer
        # A reader such as `head` leaves once it has enough, which is nothing to complain of.
        sys.exit(1 if error.errno == errno.EPIPE else f"kettleon: cannot write the output: {error.strerror}")
