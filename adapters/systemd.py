"""Tells systemd how the service is doing, by the protocol of sd_notify(3).

Where there is no systemd, $KETTLEON_WATCHDOG_FILE may name a file, which is touched whenever its watchdog would be fed.
"""

from __future__ import annotations

import os
import socket
from contextlib import suppress
from pathlib import Path


def notify(**fields: object) -> None:
    """For example `notify(READY=1)`."""
    if (file := os.environ.get("KETTLEON_WATCHDOG_FILE")) and fields.keys() & {"READY", "WATCHDOG"}:
        with suppress(OSError):
            Path(file).touch()
    address = os.environ.get("NOTIFY_SOCKET", "")
    if not address.startswith(("/", "@")):
        return
    message = "\n".join(f"{name}={' '.join(str(value).split())}" for name, value in fields.items())
    # If it cannot be told, systemd's own timeouts deal with that.
    with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
        channel.settimeout(1)
        channel.sendto(message.encode(), "\0" + address[1:] if address.startswith("@") else address)
