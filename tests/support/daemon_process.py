"""`kettleon run` as a process of its own."""

import subprocess
import sys
from contextlib import contextmanager

import yaml


def write_config(folder, server, home):
    """With the page on a free port. The database is home.db, beside it."""
    (folder / "token").write_text(server.token)
    reach = {"url": server.url, "token_file": "token"}
    config = {**home, "database": "home.db", "home_assistant": reach, "web": {"port": 0}}
    (folder / "config.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
    return folder / "config.yaml"


@contextmanager
def running(config, environment=None):
    """Leaving kills it with SIGKILL, if it still runs. Its log is added to service.log."""
    command = [sys.executable, "-m", "kettleon.cli", "run", "--config", config]
    with (
        config.with_name("service.log").open("a") as log,
        subprocess.Popen(command, stderr=log, env=environment) as process,
    ):
        try:
            yield process
        finally:
            process.kill()
