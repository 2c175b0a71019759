"""Runs commands as users do, and measures them."""

from __future__ import annotations

import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

KETTLEON = (sys.executable, "-m", "kettleon.cli")


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # peak resident


def cost_of(*command: object, typed: bytes = b"") -> Cost:
    """Its output is dropped, unless it fails."""
    with TemporaryFile() as given, TemporaryFile() as output:
        given.write(typed)
        given.seek(0)
        started, peak = time.perf_counter(), 0
        process = subprocess.Popen(list(map(str, command)), stdin=given, stdout=output, stderr=output, env=apart())
        while process.poll() is None:
            peak = max(peak, peak_megabytes(process.pid))
            time.sleep(0.002)
        if process.returncode:
            output.seek(0)
            raise RuntimeError(f"{process.args} failed:\n{output.read().decode(errors='replace')}")
        return Cost(time.perf_counter() - started, peak)


@contextmanager
def served(database: Path) -> Iterator[str]:
    """The address of its page."""
    command = [*KETTLEON, "serve", "--db", database, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=apart()) as server:
        assert server.stdout
        try:
            yield re.findall(r"http://\S+", server.stdout.readline())[0]
        finally:
            server.terminate()


def apart() -> dict[str, str]:
    """An environment that names no real home: with its config, `erase` would replace that home's backups."""
    return {name: value for name, value in os.environ.items() if not name.startswith("KETTLEON_")}


def peak_megabytes(pid: int) -> float:
    """Not `ru_maxrss`, which on Linux starts from the parent's peak."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next((int(line.split()[1]) for line in lines if line.startswith("VmHWM")), 0) / 1024
