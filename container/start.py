"""The image's entry point. As a Home Assistant app, it first writes a config if there is none."""

import json
import os
import subprocess
import sys
from pathlib import Path

KETTLEON = (sys.executable, "-m", "kettleon.cli")
SUPERVISOR_URL = "http://supervisor/core"
FLAGS = {"residents": "--resident", "pets": "--pet", "exits": "--exit", "notify": "--notify"}
WEB_SECTION = """
web:
  host: 0.0.0.0
  port: 8099
  ingress_from: 172.30.32.2  # only the Supervisor may connect, and it has logged the user in
"""


def write_first_config(config: Path, data: Path, url: str) -> int:
    """From the app's options. Returns the exit status of `kettleon init`, which has said what is wrong."""
    options = json.loads((data / "options.json").read_bytes())
    given = [f"{flag}={value}" for option, flag in FLAGS.items() for value in options.get(option, ())]
    places = (f"--url={url}", f"--out={config}", f"--db={data / 'home.db'}")
    status = subprocess.call([*KETTLEON, "init", "--no-input", *places, *given])
    if status == 0:
        with config.open("a", encoding="utf-8") as file:
            file.write(WEB_SECTION)
    return status


def main() -> None:
    config = Path(os.environ["KETTLEON_CONFIG"])
    is_first_start = "SUPERVISOR_TOKEN" in os.environ and not config.exists()
    if is_first_start and (status := write_first_config(config, Path("/data"), SUPERVISOR_URL)):
        sys.exit(status)
    os.execv(sys.executable, [*KETTLEON, *sys.argv[1:]])  # so that the container's stop signal reaches Kettleon


if __name__ == "__main__":
    main()
