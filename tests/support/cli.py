"""Runs the `kettleon` command in this process."""

import io
import sys
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest.mock import patch

from kettleon.cli.main import main


class Done(NamedTuple):
    status: int
    output: str
    errors: str


def kettleon(*arguments):
    output, errors, status = io.StringIO(), io.StringIO(), 0
    with (
        patch.object(sys, "argv", ["kettleon", *map(str, arguments)]),
        redirect_stdout(output),
        redirect_stderr(errors),
    ):
        try:
            main()
        except SystemExit as exit:
            status = exit.code or 0
    if isinstance(status, str):
        return Done(1, output.getvalue(), errors.getvalue() + status + "\n")
    return Done(status, output.getvalue(), errors.getvalue())


def options_of(command):
    own = {name for parameter in command.params for name in (*parameter.opts, *parameter.secondary_opts)}
    return own.union(["--help"], *map(options_of, getattr(command, "commands", {}).values()))
