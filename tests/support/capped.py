"""Runs code in a process that has little memory and little time."""

import subprocess
import sys

import pytest

CAP = """
import pathlib, resource
in_use = int(pathlib.Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (in_use + {megabytes} * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
"""


def run_capped(imports, code, *arguments, folder, megabytes=150):
    """The cap is on what `code` takes beyond `imports`."""
    if sys.platform != "linux":
        pytest.skip("the memory cap is set from /proc")
    script = imports + CAP.format(megabytes=megabytes) + code
    return subprocess.run([sys.executable, "-c", script, *arguments], cwd=folder, capture_output=True, text=True)
