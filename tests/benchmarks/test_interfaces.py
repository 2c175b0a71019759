import sys

import pytest
import typer.main

from benchmarks import commands
from benchmarks.interfaces import time_home
from benchmarks.large_home import sample_home
from benchmarks.processes import cost_of
from kettleon.cli.main import build_app
from kettleon.evaluation.simulator import Scenario

TIMED = commands.ON_FILES | commands.ON_THE_DATABASE | commands.BESIDE_HOME_ASSISTANT


def test_no_command_goes_untimed():
    """`serve` is timed until it listens, `run` by the topic `service`, and `overview` by its own.

    `app-backup` is `backup` for the Supervisor.
    """
    timed = {command.split()[0] for command in TIMED.values()}
    assert timed | {"serve", "run", "overview", "app-backup"} == set(typer.main.get_command(build_app()).commands)


def test_timed_commands_never_see_the_users_own_config(monkeypatch):
    monkeypatch.setenv("KETTLEON_CONFIG", "real.yaml")
    with pytest.raises(RuntimeError, match="KeyError: 'KETTLEON_CONFIG'"):
        cost_of(sys.executable, "-c", "import os; os.environ['KETTLEON_CONFIG']")


@pytest.mark.slow
def test_all_that_is_timed_succeeds():
    with sample_home(8, Scenario(days=8)) as sample:
        timed = [figure.what for figure in time_home(sample, "tiny")]
    assert all(any(name in what for what in timed) for name in (*TIMED, "`forward` in Python", "Trends", "query"))
