"""The image's health check. It imports nothing of Kettleon, which would cost seconds each time on a Raspberry Pi.

Docker only reports the result, so there it says whether the home is watched. The Supervisor restarts an app that fails,
and shows no page until it has passed. So there it fails only when a restart could help, as systemd's watchdog would:
not during set-up, a pause or a long catch-up, nor while Home Assistant is down.
"""

import os
import sys
import time
from http.client import HTTPConnection, HTTPException
from pathlib import Path

LONGEST_STILL = 10 * 60  # seconds, as WatchdogSec in the systemd unit
PATIENCE = 10


def ask_page(port: int) -> tuple[bool, str]:
    connection = HTTPConnection("127.0.0.1", port, timeout=PATIENCE)
    try:
        connection.request("GET", "/health")
        reply = connection.getresponse()
        return reply.status == 200, reply.read().decode().strip()
    except (OSError, HTTPException):
        return False, f"The page does not answer on port {port}."
    finally:
        connection.close()


def is_alive(watchdog_file: Path) -> bool:
    return watchdog_file.exists() and abs(time.time() - watchdog_file.stat().st_mtime) < LONGEST_STILL


def main() -> int:
    is_healthy, words = ask_page(int(os.environ.get("KETTLEON_PORT", "8099")))
    if watchdog_file := os.environ.get("KETTLEON_WATCHDOG_FILE"):
        is_healthy = is_alive(Path(watchdog_file))
        words += "" if is_healthy else " The service is making no progress."
    print(words)
    return int(not is_healthy)


if __name__ == "__main__":
    sys.exit(main())
