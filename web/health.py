"""Says to anyone who asks whether the home is being watched, and nothing of those who live there."""

from __future__ import annotations

from collections.abc import Callable

from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.routing import Route

from ..home.errors import StoreError
from ..store.database import Store
from ..store.status import read_status


def health_route(why_unwatched: Callable[[], str | None]) -> Route:
    """`why_unwatched` gives the end of a sentence, or None while the home is watched."""

    def answer(request: Request) -> PlainTextResponse:
        reason = why_unwatched()
        return PlainTextResponse(f"Not watching: {reason}.\n" if reason else "Watching.\n", 503 if reason else 200)

    return Route("/health", answer)


def why_unwatched(store: Store, now: float) -> str | None:
    """Never the status's headline, which may be an alert, nor a gap's reason, which may be the family's pause."""
    try:
        with store.reading() as connection:
            status = read_status(connection, now)
    except StoreError:
        return "the database cannot be read"
    if status.verdict == "recording":
        return "this is a recording"
    if status.verdict == "stopped":
        return "there are no results for the last minutes"
    return None if status.is_current else "the sensors are not being heard"
