"""Runs commands as users do, and measures them."""

from __future__ import annotations

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

KETTLEON = (sys.executable, "-m", "kettleon.cli")


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # peak resident


def cost_of(*command: object) -> Cost:
    started = time.perf_counter()
    with subprocess.Popen([str(part) for part in command], stdout=subprocess.DEVNULL) as process:
        peak = 0
        while not (ended := os.waitpid(process.pid, os.WNOHANG))[0]:
            peak = max(peak, _peak_kilobytes(process.pid))
            time.sleep(0.002)
        process.returncode = os.waitstatus_to_exitcode(ended[1])
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return Cost(time.perf_counter() - started, peak / 1024)


def _peak_kilobytes(pid: int) -> int:
    """Not `ru_maxrss`, which on Linux starts from the parent's peak."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next((int(line.split()[1]) for line in lines if line.startswith("VmHWM")), 0)
