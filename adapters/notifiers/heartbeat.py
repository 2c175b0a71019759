"""Tells a dead man's switch outside the house that the daemon lives."""

from __future__ import annotations

from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import urlopen

from ...home.messages import DeliveryError

TIMEOUT = 10  # seconds


def ping(url: str) -> None:
    """The URL is the switch's secret, and errors may quote it, so only their kind is passed on."""
    try:
        urlopen(url, timeout=TIMEOUT).close()
    except HTTPError as error:
        error.close()
        raise DeliveryError(f"the heartbeat URL answered with status {error.code}") from None
    except (OSError, HTTPException, ValueError):
        raise DeliveryError("the heartbeat URL could not be reached") from None
