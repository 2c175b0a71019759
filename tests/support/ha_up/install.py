"""Installs Home Assistant Core into a cache, once. It needs a newer Python than Kettleon does."""

import fcntl
import json
import os
import shutil
import subprocess
from pathlib import Path

VERSION = os.environ.get("KETTLEON_TEST_HA_VERSION", "2026.12.4")
PYTHON = "3.14"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "ha-test"
# MQTT is set up by the tests that need it. The others never are, but the `get_services` command imports them.
IMPORTED = ["assist_pipeline", "camera", "conversation", "ffmpeg", "hassio", "mqtt", "stream", "tts"]


def installed_python():
    """The interpreter of a virtual environment that holds Home Assistant."""
    environment = CACHE / f"core-{VERSION}"
    python = environment / "bin" / "python"
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / "install.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # parallel test runs share one install
        if not ((environment / "complete").exists() and python.exists()):
            _run(_base_python(), "-m", "venv", "--clear", environment)
            pip = [python, "-m", "pip", "install", "-q", "--no-compile", "--no-cache-dir"]
            _run(*pip, "--no-deps", f"homeassistant=={VERSION}")
            package = next(environment.glob("lib/python*/site-packages/homeassistant"))
            manifests = [json.loads((package / "components" / name / "manifest.json").read_text()) for name in IMPORTED]
            extras = [requirement for manifest in manifests for requirement in manifest["requirements"]]
            _run(*pip, "-c", package / "package_constraints.txt", f"homeassistant=={VERSION}", *extras)
            (environment / "complete").touch()
    return python


def _base_python():
    found = shutil.which(f"python{PYTHON}")
    check = "import sys, ensurepip; sys.exit(sys.version_info < (3, 14, 2))"
    if found and subprocess.run([found, "-c", check], capture_output=True).returncode == 0:
        return found
    prefix = CACHE / f"python-{PYTHON}"
    if not (prefix / "complete").exists():
        if not shutil.which("micromamba"):
            raise RuntimeError(f"Home Assistant needs python{PYTHON} (3.14.2 or later) or micromamba on PATH")
        shutil.rmtree(prefix, ignore_errors=True)
        _run(
            "micromamba",
            "create",
            "-q",
            "-y",
            "-r",
            CACHE / "mamba",
            "-p",
            prefix,
            "-c",
            "conda-forge",
            f"python={PYTHON}",
        )
        shutil.rmtree(CACHE / "mamba", ignore_errors=True)
        (prefix / "complete").touch()
    return prefix / "bin" / "python"


def _run(*command):
    subprocess.run(command, check=True)
